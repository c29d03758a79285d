"""Metrics: `metric(a, b)` is the distance from each row of `a` to each row of `b`.

A smaller distance means more alike. Start with `cosine`, the default. Think of a row as an arrow.
`normalise` makes its length 1, and `dot` multiplies the matching cells of two rows and adds them.
The metrics are written with `dot`, so that a sparse row costs only what it holds.
"""

from collections.abc import Callable, Mapping

import numpy as np
from scipy import sparse

from wslab._base.arrays import (
    Floats,
    Matrix,
    apply,
    check_fits,
    dense,
    normalise,
    row_sums,
    values,
)
from wslab._base.errors import WslabError, look_up
from wslab._base.products import dot, overlap, pairs

Metric = Callable[[Matrix, Matrix], Floats]

KL_SMOOTHING = 1e-6
LEAST_OVERLAP = 1e-12


def cosine(a: Matrix, b: Matrix) -> Floats:
    """1 - ab / (|a||b|): 0 for rows that point the same way, and 1 for rows that share nothing."""
    return np.clip(1 - dot(normalise(a), normalise(b)), 0, 2)


def euclidean(a: Matrix, b: Matrix) -> Floats:
    """√Σ(a - b)², as √(|a|² + |b|² - 2ab)."""
    squares = row_sums(apply(np.square, a))[:, None] + row_sums(apply(np.square, b))
    return np.sqrt(_difference(squares, 2 * dot(a, b)))


def cityblock(a: Matrix, b: Matrix) -> Floats:
    """Σ|a - b|, as Σ|a| + Σ|b| less what the two have in common."""
    if not sparse.issparse(a):
        from scipy.spatial.distance import cdist

        return cdist(a, b, "cityblock")
    return _difference(row_sums(abs(a))[:, None] + row_sums(abs(b)), overlap(a, b))


def hellinger(a: Matrix, b: Matrix) -> Floats:
    """With each row scaled to sum to 1, as p and q: Σ(√p - √q)², which is 2 - 2Σ√(pq)."""
    return np.maximum(2 - 2 * _affinity(a, b, "hellinger"), 0)


def bhattacharyya(a: Matrix, b: Matrix) -> Floats:
    """-ln Σ√(pq), with the sum floored at 10⁻¹²."""
    return 0 - np.log(np.clip(_affinity(a, b, "bhattacharyya"), LEAST_OVERLAP, 1))


def kl(a: Matrix, b: Matrix) -> Floats:
    """Kullback-Leibler divergence Σ p ln(p/q), with a trace of the uniform distribution in both."""
    floor = KL_SMOOTHING / a.shape[1]
    # Smoothed p is floor + rest, and ln p is ln floor + log1p(rest / floor). Rest and log1p are
    # sparse, and ln floor cancels.
    p, q = (_distributions(m, "kl") * (1 - KL_SMOOTHING) for m in (a, b))
    log_q = apply(lambda x: np.log1p(x / floor), q)
    own = row_sums(apply(lambda x: (x + floor) * np.log1p(x / floor), p))
    return _difference(own[:, None], dot(p, log_q) + floor * row_sums(log_q))


METRICS: dict[str, Metric] = {
    "cosine": cosine,
    "euclidean": euclidean,
    "cityblock": cityblock,
    "hellinger": hellinger,
    "bhattacharyya": bhattacharyya,
    "kl": kl,
}


def _distributions(matrix: Matrix, metric: str) -> Matrix:
    if (values(matrix) < 0).any():
        raise WslabError(
            f"The metric {metric!r} cannot take negative weights, as PMI and SVD give; "
            "use ppmi or probability with no reduction, or the metric cosine."
        )
    return normalise(matrix, 1)


def _affinity(a: Matrix, b: Matrix, metric: str) -> Floats:
    return dot(*(apply(np.sqrt, _distributions(matrix, metric)) for matrix in (a, b)))


def _difference(whole: Floats, part: Floats) -> Floats:
    """`whole - part`, with what is only rounding error set to 0."""
    rest = whole - part
    rest[rest < 1e-14 * whole] = 0
    return rest


# The rest applies a metric to large matrices, and checks what a user gives.


def distances(a: Matrix, b: Matrix, metric: str | Metric) -> Floats:
    """Distances under a named metric, or under a user's function, which gets NumPy arrays."""
    check_fits(a.shape[0], b.shape[0], "A table of distances", "ask for fewer words at a time")
    function = look_up_metric(metric)
    if 0 in (a.shape[0], b.shape[0]):
        return np.zeros((a.shape[0], b.shape[0]))
    a, b = a.astype(float, copy=False), b.astype(float, copy=False)
    if function in METRICS.values():
        return pairs(function, a, b)
    step = max(1, 10_000_000 // max(1, a.shape[1]))
    table = np.empty((a.shape[0], b.shape[0]))
    for i in range(0, a.shape[0], step):
        for j in range(0, b.shape[0], step):
            block = table[i : i + step, j : j + step]
            given = dense(function(dense(a[i : i + step]).copy(), dense(b[j : j + step]).copy()))
            if (
                given.shape != block.shape
                or given.dtype.kind not in "biuf"
                or np.isnan(given).any()
            ):
                raise WslabError(
                    f"Your metric gave shape {given.shape} or a NaN for rows that need "
                    f"{block.shape}; return a number for each row of a and each row of b."
                )
            block[:] = given
    return table


def look_up_metric(metric: str | Metric, named: Mapping[str, Metric] = METRICS) -> Metric:
    """A user's own function, or the one of this name."""
    return metric if callable(metric) else look_up(metric, named, "metric")
