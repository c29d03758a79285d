"""Search for word2vec's settings, on the development sets of `best-2`.

    python research/choose_word2vec.py CORPUS

Each try trains on the whole corpus, since on a part whatever trains longest wins. That makes the
tries few. Every one goes to data/recorded/word2vec-search.csv.
"""

import argparse
from itertools import product
from pathlib import Path

import pandas as pd
from recording.halves import Development

import wslab as ws

FILE = Path(__file__).resolve().parents[1] / "data" / "recorded" / "word2vec-search.csv"
TRAININGS = [
    {},
    {"window": 2, "sample": 1e-4},
    {"window": 1, "sample": 1e-4},
    {"window": 2, "sample": 1e-4, "epochs": 10},
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    corpus, development, rows = ws.load_corpus(parser.parse_args().corpus), Development(), []
    for settings, centre in product(TRAININGS, (False, True)):
        model = ws.load_recipe("word2vec").vary(**settings, centre=centre)
        scores = development.score(development.cosines(model, corpus))
        rows.append({"recipe": repr(model), **scores})
        pd.DataFrame(rows).round(4).to_csv(FILE, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
