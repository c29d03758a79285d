"""Time the counting loop with and without its prefetch.

python benchmarks/prefetch.py CORPUS
"""

import sys
from functools import partial

import numba
from timing import timed

import wslab as ws
from wslab.counting import kernel


def main(source: str) -> None:
    corpus = ws.load_corpus(source)
    print(corpus)
    jobs = {
        "the nouns, ±2": partial(ws.count, corpus, ws.Window(2), ws.load_task("nouns").words),
        "10,000 rows, ±2": partial(ws.count, corpus, ws.Window(2), corpus.vocabulary.index[:10000]),
        "every row, ±5": partial(ws.count, corpus, ws.Window(5), min_count=5),
    }
    times = []
    for prefetch in (kernel.prefetch, numba.njit(lambda array, index: None)):
        kernel.prefetch = prefetch
        kernel.count_rows = numba.njit(kernel.count_rows.py_func, nogil=True)
        times.append([timed(job, 4)[0] for job in jobs.values()])
    for name, quick, slow in zip(jobs, *times, strict=True):
        print(f"{name:16} {quick:6.3f} s with, {slow:6.3f} s without: {slow / quick:.1f} times")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "english")
