"""Reductions: from many sparse contexts to a few dense dimensions."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wslab._base.arrays import Floats, Matrix, check_fits, dense, inverse, norms, transposed, values
from wslab._base.cache import Arrays
from wslab._base.errors import WslabError, check_name, whole_number
from wslab._base.products import product
from wslab._base.settings import Setting
from wslab.spaces import lanczos

# Up to this many rows or columns, an exact SVD is quick enough.
EXACT_UP_TO = 3_000
NMF_UPDATES = 150
EDITION = 2  # part of a cached fit's key: raise it when a fit changes
# Of a vector of length 1, no more than this is rounding error, by the bytes of a number.
NOISE = {8: 1e-10, 4: 1e-6}


class Basis(NamedTuple):
    """A fitted reduction: a row of context loadings for each dimension, and its singular value.

    NMF's loadings sum to 1, and in place of a singular value it has the dimension's total count.
    """

    components: NDArray[Any]
    singular_values: Floats


def svd(matrix: Matrix, dims: int, seed: int = 0) -> Basis:
    """The leading right singular vectors; exact for a small matrix, else by iteration."""
    is_large = min(matrix.shape) > max(EXACT_UP_TO, lanczos.usual_width(dims))
    found = lanczos.svd(matrix, dims, seed) if is_large else None
    singular_values, components = found or _exact_svd(matrix, dims)
    # A singular vector's sign is arbitrary: make its largest loading positive.
    signs = np.where(components.max(axis=1) < -components.min(axis=1), -1, 1)
    return Basis(components * signs[:, None].astype(components.dtype), singular_values)


def _exact_svd(matrix: Matrix, dims: int) -> tuple[Floats, NDArray[Any]]:
    if matrix.shape[0] * matrix.shape[1] <= 1_000_000:
        _, singular_values, components = np.linalg.svd(dense(matrix).astype(float), False)
    else:
        singular_values, components = _svd_by_gram_matrix(matrix, dims)
    singular_values, components = singular_values[:dims].astype(float), components[:dims]
    components[np.abs(components) < NOISE[8]] = 0  # a cosine would blow such a loading up
    singular_values[singular_values < 1e-10 * singular_values[0]] = 0
    return singular_values, components


def _svd_by_gram_matrix(matrix: Matrix, dims: int) -> tuple[Floats, NDArray[Any]]:
    from scipy.linalg import eigh

    is_wide = matrix.shape[0] < matrix.shape[1]
    tall = transposed(matrix) if is_wide else matrix
    side = tall.shape[1]
    gram = np.zeros((side, side))
    for start in range(0, tall.shape[0], 4_000):
        block = tall[start : start + 4_000].astype(float)
        if sparse.issparse(block) and block.nnz > 0.02 * block.shape[0] * side:
            block = block.toarray()
        gram += dense(block.T @ block)
    squares, vectors = eigh(gram, subset_by_index=(max(0, side - dims), side - 1))
    squares[squares < 1e-13 * squares[-1]] = 0
    singular_values, vectors = np.sqrt(squares[::-1]), vectors[:, ::-1]
    if is_wide:
        vectors = product(tall, vectors) * inverse(singular_values)
    return singular_values, vectors.T


def nmf(matrix: Matrix, dims: int, seed: int = 0) -> Basis:
    """Non-negative factors that minimise the KL divergence (Lee & Seung 2000), heaviest first."""
    if not values(matrix).any():
        return Basis(np.zeros((dims, matrix.shape[1])), np.zeros(dims))
    weights, components = _factorise(matrix, dims, init="nndsvda", random_state=seed)
    sums = components.sum(axis=1, dtype=float)
    totals = weights.sum(axis=0) * sums
    order = np.argsort(-totals, kind="stable")
    return Basis((components * inverse(sums)[:, None])[order], totals[order])


def _nmf_rows(matrix: Matrix, components: NDArray[Any]) -> Floats:
    """The mixture of the components that fits each row best."""
    if not (values(matrix).any() and components.any()):
        return np.zeros((matrix.shape[0], len(components)))
    fixed = components.astype(np.float32)
    return _factorise(matrix, len(fixed), H=fixed, update_H=False)[0].astype(float)


def _factorise(matrix: Matrix, dims: int, **options: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    from sklearn.decomposition import non_negative_factorization

    if (values(matrix) < 0).any():
        raise WslabError("NMF cannot take negative weights; use frequency or ppmi, or an SVD.")
    matrix = matrix.astype(np.float32)
    cells = matrix.shape[0] * matrix.shape[1]
    # scikit-learn's sparse route is the slower one unless nearly all cells are empty.
    if sparse.issparse(matrix) and 50 * matrix.nnz > cells and cells <= 50_000_000:
        matrix = matrix.toarray()
    # With a tolerance, the number of updates that a row gets would depend on the other rows.
    weights, components, _ = non_negative_factorization(
        matrix, n_components=dims, solver="mu", beta_loss="kullback-leibler",
        tol=0, max_iter=NMF_UPDATES, **options,
    )  # fmt: skip
    return weights, components


REDUCTIONS: dict[str, Callable[[Matrix, int, int], Basis]] = {"svd": svd, "nmf": nmf}


@dataclass(frozen=True, repr=False)
class Reduction(Setting):
    """A reduction as a part of a `Recipe`.

    Parameters
    ----------
    method, dims
        `"svd"` or `"nmf"`, and the number of dimensions to keep.
    power
        Rows are U·Σ^power: 1 keeps the singular values, 0.5 takes their roots, 0 whitens.
        For NMF, Σ holds each dimension's total count.
    skip
        Leading dimensions to leave out; `dims` are kept after them.
    fit_on
        The number of commonest words to fit on. Other rows are projected.
    seed
        Of the random start of NMF, which then makes 150 updates. An SVD is exact up to 3,000 rows
        or columns, and beyond that converges to the same from any start.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies"])
    >>> ws.Recipe(reduction=ws.Reduction("svd", 2, power=0.5)).build(toy)
    <Space: 5 words by 2 dimensions>
    """

    method: str = "svd"
    dims: int = 300
    _: KW_ONLY
    power: float = 1.0
    skip: int = 0
    fit_on: int = 10_000
    seed: int = 0

    def __post_init__(self) -> None:
        check_name(self.method, REDUCTIONS, "reduction")
        if not isinstance(self.power, Real) or not np.isfinite(self.power):
            raise WslabError(f"The power must be a number such as 0.5, not {self.power!r}.")
        self.set_fields(
            dims=whole_number(self.dims, "The number of dimensions"),
            power=float(self.power),
            skip=whole_number(self.skip, "The number of dimensions to skip", 0),
            fit_on=whole_number(self.fit_on, "The number of words to fit on"),
            seed=whole_number(self.seed, "The seed", 0),
        )

    def kept_fit(
        self, matrix: Callable[[], Matrix], keep: Callable[[str, Callable[[], Arrays]], Arrays]
    ) -> Basis:
        """The fit from a cache, where `keep(key, fit)` finds it, or makes and stores it.

        An SVD has 300 dimensions or the next hundred, so that most settings share one fit.
        """
        size = self.dims + self.skip
        if self.method == "svd":
            size = max(300, -(-size // 100) * 100)
        key = f"{self.method} {size} {self.seed} {EDITION}"
        return Basis(**keep(key, lambda: self.fit(matrix(), size)._asdict()))

    def fit(self, matrix: Matrix, rank: int) -> Basis:
        """The first `rank` dimensions, or as many as the matrix has."""
        self.check_rank(min(matrix.shape))
        rank = min(rank, *matrix.shape)
        check_fits(max(matrix.shape), rank, "A reduction", "keep fewer contexts or dimensions")
        return REDUCTIONS[self.method](matrix, rank, self.seed)

    def check_rank(self, available: int) -> None:
        if self.dims + self.skip > available:
            raise WslabError(
                f"This matrix has at most {available:,} dimensions, not "
                f"{self.dims + self.skip:,}; reduce it to fewer."
            )

    def project(self, matrix: Matrix, basis: Basis) -> Floats:
        self.check_rank(len(basis.components))
        kept = slice(self.skip, self.skip + self.dims)
        sigma = basis.singular_values[kept]
        scale = np.power(sigma, self.power - 1, out=np.zeros(len(sigma)), where=sigma > 0)
        if self.method == "nmf":
            return _nmf_rows(matrix, basis.components)[:, kept] * scale
        rows = product(matrix, basis.components[kept].T)
        # A row that lies outside the kept dimensions is missing, and has no direction in them.
        inside = np.sqrt(np.einsum("ij,ij,j->i", rows, rows, sigma > 0))
        rows[inside <= NOISE[basis.components.itemsize] * norms(matrix)] = 0
        return rows * scale
