"""The last round of the search for `best-2`: add one part to a join at a time, or leave one out.

    python research/refine_best_2.py CORPUS
    python research/refine_best_2.py CORPUS --parsed

The first writes data/recorded/development-3.csv. The second parses the corpus, tries dependencies
and patterns on top of `best-2`, and writes development-parsed.csv.
"""

import argparse
from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd
from choose_best_2 import CONTEXTS, FILE, LEMMAS, LINKS
from recording.halves import Development

import wslab as ws

Shares = dict[ws.Model, float]
LEAST_GAIN = 0.002

START: Shares = {
    LINKS.vary(weighting="shifted-ppmi"): 0.3,
    LINKS.vary(rank=495, power=0.25, skip=5): 0.15,
    CONTEXTS["±2 content words"].vary(rank=500, power=0): 0.15,
    CONTEXTS["±4 triangular, sides apart"].vary(rank=495, power=0.25, skip=5): 0.1,
}
COORDINATION = LEMMAS.vary(context=ws.Coordination(), dims=100_000)
UNPARSED = {
    "rare links": [LINKS.vary(weighting="shifted-ppmi", dims=1_000_000)],
    "coordination": [COORDINATION, COORDINATION.vary(weighting="shifted-ppmi")],
}
DEPENDENCIES = LEMMAS.vary(context=ws.Dependencies(), dims=100_000)
PARSED = {
    "dependencies": [
        DEPENDENCIES.vary(weighting="shifted-ppmi", dims=1_000_000),
        DEPENDENCIES.vary(rank=495, power=0.25, skip=5),
    ],
    "verbs' arguments": [DEPENDENCIES.vary(relations=["nsubj", "obj", "dative", "prep", "prt"])],
    "Katrenko's patterns": [LEMMAS.vary(context=ws.Patterns("katrenko", cap=None))],
    "Versley's patterns": [
        LEMMAS.vary(context=ws.Patterns(f"versley-{task}", cap=None)) for task in ("nouns", "verbs")
    ],
}


def search(corpus: ws.Corpus, is_parsed: bool) -> Iterator[dict[str, object]]:
    development = Development()
    cosines = cache(lambda part: development.cosines(part, corpus))

    def row(idea: str, shares: Shares) -> dict:
        mixed = sum(share * cosines(part) for part, share in shares.items()) / sum(shares.values())
        weights = np.sqrt(list(shares.values())).round(2).tolist()
        recipe = ws.Joined(*shares, p=2, weights=weights, method="direct")
        return {"idea": idea, "recipe": repr(recipe), **development.score(mixed)}

    def added(shares: Shares, parts: list[ws.Recipe]) -> list[Shares]:
        return [shares | {part: share} for part in parts for share in (0.15, 0.3)]

    if is_parsed:
        frozen = ws.load_recipe("best-2")
        shares = dict(zip(frozen.recipes, np.square(frozen.weights), strict=True))
        yield row("best-2", shares)
        for idea, parts in PARSED.items():
            yield from (row(idea, option) for option in added(shares, parts))
        return

    shares = START
    yield (reached := row("start", shares))
    for idea in [*UNPARSED, "a part left out"]:
        fewer = [{r: s for r, s in shares.items() if r != part} for part in shares]
        options = added(shares, UNPARSED[idea]) if idea in UNPARSED else fewer
        yield from (tried := [row(idea, option) for option in options])
        top = int(np.argmax([each["mean"] for each in tried]))
        if tried[top]["mean"] > reached["mean"] + LEAST_GAIN * (idea in UNPARSED):
            shares, reached = options[top], tried[top]
    yield reached | {"idea": "chosen"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--parsed", action="store_true")
    arguments = parser.parse_args()
    corpus, rows = ws.load_corpus(arguments.corpus), []
    if arguments.parsed:
        corpus.annotate()
    file = FILE.with_stem("development-parsed" if arguments.parsed else "development-3")
    for row in search(corpus, arguments.parsed):
        rows.append(row)
        pd.DataFrame(rows).round(4).to_csv(file, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
