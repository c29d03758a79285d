"""The leading singular vectors of a large matrix, by block Lanczos (Golub & Underwood 1977).

A random block of vectors is multiplied by AAᵀ again and again, and every product is kept. Within
the space that they span, AAᵀ is a small matrix whose eigenvectors are found exactly. A randomised
SVD keeps only its last product, and so needs several times as many.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wslab._base.arrays import Floats, Matrix, inverse, transposed, values, with_values
from wslab._base.products import STRIP, one_blas_thread, product

SINGLE_DOWN_TO = 1e-5  # of the largest eigenvalue; a smaller one needs double precision
STRAY = 0.01  # of a vector's weight in its main group


def width_for(dims: int) -> int:
    """Vectors enough for the first third of the singular values to be right to four digits."""
    return STRIP * max(8, -(-5 * dims // (2 * STRIP)))


def svds(
    matrix: Matrix, sizes: Sequence[int], spare: int, seed: int
) -> Iterator[tuple[Floats, NDArray[Any]]]:
    """For each of the rising sizes: that many singular values and right vectors, and `spare` more.

    A larger size only carries the iteration on, so each is what it would have been alone.
    """
    is_wide, left = matrix.shape[0] < matrix.shape[1], list(sizes)
    for precision in (np.float32, np.float64):
        if not left:
            return
        # SciPy's own cast would copy the indices too.
        cells = with_values(matrix, values(matrix).astype(precision, copy=False))
        wide, tall = (cells, transposed(cells)) if is_wide else (transposed(cells), cells)
        groups = _groups(wide, tall)
        for frame, small in _iterate(wide, tall, width_for(left[-1]), seed):
            if len(frame) < width_for(left[0]):
                continue
            squares, turn = np.linalg.eigh(small)
            squares, turn = (a[..., ::-1][..., : left[0] + spare] for a in (squares, turn))
            if precision is np.float32 and not squares[-1] > SINGLE_DOWN_TO * squares[0]:
                break
            left.pop(0)
            sigma = np.sqrt(np.where(squares > 1e-13 * squares[0], squares, 0))
            vectors = _within_groups(frame.T @ turn.astype(precision), groups)
            if is_wide:
                vectors = product(tall, vectors * inverse(sigma).astype(precision))
            yield sigma, vectors.T


def _iterate(
    wide: Matrix, tall: Matrix, width: int, seed: int
) -> Iterator[tuple[NDArray[Any], Floats]]:
    """After each step: the orthonormal rows so far, and the lower half of AAᵀ in their terms.

    In single precision it ends early if the products run out of new directions.
    """
    random, precision = np.random.default_rng(seed), wide.dtype
    frame = np.empty((width, wide.shape[0]), precision)
    small = np.zeros((len(frame), len(frame)))
    block = random.standard_normal((wide.shape[0], STRIP), precision)
    for start in range(0, len(frame), STRIP):
        end = start + STRIP
        with one_blas_thread():
            try:
                block = _orthonormal(block, frame[:start], random)
            except np.linalg.LinAlgError:
                return
            frame[start:end] = block.T
            block = product(wide, product(tall, block))
            # In single precision, what it shares with all but the last two blocks is rounding.
            recent = slice(max(0, start - STRIP) if precision == np.float32 else 0, end)
            overlap = frame[recent] @ block
            small[start:end, recent] = overlap.T
            block -= frame[recent].T @ overlap
        yield frame[:end], small[:end, :end]


def _orthonormal(block: NDArray[Any], known: NDArray[Any], random: Any) -> NDArray[Any]:
    """The block's columns at right angles to each other and to the `known` rows."""
    if block.dtype == np.float32:
        block = _by_cholesky(block, 0)
        return _by_cholesky(block - known.T @ (known @ block), 0.5)
    # A trace of noise gives new directions where the matrix has none left.
    block = block + 1e-13 * (np.abs(block).max() or 1) * random.standard_normal(block.shape)
    for _ in range(2):
        block = np.linalg.qr(block - known.T @ (known @ block))[0]
    return block


def _by_cholesky(block: NDArray[Any], least: float) -> NDArray[Any]:
    """Orthonormal columns, many times quicker than by QR, if each adds a length of over `least`."""
    precise = block.astype(float)
    factor = np.linalg.cholesky(precise.T @ precise)
    if not (factor.diagonal() > least).all():
        raise np.linalg.LinAlgError
    return block @ np.linalg.inv(factor).T.astype(block.dtype)


def _groups(wide: Matrix, tall: Matrix) -> NDArray[np.int32]:
    """A number for each row of `wide`, the same for rows that a chain of shared columns joins."""
    from scipy.sparse.csgraph import connected_components

    def joined(columns: Any, groups: NDArray[Any]) -> NDArray[np.int32]:
        cells = sparse.csr_array(tall[columns])
        firsts = cells.indices[np.repeat(cells.indptr[:-1], np.diff(cells.indptr))]
        a, b = groups[firsts], groups[cells.indices]
        links = np.ones(np.count_nonzero(a != b)), (a[a != b], b[a != b])
        return connected_components(sparse.coo_array(links, (len(groups),) * 2))[1][groups]

    # A sample of the columns joins most rows, and only the others' columns are left to look at.
    groups = joined(np.arange(0, tall.shape[0], 16), np.arange(wide.shape[0]))
    outside = wide[np.flatnonzero(groups != np.bincount(groups).argmax())]
    return joined(np.unique(outside.nonzero()[1]), groups)


def _within_groups(vectors: NDArray[Any], groups: NDArray[np.int32]) -> NDArray[Any]:
    """Each column without its traces in other groups, of which an exact vector has none."""
    places = np.arange(len(groups))
    weights = sparse.csr_array((np.ones(len(groups), vectors.dtype), (groups, places))) @ vectors**2
    vectors[(weights < STRAY * weights.max(axis=0))[groups]] = 0
    return vectors
