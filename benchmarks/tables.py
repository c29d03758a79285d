"""Time `where`, `collocations` and `keywords`, beside one plain count of the corpus's tokens.

python benchmarks/tables.py CORPUS
"""

import sys
from statistics import median
from timeit import repeat

import numpy as np

import wslab as ws

corpus = ws.load_corpus(sys.argv[1])
titles = corpus.documents["title"]
odd = titles.index % 2 == 1
work = {
    "one np.bincount of all tokens": lambda: np.bincount(corpus.view.layer.words),
    "where, by a mask": lambda: corpus.where(odd),
    "where, by a title": lambda: corpus.where(title=titles.iloc[0]),
    "collocations of water": lambda: ws.collocations(corpus, "water"),
    "collocations of the": lambda: ws.collocations(corpus, "the"),
    "keywords of one new half against the other": lambda: ws.keywords(
        corpus.where(odd), corpus.where(~odd)
    ),
}
seconds = {name: median(repeat(job, number=1, repeat=5)) for name, job in work.items()}
for name, taken in seconds.items():
    print(f"{name}: {taken:.3f} s, {taken / next(iter(seconds.values())):.2f} times the first")
