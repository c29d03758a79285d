"""Time a new setting on the nouns: counted, weighted, clustered and scored.

python benchmarks/setting.py CORPUS
"""

import sys
from functools import partial

from timing import timed

import wslab as ws
from wslab._base.cache import in_memory
from wslab.metrics import METRICS

WINDOWS = (1, 2, 5, 10)


def afresh(corpus: ws.Corpus, **setting: object) -> None:
    in_memory.clear("counts")
    ws.Recipe().vary(**setting).score(corpus, "nouns")


def main(source: str) -> None:
    corpus = ws.load_corpus(source)
    print(corpus)
    for metric in METRICS:
        afresh(corpus, window=3, metric=metric)  # compiles or loads the kernels
        jobs = {window: partial(afresh, corpus, window=window, metric=metric) for window in WINDOWS}
        times = {w: sorted(timed(job)[0] for _ in range(5))[2] for w, job in jobs.items()}
        print(f"{metric:14}", *(f"±{w}: {1000 * t:4.0f} ms" for w, t in times.items()), sep="  ")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "english")
