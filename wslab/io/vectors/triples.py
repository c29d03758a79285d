"""Tables of target, context and count, as R's `wordspace` and n-gram collections have them."""

import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain, islice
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
    return _has_columns(frame.columns)


def from_frame(frame: pd.DataFrame) -> Parts:
    places = _places(frame.columns)
    if places is None:
        raise WslabError(
            "A table of triples needs the columns target, context and count; for a table with a "
            "row for each word, use ws.Space.from_frame."
        )
    if frame.iloc[:, places].isna().any(axis=None):
        raise WslabError("The table has empty cells; read it with keep_default_na=False.")
    return _summed(enumerate(frame.iloc[:, places].astype(str).itertuples(False, None), 1))


def read_workbook(path: Path) -> Parts:
    table = tables.read_table(path, _has_columns, "utf-8")
    if table is None:
        raise WslabError(
            f"{path} has no columns target, context and count; for a matrix with a row for each "
            f"word, use ws.Space.from_frame(pd.read_excel({str(path)!r}, index_col=0))."
        )
    with tables.naming(path):
        cells = table.iloc[:, _places(table.columns) or []].itertuples(False, None)
        return _summed(zip(table.index, cells, strict=True))


def read(path: Path, limit: int | None) -> Parts:
    """With no header, the count may come first or last, and the two words may share a cell."""
    with opened(path, "rt", encoding="utf-8-sig", newline="") as file:
        head = list(islice(file, tables.HEADER_WITHIN))
        lines, has_header = chain(head, file), tables.below_header(head, _has_columns)
        try:
            if has_header and (found := tables.below_header(lines, _has_columns)):
                places = _places(found.header) or []
                rows: tables.Rows = ((n, [row[p] for p in places]) for n, row in found.rows)
            else:
                rows = _bare(head, lines, _is_csv(path))
            if _is_csv(path):
                rows = ((n, list(map(tables.unguarded, cells))) for n, cells in rows)
            parts = _summed(
                rows, _is_csv(path) and all(";" in line for line in head[-2:] if line.strip())
            )
        except WslabError as error:
            if not has_header:
                refuse_matrix(path)
            raise WslabError(f"{path}: {error}") from None
    about = sidecar.read(path)
    if not (has_header or about) and _may_be_a_matrix(parts):
        raise WslabError(
            f"{path} may be a matrix with a row for each word; if so, use ws.Space.from_frame, and "
            "if not, give it the header target, context, count."
        )
    # A sidecar with no hashes is of a TSV file that was written with no apostrophes added.
    return parts if _is_csv(path) or (about and "sha256" not in about) else _unguarded(parts)


def _may_be_a_matrix(parts: Parts) -> bool:
    one_line_each = 1 < len(parts["rows"]) >= parts["matrix"].nnz
    return one_line_each and all(map(is_number, parts["columns"]))


def _unguarded(parts: Parts) -> Parts:
    """Other tools add no apostrophes, which shows in a word such as `-` that has none."""
    labels = chain(parts["rows"], parts["columns"])
    if any(tables.guarded(tables.unguarded(label)) != label for label in labels):
        return parts
    return parts | {side: list(map(tables.unguarded, parts[side])) for side in ("rows", "columns")}


def _is_csv(path: Path) -> bool:
    return ".csv" in map(str.lower, path.suffixes)


def _places(columns: Iterable[object]) -> list[int] | None:
    """Which of the columns are the target, the context and the count."""
    header = list(map(tables.column_name, columns))
    places = [next((header.index(n) for n in names if n in header), -1) for names in NAMES.values()]
    return None if -1 in places else places


def _has_columns(columns: Iterable[object]) -> bool:
    return _places(columns) is not None


def _bare(head: list[str], lines: Iterable[str], is_csv: bool) -> tables.Rows:
    def cut(line: str) -> list[str]:
        cells = line.strip().split("\t")
        return cells if len(cells) == 3 else line.split()

    def split_rows(lines: Iterable[str]) -> tables.Rows:
        if is_csv:
            return tables.rows(lines, ";" if all(";" in line for line in head[:3]) else ",", 3)
        return enumerate(map(cut, lines), 1)

    first_rows = [cells for _, cells in split_rows(head) if any(cells)]
    ends_in_a_number = all(is_number(cells[-1]) for cells in first_rows)
    count_first = not ends_in_a_number and all(is_number(cells[0]) for cells in first_rows)
    return (
        (n, [*cells[1:], *cells[:1]] if count_first else cells) for n, cells in split_rows(lines)
    )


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
