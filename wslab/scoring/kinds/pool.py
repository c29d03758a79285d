"""A pool: many clustering tasks of the workshop's shape, drawn from one large table of classes."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
import pandas as pd

from wslab import cluster_quality as quality
from wslab._base.arrays import Floats, Numbers
from wslab._base.errors import WslabError, whole_number
from wslab.clustering.cluster import assign, between, choose_method
from wslab.scoring.kinds.clustering import InClasses, clustered, well_placed
from wslab.scoring.kinds.kind import Columns, Draws, Options, Outcome, Scorable
from wslab.scoring.kinds.pictures import Bars, Picture
from wslab.spaces.space import Space

DRAWS = 120
WORDS = 45  # in a drawn task, at most
SHUFFLES = 5
CLASSES = 6  # in a task that is scored at a coarser level


class Pool(InClasses):
    """A drawn task has `ways` classes. Draws depend on the table and the seed, not on the model.

    If a column such as `class_3` has `ways` groups, the task has six classes, evenly from the
    groups, and is scored by group.
    """

    columns = ("word", "class", "pool")
    may_be_empty = r"class_\w+"
    varies_over = ("classes",)  # drawn tasks share words, so they are no independent items

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        if table["class"].nunique() < 3:
            raise WslabError("A pool needs three classes or more; add some, or drop its column.")
        return super().checked(table)

    def levels(self, table: pd.DataFrame) -> dict[int, str]:
        classes = table["class"].nunique()
        drawn = [ways for ways in (6, 9, 5) if ways < classes] or [classes - 1]
        coarse = super().levels(table).items()
        return dict.fromkeys(drawn, "class") | {k: name for k, name in coarse if name != "class"}

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        ways = whole_number(options.ways, "ways", 2)
        level = self.levels(table).get(ways, "class")
        table = table[table[level] != ""].reset_index(drop=True)
        classes, gold = (pd.factorize(table[name])[0] for name in ("class", level))
        covered = np.array([word in model for word in table["word"]])
        cluster = _clusterer(model, list(table["word"][covered]), ways, options)
        places = np.cumsum(covered) - 1  # among the covered words
        sums = np.zeros((3, len(table)))  # each word's weight, and its parts of the two scores
        scores, guesses, members, random = [], [], [], np.random.default_rng(0)
        for rows in draws(classes, gold if level != "class" else None, ways, options.seed):
            rows = rows[covered[rows]] if options.missing == "skip" else rows
            if not len(rows):
                continue
            labels, key = np.full(len(rows), -1), np.unique(gold[rows], return_inverse=True)[1]
            known = places[rows[covered[rows]]]
            labels[covered[rows]] = cluster(known) if len(known) > ways else range(len(known))
            parts = by_word(labels, key)
            sums[:, rows] += np.vstack([np.ones(len(rows)), parts]) / len(rows)
            scores.append(parts.mean(axis=1))
            members.append(np.bincount(classes[rows], minlength=classes.max() + 1) > 0)
            guesses += [quality.scores(labels, random.permutation(key)) for _ in range(SHUFFLES)]
        purity, entropy = sums[1:] / np.where(sums[0] > 0, sums[0], np.nan)
        items = table.assign(weight=sums[0], purity=purity, entropy=entropy, covered=covered)
        items.attrs["chance"] = pd.DataFrame(guesses).mean().to_dict()
        drawn = Draws(pd.DataFrame(scores, columns=["purity", "entropy"]), np.array(members))
        return Outcome(items, draws=drawn)

    def measures(self, items: Columns) -> dict[str, float]:
        """The means over the drawn tasks, from each word's part in them."""
        weights, total = items["weight"], items["weight"].sum() or np.nan
        return {m: float(np.nansum(weights * items[m]) / total) for m in ("purity", "entropy")}

    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        method = f"the mean over {SHUFFLES} shuffles of each task's classes, with its clusters"
        return items.attrs["chance"], method

    def picture(self, outcome: Outcome, view: str | None) -> Picture:
        by_class = self.overview(outcome.items).set_index("class")["purity"]
        ends = by_class if len(by_class) <= 16 else pd.concat([by_class[:8], by_class[-8:]])
        return Bars(ends.rename("share of words well placed"), "The easiest and hardest classes")

    def facts(self, items: pd.DataFrame, options: Options) -> dict[str, str]:
        tasks = f"{DRAWS} tasks from {items['class'].nunique()} classes"
        return {"clustering": f"{tasks}, {super().facts(items, options)['clustering']}"}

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
        raise WslabError(f"{each} classes cannot be drawn from {len(classes)}; lower ways.")
    while True:
        deck = random.permutation(classes)
        yield from deck[: len(deck) // each * each].reshape(-1, each)


def _clusterer(
    model: Scorable, words: list[str], ways: int, options: Options
) -> Callable[[Numbers], Numbers]:
    """A function that clusters some of the words, given by their places."""
    method = choose_method(options.method, options.metric)
    if isinstance(model, Space) and words and not (options.prune or options.idf):
        distances = between(model, words, options.metric)  # the same in every task
        return lambda some: assign(distances[np.ix_(some, some)], ways, method, options.seed)

    def cluster(some: Numbers) -> Numbers:
        labels = clustered(model, [words[place] for place in some], options).labels
        return labels.to_numpy(int, na_value=-1)

    return cluster


def by_word(clusters: Numbers, classes: Numbers) -> Floats:
    """Each word's part in purity and in entropy: two rows, whose means are those scores."""
    together = clusters == clusters[:, None]
    share = (together & (classes == classes[:, None])).sum(axis=1) / together.sum(axis=1)
    surprise = np.where(clusters >= 0, -np.log(share) / np.log(classes.max(initial=1) + 1), 1)
    return np.vstack([well_placed(clusters, classes), surprise])
