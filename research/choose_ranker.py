"""Search for the recipe `best-association`, on the training parts only.

    python research/choose_ranker.py CORPUS

Every try goes to data/recorded/ranker.csv. A ranker has some twenty weights and over a thousand
pairs, so it is scored on the pairs that it was fitted to.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import wslab as ws
from wslab.methods.models.ranker import ASSOCIATION
from wslab.methods.named import FIRST_ORDER, SECOND_ORDER

FILE = Path(__file__).resolve().parents[1] / "data" / "recorded" / "ranker.csv"
POWERS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0)


def tries() -> Iterator[tuple[str, ws.Ranker]]:
    first, second = list(FIRST_ORDER.values()), list(SECOND_ORDER.values())
    yield "both orders, lemmas", ws.Ranker(first + second, unit="lemma")
    yield "both orders, word forms", ws.Ranker(first + second, unit="word")
    yield "first order, lemmas", ws.Ranker(first, unit="lemma")
    yield "second order, lemmas", ws.Ranker(second, unit="lemma")


def scores(corpus: ws.Corpus, ranker: ws.Ranker) -> dict[str, object]:
    types, strengths, firsts = (ws.load_task(name).training() for name in ASSOCIATION)
    pairs = ranker.vary(power=1).score(corpus, strengths).items.query("covered")
    pearson = {p: np.corrcoef(pairs["similarity"] ** p, pairs["strength"])[0, 1] for p in POWERS}
    ranker = ranker.vary(power=max(POWERS, key=pearson.__getitem__))
    sorting = ranker.score(corpus, types).summary
    return {
        "accuracy": sorting["accuracy"],
        "first_or_rest": sorting["first_or_rest"],
        "pearson": pearson[ranker.power],
        "mean_rank": ranker.score(corpus, firsts).summary["mean_rank"],
        "recipe": repr(ranker),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--to", type=Path, default=FILE)
    arguments = parser.parse_args()
    corpus, rows = ws.load_corpus(arguments.corpus), []
    for idea, ranker in tries():
        rows.append({"idea": idea, **scores(corpus, ranker.fit(corpus))})
        print(rows[-1], flush=True)
        pd.DataFrame(rows).round(4).to_csv(arguments.to, index=False)


if __name__ == "__main__":
    main()
