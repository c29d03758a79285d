"""Small operations that work alike on sparse and dense matrices."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, TypeAlias

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wslab._base import memory
from wslab._base.parallel import cores, in_order

Matrix: TypeAlias = Any  # a NumPy array or a SciPy CSR array
Floats: TypeAlias = NDArray[np.float64]
Numbers: TypeAlias = NDArray[np.int64]

BAND = 1_024  # rows of a dense factor that stay in the processor's cache


def dense(matrix: Matrix) -> NDArray[Any]:
    return matrix.toarray() if sparse.issparse(matrix) else np.asarray(matrix)


def canonical(matrix: Matrix) -> Matrix:
    """A NumPy array, or a CSR array with each cell once and in order.

    SciPy sorts any other in place when it sees fit, which would scramble a matrix that shares its
    indices, as those from `with_values` do.
    """
    if not sparse.issparse(matrix):
        return np.asarray(matrix)
    if not isinstance(matrix, sparse.csr_array):
        matrix = sparse.csr_array(matrix)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def check_fits(rows: int, columns: int, what: str, remedy: str) -> None:
    """Refuse a dense table that would exhaust memory."""
    memory.check(8 * rows * columns, f"{what} of {rows:,} by {columns:,}", remedy)


def values(matrix: Matrix) -> NDArray[Any]:
    """The stored values."""
    return matrix.data if sparse.issparse(matrix) else matrix


def with_values(matrix: Matrix, new: NDArray[Any]) -> Matrix:
    """The same cells with other values."""
    if sparse.issparse(matrix):
        return sparse.csr_array((new, matrix.indices, matrix.indptr), shape=matrix.shape)
    return new


def apply(function: Callable[[NDArray[Any]], NDArray[Any]], matrix: Matrix) -> Matrix:
    """A function that keeps 0 at 0, applied to each cell."""
    return with_values(matrix, function(values(matrix)))


def row_sums(matrix: Matrix) -> Floats:
    return matrix @ np.ones(matrix.shape[1])


def column_sums(matrix: Matrix) -> Floats:
    return np.ones(matrix.shape[0]) @ matrix


def inverse(numbers: NDArray[Any]) -> Floats:
    """1/x, and 0 for 0."""
    return np.divide(1.0, numbers, out=np.zeros(np.shape(numbers)), where=numbers != 0)


def scale_rows(matrix: Matrix, factors: Floats) -> Matrix:
    if sparse.issparse(matrix):
        return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))
    return matrix * factors[:, None]


def scale_columns(matrix: Matrix, factors: Floats) -> Matrix:
    if sparse.issparse(matrix):
        return with_values(matrix, matrix.data * factors[matrix.indices])
    return matrix * factors


def norms(matrix: Matrix, p: float = 2) -> Floats:
    """Each row's Lp norm."""
    return row_sums(apply(lambda x: np.abs(x, dtype=float) ** p, matrix)) ** (1 / p)


def normalise(matrix: Matrix, p: float = 2) -> Matrix:
    """Each row scaled to an Lp norm of 1; an all-zero row stays so."""
    return scale_rows(matrix, inverse(norms(matrix, p)))


def dot(a: Matrix, b: Matrix) -> Floats:
    """The dot product of each row of `a` with each row of `b`."""
    if not (sparse.issparse(a) and sparse.issparse(b)):
        return dense(a @ b.T)
    if a.shape[0] > b.shape[0]:
        return dot(b, a).T
    if b.nnz < 1_000_000:
        return (a @ b.T).toarray()
    # Against a large space, a few dense rows at a time are quickest.
    step = int(np.clip(4_000_000 // a.shape[1], 1, 32))
    jobs = ((start,) for start in range(0, a.shape[0], step))
    return np.vstack(list(in_order(lambda i: (b @ a[i : i + step].toarray().T).T, jobs)))


def product(a: Matrix, b: NDArray[Any]) -> NDArray[Any]:
    """`a @ b` for a dense `b`, in threads."""
    if not sparse.issparse(a) or a.nnz < 200_000:
        return a @ b
    b = np.ascontiguousarray(b)
    if a.nnz > 0.05 * a.shape[0] * a.shape[1]:
        step = max(1, 8_000_000 // a.shape[1])
        blocks = (a[i : i + step].astype(b.dtype).toarray() for i in range(0, a.shape[0], step))
        return np.vstack([block @ b for block in blocks])
    marks = np.searchsorted(a.indptr, np.linspace(0, a.nnz, 2 * cores() + 1))
    marks[-1] = a.shape[0]
    result = np.zeros((a.shape[0], b.shape[1]), b.dtype)
    cells = a.indices, a.data.astype(b.dtype, copy=False)

    def fill(first: int, end: int) -> None:
        _add_products(a.indptr[first : end + 1], *cells, b, result[first:end])

    list(in_order(fill, pairwise(marks)))
    return result


@numba.njit(cache=True, nogil=True)
def _add_products(starts: Any, columns: Any, cells: Any, b: Any, result: Any) -> None:
    """CSR times dense, a band of `b` at a time: SciPy leaps about it, and misses the cache."""
    reached = starts[:-1].copy()
    for top in range(BAND, len(b) + BAND, BAND):
        for row in range(len(result)):
            sums, cell = result[row], reached[row]
            while cell < starts[row + 1] and columns[cell] < top:
                weight, other = cells[cell], b[columns[cell]]
                for i in range(len(sums)):
                    sums[i] += weight * other[i]
                cell += 1
            reached[row] = cell


def starts_of(lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """Where each of some consecutive stretches starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
