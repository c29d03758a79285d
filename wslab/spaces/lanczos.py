"""The leading singular vectors of a large matrix, by block Lanczos (Golub & Underwood 1977).

A random block of vectors is multiplied by AAᵀ again and again, and every product is kept. Within
the space that they span, AAᵀ is a small matrix whose eigenvectors are found exactly. A randomised
SVD keeps only its last product, and so needs several times as many. The iteration stops when each
eigenvector u, with its eigenvalue λ, has a small residual: |AAᵀu − λu| ≤ TOLERANCE · λ.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wslab._base.arrays import Floats, Matrix, inverse, transposed, values, with_values
from wslab._base.intrinsics import STRIP
from wslab._base.parallel import in_order, progress
from wslab._base.products import one_blas_thread, product

TOLERANCE = 1e-3  # which bounds a singular value's error by 0.05%
SETTLED = 1e-5  # the last eigenvalue's rise, below which the residuals are worth computing
SINGLE_DOWN_TO = 1e-4  # of the largest eigenvalue; a smaller one needs double precision
ZERO = 1e-13  # of the largest eigenvalue; a smaller one is rounding error
STRAY = 0.01  # of a vector's weight in its main group


def usual_width(dims: int) -> int:
    """About how many vectors a word space needs, for so many of them to converge."""
    return 3 * dims + 500


def svd(matrix: Matrix, dims: int, seed: int) -> tuple[Floats, NDArray[Any]] | None:
    """The singular values and right vectors, or None if the matrix is too small to iterate on."""
    is_wide = matrix.shape[0] < matrix.shape[1]
    for precision in (np.float32, np.float64):
        # SciPy's own cast would copy the indices too.
        cells = with_values(matrix, values(matrix).astype(precision, copy=False))
        wide, tall = (cells, transposed(cells)) if is_wide else (transposed(cells), cells)
        if found := _eigenvectors(wide, tall, dims, seed):
            squares, vectors = found
            sigma = np.sqrt(np.where(squares > ZERO * squares[0], squares, 0))
            vectors = _within_groups(vectors, _groups(wide, tall))
            if is_wide:
                vectors = product(tall, vectors * inverse(sigma).astype(precision))
            return sigma, vectors.T
    return None


def _eigenvectors(
    wide: Matrix, tall: Matrix, dims: int, seed: int
) -> tuple[Floats, NDArray[Any]] | None:
    """AAᵀ's largest eigenvalues and their vectors, or None if this precision cannot give them."""
    from scipy.linalg import eigh, eigvals_banded

    last, next_look = np.inf, 3.0 * dims
    steps = _iterate(wide, tall, usual_width(dims), seed)
    for frame, small, rest in progress(steps, doing="Fitting the SVD", unit=" steps"):
        if (width := len(frame)) < next_look:
            continue
        # Eigenvalues alone are cheap. The residuals wait until the last one has stopped rising.
        band = [np.pad(small.diagonal(-i), (0, i)) for i in range(STRIP + 1)]
        squares = eigvals_banded(band, lower=True)[::-1][:dims]
        before, last, noise = last, squares[-1], ZERO * squares[0]
        next_look = width * (1.04 if abs(last - before) < 0.03 * last else 1.15)
        if wide.dtype == np.float32 and last < SINGLE_DOWN_TO * squares[0]:
            return None
        if abs(last - before) <= SETTLED * last + noise:
            squares, turn = eigh(small, subset_by_index=(width - dims, width - 1))
            residuals = np.linalg.norm(rest @ turn[-STRIP:], axis=0)
            is_precise = wide.dtype == float or squares[0] >= SINGLE_DOWN_TO * squares[-1]
            if is_precise and (residuals <= TOLERANCE * squares + noise).all():
                return squares[::-1], frame.T @ turn[:, ::-1].astype(wide.dtype)
    return None


def _iterate(
    wide: Matrix, tall: Matrix, room: int, seed: int
) -> Iterator[tuple[NDArray[Any], Floats, NDArray[Any]]]:
    """After each step: the orthonormal rows so far, the lower half of AAᵀ in their terms, and the
    part of the last product that lies outside them. It ends when there are no new directions.
    """
    random, side = np.random.default_rng(seed), wide.shape[0]
    frame, small = np.empty((room, side), wide.dtype), np.zeros((room, room))
    block = random.standard_normal((side, STRIP), wide.dtype)
    for end in range(STRIP, side + 1, STRIP):
        if end > len(frame):
            frame, small = np.pad(frame, ((0, room // 2), (0, 0))), np.pad(small, (0, room // 2))
        start = end - STRIP
        with one_blas_thread():
            try:
                block = _orthonormal(block, frame[:start], random)
            except np.linalg.LinAlgError:
                return
            frame[start:end] = block.T
            block = product(wide, product(tall, block))
            # In single precision, what it shares with all but the last two blocks is rounding.
            recent = slice(max(0, start - STRIP) if wide.dtype == np.float32 else 0, end)
            overlap = frame[recent] @ block
            small[start:end, recent] = overlap.T
            block -= frame[recent].T @ overlap
        yield frame[:end], small[:end, :end], block


def _orthonormal(block: NDArray[Any], known: NDArray[Any], random: Any) -> NDArray[Any]:
    """The block's columns at right angles to each other and to the `known` rows."""
    if block.dtype == np.float32:
        return _by_cholesky(_outside(_by_cholesky(block, 0), known), 0.5)
    # A trace of noise gives new directions where the matrix has none left.
    block = block + ZERO * (np.abs(block).max() or 1) * random.standard_normal(block.shape)
    for _ in range(2):
        block = np.linalg.qr(_outside(block, known))[0]
    return block


def _outside(block: NDArray[Any], known: NDArray[Any]) -> NDArray[Any]:
    """The block less its projection on the `known` rows."""
    parts = in_order(lambda rows: (rows @ block).T @ rows, zip(np.array_split(known, 2)))
    return block - np.transpose(sum(parts))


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
