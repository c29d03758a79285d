"""Small operations that work alike on sparse and dense matrices."""

import hashlib
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wslab._base import memory
from wslab._base.parallel import in_order

T = TypeVar("T")
Matrix: TypeAlias = Any  # a NumPy array or a SciPy CSR array
Floats: TypeAlias = NDArray[np.float64]
Numbers: TypeAlias = NDArray[np.int64]

BLOCK = 2**18  # cells, whose arithmetic stays in the processor's cache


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


def digest(matrix: Matrix) -> str:
    """A fingerprint of the cells."""
    parts = (matrix.data, matrix.indices, matrix.indptr) if sparse.issparse(matrix) else (matrix,)
    return "".join(hashlib.sha256(np.ascontiguousarray(part)).hexdigest()[:12] for part in parts)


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
    if p == 2:
        return np.sqrt(row_sums(apply(lambda x: np.square(x, dtype=float), matrix)))
    return row_sums(apply(lambda x: np.abs(x, dtype=float) ** p, matrix)) ** (1 / p)


def normalise(matrix: Matrix, p: float = 2) -> Matrix:
    """Each row scaled to an Lp norm of 1; an all-zero row stays so."""
    return scale_rows(matrix, inverse(norms(matrix, p)))


def transposed(matrix: Matrix) -> Matrix:
    return matrix.T.tocsr() if sparse.issparse(matrix) else matrix.T


def in_blocks(
    function: Callable[[Matrix, slice], T], matrix: Matrix, cells: int = 0
) -> Iterable[T]:
    """`function(matrix[rows], rows)` for stretches of a large sparse matrix, in threads.

    A block has `cells` cells, and at least `BLOCK`. Any other matrix is a single block.
    """
    cells = max(cells, BLOCK)
    if not sparse.issparse(matrix) or matrix.nnz < 2 * cells:
        return [function(matrix, slice(None))]

    def of_rows(first: int, end: int) -> T:
        starts = matrix.indptr[first : end + 1]
        own = slice(starts[0], starts[-1])
        parts = matrix.data[own], matrix.indices[own], starts - starts[0]
        return function(sparse.csr_array(parts, (end - first, matrix.shape[1])), slice(first, end))

    marks = np.unique(np.searchsorted(matrix.indptr, np.arange(0, matrix.nnz, cells)))
    return in_order(of_rows, pairwise([*marks[marks < matrix.shape[0]], matrix.shape[0]]))


def stacked(blocks: Iterable[Matrix], room: int, dtype: Any = None) -> Matrix:
    """Canonical CSR arrays, one under another, each copied as it comes and then let go.

    `room` is a guess at their cells, best too high: what is never written to takes no memory.
    """
    lengths, filled = list[NDArray[Any]](), 0
    for block in blocks:
        if not lengths:
            width = block.shape[1]
            data, indices = np.empty(room, dtype or block.dtype), np.empty(room, np.int32)
        end = filled + block.nnz
        for array, cells in ((data, block.data), (indices, block.indices)):
            if end > len(array):
                array.resize(end + end // 4, refcheck=False)
            array[filled:end] = cells
        lengths.append(np.diff(block.indptr))
        filled = end
    data.resize(filled, refcheck=False)
    indices.resize(filled, refcheck=False)
    starts = starts_of(np.concatenate(lengths)).astype(np.int32 if filled < 2**31 else np.int64)
    matrix = sparse.csr_array((data, indices, starts), (len(starts) - 1, width))
    matrix.has_canonical_format = True
    return matrix


def starts_of(lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """Where each of some consecutive stretches starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
