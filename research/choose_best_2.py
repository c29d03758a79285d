"""Search for a successor to `best`, on the pools' development halves and on development pairs.

    python research/choose_best_2.py CORPUS

It tries single spaces, fits the weights of a join, and then tries neighbour rank on that.
Every try goes to data/recorded/development-2.csv.
"""

import argparse
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from choose_best import neighbour_rank
from recording.halves import Development, halves, pairs
from scipy.optimize import minimize

import wslab as ws
from wslab._base.arrays import Floats
from wslab._base.cache import on_disk

FILE = Path(__file__).resolve().parents[1] / "data" / "recorded" / "development-2.csv"
MOST_PARTS = 6

LEMMAS = ws.Recipe(unit="lemma", weighting="smoothed-ppmi")
CONTENT = LEMMAS.vary(stop_words="english")
LINKS = LEMMAS.vary(context=ws.Links(), dims=100_000)
SIDES = ws.Window(4, "separate", shape="triangular", boundary="sentence")
CONTEXTS = {
    "links": LINKS,
    "links of word forms": LINKS.vary(unit="word"),
    "links of tagged lemmas": LINKS.vary(unit="lemma/tag"),
    "coordination": LINKS.vary(connectives=("and", "or", "nor"), longest=1),
    "±1, sides apart": LEMMAS.vary(context=ws.Window(1, "separate"), dims=25_000),
    "±2 content words": CONTENT.vary(context=ws.Window(2, close_gaps=True), dims=30_000),
    "±4 triangular, sides apart": LEMMAS.vary(context=SIDES, dims=15_000),
    "±10 harmonic content words": CONTENT.vary(
        context=ws.Window(10, shape="harmonic"), dims=20_000
    ),
    "±25 content words": CONTENT.vary(window=25, dims=5_000),
}
# What follows a verb, in function words: a sketch of its frames.
FRAMES = [
    LEMMAS.vary(context=ws.Window(n, side, boundary="sentence"), dims=dims)
    for n, side, dims in product((1, 3), ("right", "separate"), (100, 1_000))
]


def singles() -> Iterator[tuple[str, str, ws.Recipe]]:
    for context, recipe in CONTEXTS.items():
        for weighting in ("smoothed-ppmi", "shifted-ppmi", "log-likelihood"):
            yield weighting, context, recipe.vary(weighting=weighting)
        for rank, power, skip in [(500, 0.5, 0), (500, 0, 0), (495, 0.25, 5), (150, 0.5, 0)]:
            yield "SVD", context, recipe.vary(rank=rank, power=power, skip=skip)
    for recipe in FRAMES:
        yield "frames", repr(recipe.context), recipe


def fitted_shares(development: Development, parts: list[Floats]) -> Floats:
    """The shares of the cosine that correlate best with the four answer keys."""
    sets = []
    for pool in development.pools.values():
        upper, classes = np.triu_indices(len(pool), 1), pool["class"].to_numpy(object)
        cosines = [development.block(part, pool["word"], pool["word"])[upper] for part in parts]
        sets.append([*cosines, (classes[:, None] == classes)[upper]])
    sets.append([*map(development.rated, parts), pairs()["men"]["score"]])
    is_answer = np.eye(len(pairs()["synonyms"])).ravel()
    sets.append([*(development.offered(part).ravel() for part in parts), is_answer])
    covariances = [np.cov(np.array(each, float)) for each in sets]

    def loss(shares: Floats) -> float:
        return -sum(
            shares @ c[:-1, -1] / np.sqrt(shares @ c[:-1, :-1] @ shares * c[-1, -1])
            for c in covariances
        )

    shares = minimize(loss, np.ones(len(parts)), bounds=[(1e-9, None)] * len(parts)).x
    return shares / shares.sum()


def search(corpus: ws.Corpus) -> Iterator[dict[str, object]]:
    development, cosines, means = Development(), {}, {}

    def of(recipe: ws.Model) -> Floats:
        key = f"{corpus.fingerprint} {recipe!r} {list(development.words)} {len(development.words)}"
        return on_disk("scores", key, lambda: {"c": development.cosines(recipe, corpus)})["c"]

    def mixed(shares: dict[ws.Model, float]) -> Floats:
        return sum(share * cosines[recipe] for recipe, share in shares.items()) / sum(
            shares.values()
        )

    def row(idea: str, shares: dict[ws.Model, float]) -> dict[str, object]:
        weights = np.sqrt(list(shares.values())).round(2).tolist()
        recipe = ws.Joined(*shares, p=2, weights=weights, method="direct")
        return {"idea": idea, "recipe": repr(recipe), **development.score(mixed(shares))}

    best = ws.load_recipe("best")
    yield {"idea": "best", "recipe": repr(best), **development.score(of(best))}
    for idea, context, recipe in singles():
        cosines[recipe] = of(recipe)
        found = development.score(cosines[recipe])
        means[recipe] = found["mean"]
        # Whether some classes predict others can be seen without leaving the development half.
        for name, pool in development.pools.items():
            for quarter, table in zip("ab", halves(pool), strict=True):
                found[f"{name}_{quarter}"] = development.purity(cosines[recipe], table, 5)
        yield {"idea": idea, "context": context, "recipe": repr(recipe), **found}

    kept = list(cosines)
    while True:  # drop the parts with the least say, and fit again
        shares = dict(
            zip(kept, fitted_shares(development, [cosines[r] for r in kept]), strict=True)
        )
        if len(kept) <= MOST_PARTS:
            break
        kept = sorted(kept, key=shares.get, reverse=True)[: max(MOST_PARTS, len(kept) * 2 // 3)]
    reached = row("fitted weights", shares)
    yield reached
    # The fit is of correlations, so the weights get one round against the score itself.
    for recipe in sorted(means, key=means.get, reverse=True)[:6] + kept:
        for share in (0, shares[recipe] / 2, shares[recipe] * 2) if recipe in shares else (0.15,):
            option = {r: s for r, s in (shares | {recipe: share}).items() if s}
            yield (tried := row("a weight changed", option))
            if tried["mean"] > reached["mean"] + 0.002 * (len(option) >= len(shares)):
                shares, reached = option, tried
    yield reached | {"idea": "chosen"}
    yield {"idea": "neighbour rank", **development.score(neighbour_rank(mixed(shares)))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    rows = []
    for row in search(ws.load_corpus(parser.parse_args().corpus)):
        rows.append(row)
        pd.DataFrame(rows).round(4).to_csv(FILE, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
