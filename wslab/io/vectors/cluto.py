"""CLUTO's files: a `.mat` matrix, with its labels beside it in `.rlabel` and `.clabel`."""

from pathlib import Path

import numpy as np
from scipy import sparse

from wslab._base.arrays import check_fits, starts_of
from wslab._base.errors import WslabError
from wslab.io.files import opened
from wslab.io.vectors.labelled import Labelled, Parts, sound_rows
from wslab.io.vectors.sidecar import beside

LABELS = (".rlabel", ".clabel")


def write(space: Labelled, path: Path) -> None:
    for label in [*space.rows, *space.columns]:
        if label.strip() != label or len(label.splitlines()) != 1:
            raise WslabError(f"The label {label!r} does not fit on a line; rename it.")
    matrix = space.matrix
    with opened(path, "wt", encoding="utf-8", newline="\n") as file:
        if not sparse.issparse(matrix):
            file.write("{} {}\n".format(*space.matrix.shape))
            file.writelines(" ".join(map(repr, row.tolist())) + "\n" for row in matrix)
            return
        file.write("{} {} {}\n".format(*space.matrix.shape, matrix.nnz))
        for cells in map(slice, matrix.indptr, matrix.indptr[1:]):
            pairs = (matrix.indices[cells] + 1).tolist(), matrix.data[cells].tolist()
            file.write(" ".join(map("{} {!r}".format, *pairs)) + "\n")


def label_texts(space: Labelled) -> dict[str, str]:
    """What each file of labels is to hold, by its suffix."""
    texts = ("".join(f"{label}\n" for label in side) for side in (space.rows, space.columns))
    return dict(zip(LABELS, texts, strict=True))


def label_files(path: Path) -> dict[str, Path]:
    """`m.mat.rlabel`, or `m.rlabel` if only that is there; and likewise for the columns."""
    places = {suffix: (beside(path, suffix), path.with_suffix(suffix)) for suffix in LABELS}
    return {suffix: next(filter(Path.is_file, two), two[0]) for suffix, two in places.items()}


def read(path: Path, limit: int | None) -> Parts:
    """Rows and columns that have no file of labels are numbered."""
    with opened(path, "rt", encoding="utf-8-sig") as file:
        try:
            rows, columns, *filled = map(int, file.readline().split())
            check_fits(*((1, 2 * filled[0]) if filled else (rows, columns)), "A matrix", "cut it")
            lines = [np.asarray_chkfinite(line.split(), float) for line in file]
            if len(lines) < rows or any(map(len, lines[rows:])):
                raise ValueError(f"it has {len(lines):,} rows, not {rows:,}")
            numbers = np.concatenate([np.zeros(0), *lines])
            if filled:
                starts = starts_of(np.array([len(line) // 2 for line in lines[:rows]], np.int64))
                if len(numbers) != 2 * filled[0] or starts[-1] != filled[0]:
                    raise ValueError(f"it has not the {filled[0]:,} pairs that it announces")
                cells = numbers[1::2].copy(), numbers[::2].astype(np.int64) - 1, starts
                matrix = sparse.csr_array(cells, (rows, columns))
                matrix.check_format()
            else:
                matrix = np.vstack(lines[:rows]).reshape(rows, columns)
        except (WslabError, UnicodeError):
            raise
        except ValueError as error:
            raise WslabError(f"{path} is not a CLUTO matrix ({error}); mend it.") from None
    files = label_files(path)
    words = _labels(files[".rlabel"], "row", rows)
    contexts = _labels(files[".clabel"], "column", columns)
    return sound_rows(words[:limit], matrix[:limit], path) | {"columns": contexts}


def _labels(file: Path, side: str, n: int) -> list[str]:
    if not file.is_file():
        return [f"{side}{i + 1}" for i in range(n)]
    try:
        text = file.read_text("utf-8-sig").strip()
    except UnicodeError:
        raise WslabError(
            f"{file} is cut short, or is not in UTF-8; save a whole copy so."
        ) from None
    labels = [line.strip() for line in text.split("\n")] if text else []
    if len(labels) != n:
        raise WslabError(
            f"{file} has {len(labels):,} labels for {n:,} {side}s, so it is cut short or of "
            "another matrix; get the right one."
        )
    return labels
