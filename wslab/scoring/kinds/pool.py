"""A pool: many clustering tasks of the workshop's shape, drawn from one large table of classes."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wslab import cluster_quality as quality
from wslab._base.arrays import Numbers
from wslab._base.errors import WslabError, whole_number
from wslab.clustering.cluster import assign, between, choose_method, cluster_words
from wslab.scoring.kinds.clustering import Clustering
from wslab.scoring.kinds.kind import Columns, Draws, Kind, Options, Outcome, Scorable
from wslab.scoring.kinds.pictures import Bars, Picture
from wslab.spaces.space import Space

DRAWS = 120
WORDS = 45  # in a drawn task, at most
SHUFFLES = 5
CLASSES = 6  # in a task that is scored at a coarser level


class Pool(Kind):
    """A drawn task has `ways` classes. Draws depend on the table and the seed, not on the model.

    If a column such as `class_3` has `ways` groups, the task has six classes, evenly from the
    groups, and is scored by group.
    """

    name = "pool"
    measure = "purity"
    columns = ("word", "class", "pool")
    word_columns = "word"
    may_be_empty = r"class_\w+"
    worst = Clustering.worst
    own_options = ("ways",)
    varies_over = ("classes",)  # drawn tasks share words, so they are no independent items

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        table = Clustering().checked(table)
        if table["class"].nunique() < 3:
            raise WslabError("A pool needs three classes or more; add some, or drop its column.")
        return table

    def levels(self, table: pd.DataFrame) -> dict[int, str]:
        classes = table["class"].nunique()
        drawn = [ways for ways in (6, 9, 5) if ways < classes] or [classes - 1]
        coarse = Clustering().levels(table).items()
        return dict.fromkeys(drawn, "class") | {k: name for k, name in coarse if name != "class"}

    def ways_to_offer(self, table: pd.DataFrame, levels: Sequence[int]) -> list[int]:
        return list(levels)

    def with_defaults(self, options: Options, levels: Sequence[int]) -> Options:
        ways = levels[0] if options.ways is None else whole_number(options.ways, "ways", 2)
        return options._replace(ways=ways)

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> pd.DataFrame:
        return self.run(model, table, options).items

    def run(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        ways = options.ways or 0
        level = self.levels(table).get(ways, "class")
        table = table[table[level] != ""].reset_index(drop=True)
        classes, gold = (pd.factorize(table[name])[0] for name in ("class", level))
        clusterer = _Clusterer(model, table["word"].to_numpy(), options)
        sums = np.zeros((3, len(table)))  # each word's weight, and its parts of the two scores
        scores, guesses, members, random = [], [], [], np.random.default_rng(0)
        for rows in draws(classes, gold if level != "class" else None, ways, options.seed):
            rows = rows[clusterer.covered[rows]] if options.missing == "skip" else rows
            if not len(rows):
                continue
            labels, key = clusterer(rows), np.unique(gold[rows], return_inverse=True)[1]
            parts = quality.by_word(labels, key)
            sums[:, rows] += np.vstack([np.ones(len(rows)), parts]) / len(rows)
            scores.append(parts.mean(axis=1))
            members.append(np.bincount(classes[rows], minlength=classes.max() + 1) > 0)
            guesses += [quality.scores(labels, random.permutation(key)) for _ in range(SHUFFLES)]
        with np.errstate(invalid="ignore"):
            purity, entropy = sums[1:] / sums[0]
        items = table.assign(
            weight=sums[0], purity=purity, entropy=entropy, covered=clusterer.covered
        )
        items.attrs["chance"] = pd.DataFrame(guesses).mean().to_dict()
        drawn = Draws(pd.DataFrame(scores, columns=["purity", "entropy"]), np.array(members))
        return Outcome(model, table, options, items, None, drawn)

    def measures(self, items: Columns) -> dict[str, float]:
        """The means over the drawn tasks, from each word's part in them."""
        weights, total = items["weight"], items["weight"].sum() or np.nan
        return {m: float(np.nansum(weights * items[m]) / total) for m in ("purity", "entropy")}

    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        method = f"the mean over {SHUFFLES} shuffles of each task's classes, with its clusters"
        return items.attrs["chance"], method

    def table_of(self, items: pd.DataFrame) -> pd.DataFrame:
        return items.drop(columns=["weight", "purity", "entropy", "covered"])

    def picture(self, outcome: Outcome, view: str | None) -> Picture:
        by_class = self.overview(outcome.items).set_index("class")["purity"]
        ends = by_class if len(by_class) <= 16 else pd.concat([by_class[:8], by_class[-8:]])
        return Bars(ends.rename("share of words well placed"), "The easiest and hardest classes")

    def facts(self, outcome: Outcome) -> dict[str, str]:
        options, classes = outcome.options, outcome.items["class"].nunique()
        method = choose_method(options.method, options.metric)
        tasks = f"{DRAWS} tasks from {classes} classes"
        return {"clustering": f"{tasks}, {options.ways} ways by {method}"}

    def overview(self, items: pd.DataFrame) -> pd.DataFrame:
        table = items.groupby("class").agg(words=("word", "size"), purity=("purity", "mean"))
        return table.sort_values("purity", ascending=False).reset_index()


def draws(classes: Numbers, groups: Numbers | None, ways: int, seed: int) -> Iterator[Numbers]:
    """The rows of each task. Within a group, every class is drawn about equally often."""
    random = np.random.default_rng(seed)
    strata = [classes] if groups is None else [classes[groups == g] for g in range(ways)]
    each = ways if groups is None else max(1, CLASSES // ways)
    decks = [_dealt(np.unique(stratum), each, random) for stratum in strata]
    words = max(2, WORDS // (each * len(decks)))
    for hands in islice(zip(*decks, strict=False), DRAWS):
        chosen = [np.flatnonzero(classes == number) for number in np.concatenate(hands)]
        yield random.permutation(np.concatenate([random.permutation(c)[:words] for c in chosen]))


def _dealt(classes: Numbers, each: int, random: np.random.Generator) -> Iterator[Numbers]:
    if len(classes) < each:
        raise WslabError(
            f"{each} classes cannot be drawn from {len(classes)}; add classes, or lower ways."
        )
    while True:
        deck = random.permutation(classes)
        yield from deck[: len(deck) // each * each].reshape(-1, each)


class _Clusterer:
    """Clusters any of the pool's rows. A missing word gets -1."""

    def __init__(self, model: Scorable, words: NDArray[np.object_], options: Options) -> None:
        self.model, self.words, self.options = model, words, options
        self.covered = np.array([word in model for word in words])
        self.method = choose_method(options.method, options.metric)
        # A space's distances do not depend on the task, and so are measured once.
        self.distances = None
        if isinstance(model, Space) and self.covered.any() and not (options.prune or options.idf):
            self.distances = between(model, list(words[self.covered]), options.metric)
        self.places = np.cumsum(self.covered) - 1

    def __call__(self, rows: Numbers) -> Numbers:
        options, known = self.options, self.covered[rows]
        ways, labels = options.ways or 0, np.full(len(rows), -1)
        if known.sum() <= ways:
            labels[known] = np.arange(known.sum())
        elif self.distances is not None:
            places = self.places[rows[known]]
            block = self.distances[np.ix_(places, places)]
            labels[known] = assign(block, ways, self.method, options.seed)
        else:
            labels[known] = cluster_words(
                self.model, list(self.words[rows[known]]), ways, self.method, options.metric,
                options.seed, options.prune, options.idf,
            ).labels.to_numpy(int, na_value=-1)  # fmt: skip
        return labels
