"""Time the SVD beside SciPy's PROPACK, hold both to ARPACK's values, and cluster with four seeds.

python benchmarks/svd.py [CORPUS [WINDOW]]
"""

import sys

import numpy as np
from scipy.sparse.linalg import svds
from timing import timed

import wslab as ws
from wslab.spaces.reduction import svd

DIMS = 300


def main(source: str = "english", window: str = "2") -> None:
    corpus, recipe = ws.load_corpus(source), ws.Recipe().vary(window=int(window))
    space = recipe.build(corpus, corpus.vocabulary.index[:10_000])
    single = space.matrix.astype(np.float32)  # which is the quicker for PROPACK
    print(f"{corpus}, {space}, {single.nnz:,} cells")

    def propack(matrix: object) -> np.ndarray:
        return np.sort(svds(matrix, DIMS, tol=0.03, solver="propack", rng=0)[1])[::-1]

    jobs = {
        "wslab": (lambda: svd(single, DIMS).singular_values, 3),
        "PROPACK, single precision": (lambda: propack(single), 1),
        "PROPACK, double precision": (lambda: propack(space.matrix), 1),
    }
    runs = {name: timed(*job) for name, job in jobs.items()}
    exact = np.sort(svds(space.matrix, DIMS, return_singular_vectors=False, rng=0))[::-1]
    for name, (seconds, found) in runs.items():
        print(
            f"{name}: {seconds:.2f} s ({seconds / runs['wslab'][0]:.1f} times); "
            f"all values are within {np.abs(found / exact - 1).max():.1e}"
        )
    seeded = [recipe.vary(reduction=ws.Reduction("svd", DIMS, seed=seed)) for seed in range(4)]
    for task in ("nouns", "verbs"):
        results = [each.score(corpus, task) for each in seeded]
        clusterings = {tuple(result.items["cluster"].factorize()[0]) for result in results}
        purities = ", ".join(f"{result.summary['purity']:.3f}" for result in results)
        print(f"{task}, four seeds: {purities}; {len(clusterings)} distinct clustering(s)")


if __name__ == "__main__":
    main(*sys.argv[1:])
