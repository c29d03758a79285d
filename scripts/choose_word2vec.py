"""Search for word2vec's settings, on the development sets of `best-2`.

    python scripts/choose_word2vec.py CORPUS

One setting is changed at a time, and kept if it gains. Each try reads the whole corpus, since on a
part whatever trains longest wins. Every try goes to data/recorded/word2vec-search.csv.
"""

import argparse
from pathlib import Path

import pandas as pd
from recording.halves import Development

import wslab as ws

FILE = Path(__file__).resolve().parents[1] / "data" / "recorded" / "word2vec-search.csv"
CHANGES = [{"window": 2}, {"window": 10}, {"sample": 1e-4}]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    corpus, development = ws.load_corpus(parser.parse_args().corpus), Development()
    found: dict[ws.Model, dict[str, float]] = {}
    chosen = ws.load_recipe("word2vec")
    for change in [{}, *CHANGES]:
        tried = chosen.vary(**change)
        found[tried] = development.score(development.cosines(tried, corpus))
        chosen = max(found, key=lambda model: found[model]["mean"])
        table = pd.DataFrame({"recipe": repr(model), **scores} for model, scores in found.items())
        table.round(4).to_csv(FILE, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
