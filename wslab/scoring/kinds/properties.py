"""Property generation: how many of a concept's features are among a model's best guesses."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from wslab._base.errors import WslabError
from wslab._base.spelling import as_words, normal
from wslab.scoring.kinds.kind import Columns, Kind, Options, Outcome, Scorable, mean

CUTS = (10, 20, 30)
UNRANKED = str | Set | Mapping | pd.DataFrame


class RankedLists(dict[str, list[str]]):
    """Each word's properties, best first, from any source. Case, tags and repeats are dropped."""

    def __init__(self, lists: Mapping[str, Iterable[str]]) -> None:
        for word, listed in zip(as_words(lists), lists.values(), strict=True):
            if isinstance(listed, UNRANKED) or not isinstance(listed, Iterable):
                raise WslabError(
                    f"The properties of {word!r} are not ranked; give a list of words, best first."
                )
            self[_bare(word)] = list(dict.fromkeys(map(_bare, as_words(listed))))
        self.rows = list(self)

    def distances(self, words: Any, candidates: Any, metric: Any = None) -> Any:
        raise WslabError("Ranked lists have no distances; score them on the task 'properties'.")

    def __contains__(self, word: object) -> bool:
        return bool(self.ranked(str(word)))

    def ranked(self, word: str) -> list[str]:
        return self.get(_bare(word), [])


class Properties(Kind):
    """A row of the table is a feature, and `answers` lists the words that name it, between bars.

    An item is a concept. A space's guesses are the concept's nearest neighbours. `precision_n`
    is the number of features that the first n guesses name, divided by n.
    """

    measure = f"precision_{CUTS[0]}"
    columns = ("word", "property")
    word_columns = "word"
    may_be_empty = "answers"
    worst = "a missing concept has precision 0"
    among = 10_000

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.drop_duplicates(["word", "property"])

    def scorable(self, model: Any) -> Any:
        is_dict = isinstance(model, Mapping) and not hasattr(model, "distances")
        return RankedLists(model) if is_dict else model

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        gold: dict[str, dict[str, set[str]]] = {}
        for row in table.to_dict("records"):
            answers = (row.get("answers") or row["property"]).split("|")
            gold.setdefault(row["word"], {})[row["property"]] = set(map(_bare, answers))
        lists, pool = _guesses(model, list(gold), options)
        items = []
        for (word, features), guesses in zip(gold.items(), lists, strict=True):
            matches = {n: credited(guesses[:n], features) for n in CUTS}
            items.append(
                {"word": word}
                | {f"precision_{n}": len(matches[n]) / n for n in CUTS}
                | {"found": ", ".join(matches[CUTS[-1]]), "guesses": ", ".join(guesses[: CUTS[-1]])}
                | {f"chance_{n}": _by_chance(len(guesses[:n]), features, pool) / n for n in CUTS}
                | {"covered": bool(guesses)}
            )
        return Outcome(pd.DataFrame(items))

    def measures(self, items: Columns) -> dict[str, float]:
        return {f"precision_{n}": mean(items[f"precision_{n}"]) for n in CUTS}

    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        scores = {f"precision_{n}": float(items[f"chance_{n}"].mean()) for n in CUTS}
        return scores, "the features expected among as many random candidates, or listed words"


def credited(guesses: Sequence[str], features: Mapping[str, set[str]]) -> list[str]:
    """The most features that the guesses can name, each guess naming one."""
    if not guesses:
        return []
    fits = sparse.csr_array([[guess in names for guess in guesses] for names in features.values()])
    matches = sparse.csgraph.maximum_bipartite_matching(fits, perm_type="column")
    return [feature for feature, guess in zip(features, matches, strict=True) if guess >= 0]


def _guesses(
    model: Scorable, words: list[str], options: Options
) -> tuple[list[list[str]], set[str]]:
    """Each word's guesses, and the words that they were chosen from."""
    if isinstance(model, RankedLists):
        lists = [model.ranked(word) for word in words]
        return lists, {guess for guesses in lists for guess in guesses}
    # Twice as many as needed, since `fly/NOUN` and `fly/VERB` are one guess.
    nearest = options.candidates.nearest(words, 2 * CUTS[-1], options.metric)
    lists = []
    for word, row, distances in zip(words, nearest.words, nearest.distances, strict=True):
        guesses = dict.fromkeys(map(_bare, row[np.isfinite(distances)]))
        lists.append([guess for guess in guesses if guess != _bare(word)])
    return lists, set(map(_bare, options.candidates.words))


def _by_chance(draws: int, features: Mapping[str, set[str]], pool: set[str]) -> float:
    """How many features have an answer among so many words drawn from the pool."""
    undrawn = len(pool) - np.arange(draws)
    wrong = np.maximum(undrawn - np.array([[len(names & pool)] for names in features.values()]), 0)
    return float((1 - (wrong / undrawn).prod(axis=1)).sum())


def _bare(label: str) -> str:
    """`Fly/VERB` as `fly`."""
    word, _, tag = label.rpartition("/")
    return normal((word if word and tag.isupper() else label).strip().lower())
