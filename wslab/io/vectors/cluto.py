"""CLUTO's files: a `.mat` matrix, with its labels beside it in `.rlabel` and `.clabel`."""

from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy import sparse

from wslab._base.arrays import check_fits
from wslab._base.errors import WslabError
from wslab.io.files import opened, reading
from wslab.io.vectors.foreign import usable_rows
from wslab.io.vectors.sidecar import beside

LABELS = (".rlabel", ".clabel")


def write(space: Any, path: Path) -> None:
    """The sizes, then a line for each row: its values, or if sparse its columns and values."""
    for label in [*space.rows, *space.columns]:
        if label.strip() != label or len(label.splitlines()) != 1:
            raise WslabError(f"The label {label!r} does not fit on a line; rename it.")
    matrix = space.matrix
    with opened(path, "wt", encoding="utf-8", newline="\n") as file:
        if sparse.issparse(matrix):
            print(*matrix.shape, matrix.nnz, file=file)
            for cells in map(slice, matrix.indptr, matrix.indptr[1:]):
                pairs = (matrix.indices[cells] + 1).tolist(), matrix.data[cells].tolist()
                print(" ".join(map("{} {!r}".format, *pairs)), file=file)
        else:
            print(*matrix.shape, file=file)
            file.writelines(" ".join(map(repr, row.tolist())) + "\n" for row in matrix)


def label_files(path: Path) -> dict[str, Path]:
    """`m.mat.rlabel`, or `m.rlabel` if only that is there; and likewise for the columns."""
    places = {suffix: (beside(path, suffix), path.with_suffix(suffix)) for suffix in LABELS}
    return {suffix: next(filter(Path.is_file, two), two[0]) for suffix, two in places.items()}


def read(path: Path, limit: int | None) -> dict[str, Any]:
    """Rows and columns that have no file of labels are numbered."""
    with opened(path, "rt", encoding="utf-8-sig") as file:
        try:
            matrix = _matrix(file)
        except WslabError:
            raise
        except ValueError as error:
            raise WslabError(f"{path} is not a CLUTO matrix ({error}); mend it.") from None
    words, contexts = map(_labels, label_files(path).values(), ("row", "column"), matrix.shape)
    return usable_rows(words[:limit], matrix[:limit], path) | {"columns": contexts}


def _matrix(file: IO[str]) -> Any:
    rows, columns, *filled = map(int, file.readline().split())
    check_fits(*((1, 2 * filled[0]) if filled else (rows, columns)), "A matrix", "cut it")
    lines = [np.asarray_chkfinite(line.split(), float) for line in file]
    if len(lines) < rows or any(map(len, lines[rows:])):
        raise ValueError(f"it has {len(lines):,} rows, not {rows:,}")
    if not filled:
        return np.vstack(lines[:rows]).reshape(rows, columns)
    places, values = np.concatenate([line.reshape(-1, 2) for line in lines]).T
    if len(values) != filled[0]:
        raise ValueError(f"it has not the {filled[0]:,} pairs that it announces")
    row_of = np.repeat(np.arange(rows), [len(line) // 2 for line in lines[:rows]])
    return sparse.csr_array((values, (row_of, places.astype(int) - 1)), (rows, columns))


def _labels(file: Path, side: str, n: int) -> list[str]:
    if not file.is_file():
        return [f"{side}{i + 1}" for i in range(n)]
    with reading(file):
        text = file.read_text("utf-8-sig").strip()
    labels = [line.strip() for line in text.split("\n")] if text else []
    if len(labels) != n:
        raise WslabError(
            f"{file} has {len(labels):,} labels for {n:,} {side}s, so it is cut short or of "
            "another matrix; get the right one."
        )
    return labels
