"""CLUTO's partitional methods, which maximise I2 and need only the matrix of cosines."""

import numba
import numpy as np
from numpy.typing import NDArray

from wslab._base.arrays import Floats

Labels = NDArray[np.int64]

TRIALS = 10
PASSES = 10


def i2(cosines: Floats, labels: Labels) -> float:
    """The sum over clusters of the length of the sum of their unit vectors."""
    blocks = (cosines[np.ix_(labels == c, labels == c)].sum() for c in np.unique(labels))
    return float(sum(np.sqrt(max(block, 0)) for block in blocks))


def direct(cosines: Floats, k: int, random: np.random.Generator) -> Labels:
    """The best of some trials, each from `k` random rows as seeds."""
    best, most = np.zeros(len(cosines), np.int64), -1.0
    for _ in range(TRIALS):
        seeds = random.choice(len(cosines), k, replace=False)
        labels = cosines[:, seeds].argmax(axis=1).astype(np.int64)
        labels[seeds] = np.arange(k)
        criterion = _refine(cosines, labels, k, _orders(len(cosines), random))
        if criterion > most + 1e-9:
            best, most = labels, criterion
    return best


def repeated_bisection(cosines: Floats, k: int, random: np.random.Generator) -> Labels:
    """`k - 1` two-way splits, each of the cluster whose split raises I2 most."""
    labels = np.zeros(len(cosines), np.int64)
    splits: dict[int, tuple[float, Labels]] = {}
    for new in range(1, k):
        for cluster in range(new):
            members = np.flatnonzero(labels == cluster)
            if cluster not in splits and len(members) > 1:
                block = cosines[np.ix_(members, members)]
                halves = direct(block, 2, random)
                gain = i2(block, halves) - i2(block, np.zeros_like(halves))
                splits[cluster] = gain, members[halves == 1]
        labels[splits.pop(max(splits, key=lambda cluster: splits[cluster][0]))[1]] = new
    return labels


def refined_bisection(cosines: Floats, k: int, random: np.random.Generator) -> Labels:
    """Repeated bisection, then k-way passes."""
    labels = repeated_bisection(cosines, k, random)
    _refine(cosines, labels, k, _orders(len(cosines), random))
    return labels


def _orders(rows: int, random: np.random.Generator) -> Labels:
    return random.random((PASSES, rows)).argsort(axis=1)


@numba.njit(cache=True, nogil=True)
def _refine(cosines: Floats, labels: Labels, k: int, orders: Labels) -> float:
    """Move each row in turn to the cluster that raises I2 most, in place; return I2."""
    pull = np.zeros((k, len(labels)))  # each row's dot product with each cluster's sum
    for i, label in enumerate(labels):
        pull[label] += cosines[i]
    squares = np.zeros(k)  # the squared length of each cluster's sum
    for i, label in enumerate(labels):
        squares[label] += pull[label, i]
    sizes = np.bincount(labels)

    for order in orders:
        moved = False
        for i in order:
            old = labels[i]
            if sizes[old] == 1:
                continue
            left_behind = max(squares[old] - 2 * pull[old, i] + cosines[i, i], 0.0)
            best, most = old, np.sqrt(squares[old]) - np.sqrt(left_behind) + 1e-10
            for new in range(k):
                joined = max(squares[new] + 2 * pull[new, i] + cosines[i, i], 0.0)
                gain = np.sqrt(joined) - np.sqrt(max(squares[new], 0.0))
                if new != old and gain > most:
                    best, most = new, gain
            if best != old:
                squares[old] = left_behind
                squares[best] = max(squares[best] + 2 * pull[best, i] + cosines[i, i], 0.0)
                pull[old] -= cosines[i]
                pull[best] += cosines[i]
                sizes[old] -= 1
                sizes[best] += 1
                labels[i], moved = best, True
        if not moved:
            break
    return np.sqrt(np.maximum(squares, 0.0)).sum()
