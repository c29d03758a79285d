"""Products with a large sparse matrix, in threads. SciPy gives the same numbers on one core."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from threading import RLock
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import ThreadpoolController

from wslab._base.arrays import Floats, Matrix, dense, in_blocks, values
from wslab._base.intrinsics import STRIP, row_times_strip
from wslab._base.parallel import cores, in_order

_LIMITING = RLock()  # or two threads could leave the limit in place


def dot(a: Matrix, b: Matrix) -> Floats:
    """The dot product of each row of `a` with each row of `b`."""
    if not (sparse.issparse(a) and sparse.issparse(b)):
        return dense(a @ b.T)
    if a.shape[0] > b.shape[0]:
        return dot(b, a).T
    if a.shape[0] == 1:
        return (b @ a.toarray()[0])[None]
    if b.nnz < 100_000:
        return (a @ b.T).toarray()
    # Each cell of b meets only the rows of a that have its column.
    columns, result = (
        a.T.tocsr(),
        np.zeros((b.shape[0], a.shape[0]), np.result_type(a.dtype, b.dtype)),
    )
    _times_sparse(
        b.indptr, b.indices, b.data, columns.indptr, columns.indices, columns.data, result
    )
    return result.T


def overlap(a: Matrix, b: Matrix) -> Floats:
    """Σ|a| + |b| - |a - b|, for each row of a sparse `a` with each row of `b`."""
    if a.shape[0] > b.shape[0]:
        return overlap(b, a).T
    columns, shared = a.tocsc(), np.zeros((b.shape[0], a.shape[0]))
    _overlap(columns.indptr, columns.indices, columns.data, b.indptr, b.indices, b.data, shared)
    return shared.T


def pairs(function: Callable[[Matrix, Matrix], Floats], a: Matrix, b: Matrix) -> Floats:
    """A table for each row of `a` with each row of `b`, made a block of `b` at a time."""
    repeated = values(a).size if sparse.issparse(a) else 0  # work on `a`, for every block
    cells = min(4 * repeated, max(repeated // 4, values(b).size // 8))
    return np.hstack([*in_blocks(lambda block, _: function(a, block), b, cells)])


def product(a: Matrix, b: NDArray[Any]) -> NDArray[Any]:
    """`a @ b` for a dense `b`, in the precision of `b` if `a` is large."""
    if not sparse.issparse(a):
        return a @ b
    if a.nnz < 200_000:  # SciPy would copy all of `b`, and few of its rows may be needed
        needed, places = np.unique(a.indices, return_inverse=True)
        return sparse.csr_array((a.data, places, a.indptr), (a.shape[0], len(needed))) @ b[needed]
    cells, columns = np.ascontiguousarray(a.data, b.dtype), np.ascontiguousarray(a.indices)
    result = np.empty((a.shape[0], -(-b.shape[1] // STRIP) * STRIP), b.dtype)
    strip, shares = _aligned(len(b), STRIP, b.dtype), _shares(a)

    def fill(first: int, end: int, left: int) -> None:
        _times_strip(a.indptr[first : end + 1], columns, cells, strip, result[first:end], left)

    for left in range(0, b.shape[1], STRIP):
        strip[:, : b.shape[1] - left] = b[:, left : left + STRIP]
        list(in_order(fill, ((*share, left) for share in shares)))
    return result[:, : b.shape[1]]


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For dense steps between products: an idle BLAS thread spins, and takes a core from them."""
    with _LIMITING, _thread_pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def _shares(a: Matrix) -> list[tuple[int, int]]:
    """Stretches of rows with about as many cells each."""
    marks = np.searchsorted(a.indptr, np.linspace(0, a.nnz, 4 * cores() + 1))
    marks[-1] = a.shape[0]
    return list(pairwise(marks))


def _aligned(height: int, width: int, dtype: Any) -> NDArray[Any]:
    """Zeros that start a line of the processor's cache, which makes a product a fifth quicker."""
    room = np.zeros(height * width + 64, dtype)
    skipped = -room.ctypes.data % 64 // room.itemsize
    return room[skipped : skipped + height * width].reshape(height, width)


@numba.njit(cache=True, nogil=True)
def _times_strip(starts: Any, columns: Any, cells: Any, b: Any, result: Any, left: int) -> None:
    """CSR times a dense strip, into the result's columns from `left` on."""
    for row in range(len(result)):
        first, end = starts[row], starts[row + 1]
        row_times_strip(cells[first:end], columns[first:end], b, result[row, left:])


@numba.njit(cache=True, nogil=True)
def _times_sparse(
    starts: Any, columns: Any, cells: Any, b_starts: Any, b_columns: Any, b_cells: Any, result: Any
) -> None:
    """CSR times CSR, into a dense result. Unsigned indices spare Numba its test for negatives."""
    for row in range(len(result)):
        sums = result[row]
        for cell in range(starts[row], starts[row + 1]):
            column, weight = columns[cell], cells[cell]
            for other in range(np.uint64(b_starts[column]), np.uint64(b_starts[column + 1])):
                sums[np.uint32(b_columns[other])] += weight * b_cells[other]


@numba.njit(cache=True, nogil=True)
def _overlap(
    a_starts: Any,
    a_rows: Any,
    a_values: Any,
    b_starts: Any,
    b_columns: Any,
    b_values: Any,
    shared: Any,
) -> None:
    """Only the columns that both rows have contribute."""
    for row in range(len(b_starts) - 1):
        for cell in range(b_starts[row], b_starts[row + 1]):
            column, y = b_columns[cell], b_values[cell]
            for other in range(a_starts[column], a_starts[column + 1]):
                x = a_values[other]
                shared[row, a_rows[other]] += abs(x) + abs(y) - abs(x - y)
