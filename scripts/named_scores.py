"""Score the named recipes on `english`, and compare with tests/released/scores.csv.

    python scripts/named_scores.py [NAME ...] [--write]

With an empty cache this parses, fits and trains for a quarter of an hour or more.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd

import wslab as ws
from wslab.methods.named import RECIPES

PINNED = Path(__file__).resolve().parents[1] / "tests" / "released" / "scores.csv"
NAMES = [name for name in RECIPES if name != "best-parsed"]  # that one needs a full parse
# Besides the nouns: the task that a recipe was made for, and every kind of task once.
MORE_TASKS = {
    "default": [
        *("verbs", "concreteness", "synonyms", "distance", "semantic-categories", "wordsim353"),
        *("association-discrimination", "association-correlation", "association-prediction"),
        "properties",
    ],
    "peirsman-direct": ["association-prediction"],
    "wandmacher": ["association-discrimination"],
    "versley-verbs": ["verbs"],
    "word2vec": ["wordsim353"],
    "best": ["verbs", "simlex999"],
    "best-2": ["verbs", "simlex999"],
    "best-association": ["association-prediction"],
}


def scores(corpus: ws.Corpus, name: str) -> pd.DataFrame:
    rows = [
        (name, task, measure, round(value, 6))
        for task in ["nouns", *MORE_TASKS.get(name, [])]
        for measure, value in ws.load_recipe(name).score(corpus, task).summary.items()
    ]
    return pd.DataFrame(rows, columns=["recipe", "task", "measure", "value"])


def changed(now: pd.DataFrame) -> pd.DataFrame:
    """The scores that are not as pinned."""
    both = now.merge(pd.read_csv(PINNED), "left", ["recipe", "task", "measure"])
    both = both.rename(columns={"value_x": "now", "value_y": "pinned"})
    # word2vec's training adds up floats in an order that depends on the processor.
    tolerance = both["recipe"].str.startswith("word2vec").map({True: 5e-4, False: 2e-6})
    return both[~((both["now"] - both["pinned"]).abs() < tolerance)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=NAMES)
    parser.add_argument("--write", action="store_true", help="pin all of today's scores")
    arguments, corpus = parser.parse_args(), ws.load_corpus("english")
    names = NAMES if arguments.write else arguments.names
    now = pd.concat(scores(corpus, name) for name in names)
    if arguments.write:
        now.to_csv(PINNED, index=False, lineterminator="\n")
    moved = changed(now)
    print(f"{len(now) - len(moved)} of {len(now)} scores of {len(names)} recipes are as pinned.")
    if len(moved):
        print(moved.to_string(index=False))
    return int(len(moved) > 0)


if __name__ == "__main__":
    sys.exit(main())
