"""Search for a recipe, on the development halves alone: see research/README.md.

    python research/search.py PLAN CORPUS TRIES.csv [--tries N]

A search starts from a join of spaces, scores some changes to it, keeps the best change if it
gains enough, and goes on. A plan names the start and the changes. Every try is a row of the table.
"""

import argparse
from collections.abc import Iterator
from functools import cache
from itertools import islice, product
from pathlib import Path

import numpy as np
import pandas as pd
from candidates import PARSED, START, TRAININGS, UNPARSED, singles
from recording.halves import Development, Halves, halves, pairs
from scipy.optimize import minimize

import wslab as ws
from wslab._base.arrays import Floats

Join = dict[ws.Model, float]  # each part's share of the cosine
Rows = Iterator[dict[str, object]]
LEAST_GAIN = 0.002


class Search:
    """The best join so far, and its score."""

    def __init__(self, corpus: ws.Corpus, development: Halves | None = None) -> None:
        self.corpus, self.development = corpus, development or Development()
        self.cosines = cache(lambda part: self.development.cosines(part, corpus))
        self.join: Join = {}
        self.reached = -np.inf

    def mixed(self, join: Join) -> Floats:
        return sum(share * self.cosines(part) for part, share in join.items()) / sum(join.values())

    def row(self, idea: str, join: Join) -> dict:
        """One try, with its recipe as code."""
        model, *others = join
        if others:
            weights = np.sqrt(list(join.values())).round(2).tolist()
            model = ws.Joined(*join, p=2, weights=weights, method="direct")
        return {"idea": idea, "recipe": repr(model), **self.development.score(self.mixed(join))}

    def step(self, idea: str, options: list[Join]) -> Rows:
        """Try each, and keep the best. It must gain `LEAST_GAIN`, unless it has fewer parts."""
        means = []
        for option in options:
            row = self.row(idea, option)
            means.append(row["mean"])
            yield row
        winner = options[np.argmax(means)]
        if max(means) > self.reached + (0 if len(winner) < len(self.join) else LEAST_GAIN):
            self.join, self.reached = winner, max(means)

    def changed(self, parts: list[ws.Model], shares: list[float]) -> list[Join]:
        """The join with each of the parts at each of the shares. A share of 0 leaves it out."""
        options = (self.join | {part: share} for part, share in product(parts, shares))
        return [{part: share for part, share in option.items() if share} for option in options]


def fitted_join(search: Search, parts: list[ws.Model]) -> Join:
    """The shares of the cosine that correlate best with the four answer keys."""
    development, cosines, sets = search.development, list(map(search.cosines, parts)), []
    for pool in development.pools.values():
        upper, classes = np.triu_indices(len(pool), 1), pool["class"].to_numpy(object)
        blocks = [development.block(each, pool["word"], pool["word"])[upper] for each in cosines]
        sets.append([*blocks, (classes[:, None] == classes)[upper]])
    sets.append([*map(development.rated, cosines), pairs()["men"]["score"]])
    is_answer = np.eye(len(pairs()["synonyms"])).ravel()
    sets.append([*(development.offered(each).ravel() for each in cosines), is_answer])
    covariances = [np.cov(np.array(each, float)) for each in sets]

    def loss(shares: Floats) -> float:
        return -sum(
            shares @ c[:-1, -1] / np.sqrt(shares @ c[:-1, :-1] @ shares * c[-1, -1])
            for c in covariances
        )

    shares = minimize(loss, np.ones(len(parts)), bounds=[(1e-9, None)] * len(parts)).x
    return dict(zip(parts, shares / shares.sum(), strict=True))


def neighbour_rank(cosines: Floats) -> Floats:
    """1 less the log rank among the development words, scaled, and averaged both ways."""
    ranks = 1 + (-cosines).argsort(axis=1).argsort(axis=1)
    return 1 - (np.log(ranks) + np.log(ranks.T)) / (2 * np.log(len(ranks)))


def greedy(search: Search) -> Rows:
    """Take the best single space, and add up to three more, one at a time."""
    spaces = [recipe for _, _, recipe in singles()]
    yield from search.step("alone", search.changed(spaces, [1]))
    for size in (2, 3, 4):
        unused = [recipe for recipe in spaces if recipe not in search.join]
        yield from search.step(f"{size} joined", search.changed(unused, [0.5, 1, 2]))
        if len(search.join) < size:
            break
    yield search.row("chosen", search.join)


def fitted(search: Search) -> Rows:
    """Score single spaces, fit the weights of a join of six, and then change one at a time."""
    yield search.row("best", {ws.load_recipe("best"): 1})
    development, means = search.development, {}
    for idea, context, recipe in singles():
        row = search.row(idea, {recipe: 1}) | {"context": context}
        means[recipe] = row["mean"]
        # Whether some classes predict others can be seen without leaving the development half.
        for name, pool in development.pools.items():
            for quarter, table in zip("ab", halves(pool), strict=True):
                row[f"{name}_{quarter}"] = development.purity(search.cosines(recipe), table, 5)
        yield row
    join = fitted_join(search, list(means))
    while len(join) > 6:  # drop the parts with the least share, and fit again
        kept = sorted(join, key=join.get, reverse=True)[: max(6, len(join) * 2 // 3)]
        join = fitted_join(search, kept)
    yield from search.step("fitted weights", [join])
    # The fit is of correlations, so the weights get one round against the score itself.
    for part in sorted(means, key=means.get, reverse=True)[:6] + list(join):
        share = search.join.get(part)
        options = search.changed([part], [0, share / 2, share * 2] if share else [0.15])
        yield from search.step("a weight changed", [option for option in options if option])
    yield search.row("chosen", search.join)
    yield {"idea": "neighbour rank", **development.score(neighbour_rank(search.mixed(search.join)))}


def refined(search: Search) -> Rows:
    """Add rare links and coordination to a join, and then try leaving each part out."""
    yield from search.step("start", [START])
    for idea, parts in UNPARSED.items():
        yield from search.step(idea, search.changed(parts, [0.15, 0.3]))
    yield from search.step("a part left out", search.changed(list(search.join), [0]))
    yield search.row("chosen", search.join)


def parsed(search: Search) -> Rows:
    """Add dependencies and patterns to `best-2`, and then try leaving each part out."""
    frozen = ws.load_recipe("best-2")
    join = dict(zip(frozen.recipes, np.square(frozen.weights), strict=True))
    yield from search.step("best-2", [join])
    for idea, parts in PARSED.items():
        yield from search.step(idea, search.changed(parts, [0.15, 0.3, 0.6]))
    yield from search.step("a part left out", search.changed(list(search.join), [0]))
    yield search.row("chosen", search.join)


def word2vec(search: Search) -> Rows:
    """Train word2vec in four ways, and score each with and without centring."""
    models = [
        ws.load_recipe("word2vec").vary(**settings, centre=centre)
        for settings, centre in product(TRAININGS, (False, True))
    ]
    yield from search.step("training", search.changed(models, [1]))


PLANS = {plan.__name__: plan for plan in (greedy, fitted, refined, parsed, word2vec)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("plan", choices=PLANS)
    parser.add_argument("corpus")
    parser.add_argument("table", type=Path, help="a new CSV file")
    parser.add_argument("--tries", type=int, help="stop after this many")
    arguments = parser.parse_args()
    if arguments.table.exists():
        parser.error(f"{arguments.table} exists already")
    corpus, rows = ws.load_corpus(arguments.corpus), []
    if is_parsed := arguments.plan == "parsed":
        corpus.annotate()
    search = Search(corpus, Halves() if is_parsed else None)  # its goal is the clusterings alone
    for row in islice(PLANS[arguments.plan](search), arguments.tries):
        rows.append(row)
        pd.DataFrame(rows).round(4).to_csv(arguments.table, index=False, lineterminator="\n")
        print(f"{row['mean']:.3f} {row['idea']}", flush=True)


if __name__ == "__main__":
    main()
