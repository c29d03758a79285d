"""Tables of target, context and count, as R's `wordspace` and n-gram collections have them."""

import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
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
from wslab.io.vectors.labelled import Labelled, Parts

NAMES = {
    "target": ("target", "word", "term", "word1", "row"),
    "context": ("context", "feature", "word2", "column"),
    "count": ("count", "f", "freq", "frequency", "score", "value", "weight"),
}
BYTES_PER_TRIPLE = 40


def to_frame(space: Labelled) -> pd.DataFrame:
    """The filled cells. An empty row gets one zero, so that its word is not lost."""
    memory.check(space.matrix.size * BYTES_PER_TRIPLE, "This table of triples", "select rows first")
    cells = sparse.coo_array(space.matrix)
    empty = np.setdiff1d(np.arange(len(space.rows)), cells.row)
    rows, zeros = np.concatenate([cells.row, empty]), np.zeros(len(empty), np.int32)
    order = np.argsort(rows, kind="stable")
    return pd.DataFrame(
        {
            "target": space.rows[rows[order]],
            "context": space.columns[np.concatenate([cells.col, zeros])[order]],
            "count": np.concatenate([cells.data, zeros])[order],
        }
    )


def write(space: Labelled, path: Path) -> None:
    """CSV and xlsx have a header; TSV is bare, for R's `read.dsm.triplet`."""
    table = to_frame(space)
    if _is_csv(path) or path.suffix.lower() in tables.WORKBOOKS:
        tables.write_table(table, path)
        return
    for label in [*space.rows, *space.columns]:
        if re.search(r"[\t\r\n]|^\s|\s$|^$", label):
            raise WslabError(f"The label {label!r} has a tab or line end; save as .wslab instead.")
    with opened(path, "wt", encoding="utf-8", newline="\n") as file:
        columns = (map(tables.guarded, table[name]) for name in NAMES)
        file.writelines(map("{}\t{}\t{}\n".format, *columns))


def is_table_of_triples(frame: pd.DataFrame) -> bool:
    return bool(_places(frame.columns))


def from_frame(frame: pd.DataFrame) -> Parts:
    if not (places := _places(frame.columns)):
        raise WslabError(
            "A table of triples needs the columns target, context and count; for a table with a "
            "row for each word, use ws.Space.from_frame."
        )
    if (cells := frame.iloc[:, places]).isna().any(axis=None):
        raise WslabError("The table has empty cells; read it with keep_default_na=False.")
    numbers = frame.index if frame.index.name == "row" else count(1)
    return _summed(zip(numbers, cells.astype(str).itertuples(False, None), strict=False))


def read_workbook(path: Path) -> Parts:
    if (table := tables.read_table(path, _places)) is None:
        raise WslabError(
            f"{path} has no columns target, context and count; for a matrix with a row for each "
            f"word, use ws.Space.from_frame(pd.read_excel({str(path)!r}, index_col=0))."
        )
    with tables.naming(path):
        return from_frame(table)


def read(path: Path, limit: int | None) -> Parts:
    """With no header, the count may come first or last, and the two words may share a cell."""
    is_csv, about = _is_csv(path), sidecar.read(path)
    with opened(path, "rt", encoding="utf-8-sig", newline="") as file:
        head = list(islice(file, tables.HEADER_WITHIN))
        found = tables.below_header(chain(head, file), _places)
        separator = ";" if all(";" in line for line in head[:3]) else ","
        try:
            rows, places = (
                (found.rows, _places(found.header))
                if found
                else _bare(chain(head, file), separator if is_csv else None)
            )
            rows = (
                (n, [row[p] for p in places] if found or len(row) == 3 else row) for n, row in rows
            )
            if is_csv:
                rows = ((n, list(map(tables.unguarded, cells))) for n, cells in rows)
            parts = _summed(rows, (found.separator if found else separator) == ";")
        except WslabError as error:
            if not found:
                refuse_matrix(path)
            raise WslabError(f"{path}: {error}") from None
    one_line_each = 1 < len(parts["rows"]) >= parts["matrix"].nnz
    if not (found or about) and one_line_each and all(map(is_number, parts["columns"])):
        raise WslabError(
            f"{path} may be a matrix with a row for each word; if so, use ws.Space.from_frame, and "
            "if not, give it the header target, context, count."
        )
    # A sidecar with no hashes is of a TSV file that was written with no apostrophes added.
    return parts if is_csv or (about and "sha256" not in about) else _unguarded(parts)


def _unguarded(parts: Parts) -> Parts:
    """Other tools add no apostrophes, which shows in a word such as `-` that has none."""
    labels = chain(parts["rows"], parts["columns"])
    if any(tables.guarded(tables.unguarded(label)) != label for label in labels):
        return parts
    return parts | {side: list(map(tables.unguarded, parts[side])) for side in ("rows", "columns")}


def _is_csv(path: Path) -> bool:
    return ".csv" in map(str.lower, path.suffixes)


def _places(columns: Iterable[object]) -> list[int]:
    """Which of the columns are the target, the context and the count; none, if one is lacking."""
    header = list(map(tables.column_name, columns))
    places = [next((header.index(n) for n in names if n in header), -1) for names in NAMES.values()]
    return [] if -1 in places else places


def _bare(lines: Iterable[str], separator: str | None) -> tuple[tables.Rows, list[int]]:
    """The rows of a file with no header, and where they have the target, context and count."""
    cut = (cells if len(cells := n.strip().split("\t")) == 3 else n.split() for n in lines)
    rows = tables.rows(lines, separator, 3) if separator else enumerate(cut, 1)
    head = list(islice(rows, tables.HEADER_WITHIN))
    first, last = (all(is_number(row[end]) for _, row in head if any(row)) for end in (0, -1))
    return chain(head, rows), [1, 2, 0] if first and not last else [0, 1, 2]


def _summed(rows: Iterator[tuple[int, Any]], has_decimal_comma: bool = False) -> Parts:
    """A pair that comes twice has its counts added."""
    targets, contexts = dict[str, int](), dict[str, int]()
    places, counts = (array("i"), array("i")), array("d")
    for number, cells in rows:
        if not any(cells):
            continue
        if (
            len(cells) != 3
            or not is_number(cells[2])
            or ("," in cells[2] and not has_decimal_comma)
        ):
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
