"""Distances between mixtures of topics, in bits. No share may be 0, and none is under a prior."""

import numpy as np
from scipy.spatial.distance import cdist

from wslab._base.arrays import Floats


def symmetric_kl(p: Floats, q: Floats) -> Floats:
    """½ (KL(p, q) + KL(q, p))."""
    log_p, log_q = np.log2(p), np.log2(q)
    own = (p * log_p).sum(axis=1)[:, None] + (q * log_q).sum(axis=1)
    return np.maximum(own - p @ log_q.T - log_p @ q.T, 0) / 2


def jensen_shannon(p: Floats, q: Floats) -> Floats:
    """½ (KL(p, m) + KL(q, m)), where m is the mean of p and q."""
    return np.nan_to_num(cdist(p, q, "jensenshannon")) ** 2 / np.log(2)  # SciPy's is the root
