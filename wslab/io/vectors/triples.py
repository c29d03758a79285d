"""Tables of target, context and count, as R's `wordspace` and n-gram collections have them."""

import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from wslab._base import memory
from wslab._base.errors import WslabError
from wslab.io import tables
from wslab.io.cells import is_number
from wslab.io.files import opened
from wslab.io.vectors import sidecar
from wslab.io.vectors.foreign import refuse_matrix

NAMES = {
    "target": ("target", "word", "term", "word1", "row"),
    "context": ("context", "feature", "word2", "column"),
    "count": ("count", "f", "freq", "frequency", "score", "value", "weight"),
}
BYTES_PER_TRIPLE = 40


def to_frame(space: Any) -> pd.DataFrame:
    """The filled cells. An empty row gets one zero, so that its word is not lost."""
    memory.check(space.matrix.size * BYTES_PER_TRIPLE, "This table of triples", "select rows first")
    cells = sparse.coo_array(space.matrix)
    empty = np.setdiff1d(np.arange(len(space.rows)), cells.row)
    rows, zeros = np.concatenate([cells.row, empty]), np.zeros(len(empty), np.int32)
    order = np.argsort(rows, kind="stable")
    targets = space.rows[rows[order]]
    contexts = space.columns[np.concatenate([cells.col, zeros])[order]]
    counts = np.concatenate([cells.data, zeros])[order]
    return pd.DataFrame({"target": targets, "context": contexts, "count": counts})


def write(space: Any, path: Path) -> None:
    """CSV and xlsx have a header; TSV is bare, for R's `read.dsm.triplet`."""
    table = to_frame(space)
    if _is_csv(path) or path.suffix.lower() in tables.WORKBOOKS:
        return tables.write_table(table, path)
    for label in [*space.rows, *space.columns]:
        if re.search(r"[\t\r\n]|^\s|\s$|^$", label):
            raise WslabError(f"The label {label!r} has a tab or line end; save as .wslab instead.")
    with opened(path, "wt", encoding="utf-8", newline="\n") as file:
        columns = (map(tables.guarded, table[name]) for name in NAMES)
        file.writelines(map("{}\t{}\t{}\n".format, *columns))


def from_frame(frame: pd.DataFrame) -> dict[str, Any]:
    if not (places := columns_of(frame.columns)):
        raise WslabError(
            "A table of triples needs the columns target, context and count; for a table with a "
            "row for each word, use ws.Space.from_frame."
        )
    if (cells := frame.iloc[:, places]).isna().any(axis=None):
        raise WslabError("The table has empty cells; read it with keep_default_na=False.")
    numbers = frame.index if frame.index.name == "row" else count(1)
    return _summed(zip(numbers, cells.astype(str).itertuples(False, None), strict=False))


def read(path: Path, limit: int | None) -> dict[str, Any]:
    """With no header, the count may come first or last, and the two words may share a cell."""
    if path.suffix.lower() in tables.WORKBOOKS:
        return _read_workbook(path)
    is_csv, about = _is_csv(path), sidecar.read(path)
    with opened(path, "rt", encoding="utf-8-sig", newline="") as file:
        head = list(islice(file, tables.HEADER_WITHIN))
        found = tables.below_header(chain(head, file), columns_of)
        try:
            with tables.naming(path):
                header, rows, separator = found or _with_header(head, file, is_csv)
                pick = itemgetter(*columns_of(header))
                picked = ((n, pick(row) if len(row) == len(header) else row) for n, row in rows)
                if is_csv:
                    picked = ((n, list(map(tables.unguarded, row))) for n, row in picked)
                parts = _summed(picked, separator == ";")
        except WslabError:
            if not found:
                refuse_matrix(path)
            raise
    one_line_each = 1 < len(parts["rows"]) >= parts["matrix"].nnz
    if not (found or about) and one_line_each and all(map(is_number, parts["columns"])):
        raise WslabError(
            f"{path} may be a matrix with a row for each word; if so, use ws.Space.from_frame, and "
            "if not, give it the header target, context, count."
        )
    # Other tools add no apostrophes, which shows in a word such as `-` that has none.
    # Nor were any added to a TSV file whose sidecar has no hashes.
    labels = chain(parts["rows"], parts["columns"])
    is_guarded = all(tables.guarded(tables.unguarded(label)) == label for label in labels)
    if is_csv or not is_guarded or (about and "sha256" not in about):
        return parts
    return parts | {side: list(map(tables.unguarded, parts[side])) for side in ("rows", "columns")}


def _read_workbook(path: Path) -> dict[str, Any]:
    if (table := tables.read_table(path, columns_of)) is None:
        raise WslabError(
            f"{path} has no columns target, context and count; for a matrix with a row for each "
            f"word, use ws.Space.from_frame(pd.read_excel({str(path)!r}, index_col=0))."
        )
    with tables.naming(path):
        return from_frame(table)


def _is_csv(path: Path) -> bool:
    return ".csv" in map(str.lower, path.suffixes)


def columns_of(columns: Iterable[object]) -> list[int]:
    """Which of the columns are the target, the context and the count; none, if one is lacking."""
    header = list(map(tables.column_name, columns))
    places = [next((header.index(n) for n in names if n in header), -1) for names in NAMES.values()]
    return [] if -1 in places else places


def _with_header(head: list[str], rest: Iterable[str], is_csv: bool) -> tables.Found:
    """The rows of a file that has no header, and the header that fits them."""
    lines, separator = chain(head, rest), ";" if all(";" in line for line in head[:3]) else ","
    cut = (cells if len(cells := n.strip().split("\t")) == 3 else n.split() for n in lines)
    rows = tables.rows(lines, separator, 3) if is_csv else enumerate(cut, 1)
    top = list(islice(rows, tables.HEADER_WITHIN))
    first, last = (all(is_number(row[end]) for _, row in top if any(row)) for end in (0, -1))
    header = ["count", "target", "context"] if first and not last else list(NAMES)
    return tables.Found(header, chain(top, rows), separator)


def _summed(rows: Iterator[tuple[int, Any]], decimal_comma: bool = False) -> dict[str, Any]:
    """A pair that comes twice has its counts added."""
    targets, contexts = dict[str, int](), dict[str, int]()
    places, counts = (array("i"), array("i")), array("d")
    for number, cells in rows:
        if not any(cells):
            continue
        is_triple = len(cells) == 3 and all(cells) and is_number(cells[2])
        if not is_triple or ("," in cells[2] and not decimal_comma):
            raise WslabError(f"line {number} is not a target, a context and a number; mend it.")
        for cell, ids, indices in zip(cells, (targets, contexts), places, strict=False):
            indices.append(ids.setdefault(cell.strip(), len(ids)))
        counts.append(float(cells[2].replace(",", ".")))
        if len(counts) % 1_000_000 == 0:
            memory.check(len(counts) * BYTES_PER_TRIPLE, "Reading on", "cut the rare pairs first")
    if not counts:
        raise WslabError("there are no triples; give a target, a context and a count on each line.")
    values = np.array(counts)
    if not np.isfinite(values).all():
        raise WslabError("a count is too large to be a number; mend it.")
    is_whole = (values % 1 == 0).all() and np.abs(values).max() < 2**63
    values = values.astype(np.int64) if is_whole else values
    matrix = sparse.csr_array((values, places), (len(targets), len(contexts)))
    matrix.eliminate_zeros()
    return {"matrix": matrix, "rows": list(targets), "columns": list(contexts)}
