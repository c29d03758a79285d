"""Time the SVD beside scikit-learn's on the same matrix, and hold both to ARPACK's values.

python benchmarks/svd.py [CORPUS [WINDOW]]
"""

import sys

import numpy as np
from scipy.sparse.linalg import svds
from sklearn.utils.extmath import randomized_svd
from timing import timed

import wslab as ws
from wslab.spaces.reduction import svd

DIMS = 300


def main(source: str = "english", window: str = "2") -> None:
    corpus = ws.load_corpus(source)
    space = ws.Recipe().vary(window=int(window)).build(corpus, corpus.vocabulary.index[:10_000])
    single = space.matrix.astype(np.float32)  # which is the quicker for scikit-learn
    print(f"{corpus}, {space}, {single.nnz:,} cells")
    jobs = {
        "wslab": (lambda: svd(single, DIMS).singular_values, 3),
        "scikit-learn": (lambda: randomized_svd(single, DIMS, random_state=0)[1], 1),
    }
    runs = {name: timed(*job) for name, job in jobs.items()}
    exact = np.sort(svds(space.matrix, DIMS, return_singular_vectors=False, rng=0))[::-1]
    for name, (seconds, found) in runs.items():
        error = np.abs(found / exact - 1)
        print(
            f"{name}: {seconds:.2f} s ({seconds / runs['wslab'][0]:.1f} times); the leading 100 "
            f"values are within {error[:100].max():.1e}, and all within {error.max():.1e}; "
            f"it keeps {(found**2).sum() / (exact**2).sum():.1%} of the exact sum of squares"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
