"""Wandmacher, Ovchinnikova & Alexandrov: does LSA reflect human associations?

The paper and its toolkit fix every setting, so nothing is tuned, and training items count too.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from recording.infomap import lsa, truncated

import wslab as ws
from wslab._base.arrays import Floats
from wslab.io.nltk_data import wordnet
from wslab.replication import Estimate, Evidence
from wslab.scoring.result import Result

NARROW, WIDE = 5, 75
WEAK = 0.4  # Table 1 divides the pairs at this strength
FOLDS = 4  # each leaves as many pairs to set the thresholds as the task's training part has
# The paper names no weighting and no power. The verdicts have Infomap's, and these are the others.
OTHER_SETTINGS = {
    "singular values to the power 0.5": (None, 0.5),
    "PPMI": ("ppmi", 0),
    "PPMI, and singular values to the power 0.5": ("ppmi", 0.5),
}
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}


def part_of_speech(word: str) -> str:
    """That of four fifths of its uses in WordNet's texts. The paper leaves out ambiguous cues."""
    uses = pd.Series(0.0, ["noun", "verb", "adjective", "adverb"])
    for sense in wordnet().synsets(word):
        base = wordnet().morphy(word, sense.pos().replace("s", "a"))
        seen = sum(lemma.count() for lemma in sense.lemmas() if lemma.name() == base)
        uses[PARTS_OF_SPEECH[sense.pos()]] += 0.1 + seen
    return str(uses.idxmax()) if uses.max() > 0.8 * uses.sum() else "ambiguous"


def are_opposites(cue: str, response: str) -> bool:
    def opposites(word: str) -> set[Any]:
        lemmas = [lemma for sense in wordnet().synsets(word) for lemma in sense.lemmas()]
        return {other.synset() for lemma in lemmas for other in lemma.antonyms()}

    both_ways = (cue, response), (response, cue)
    return any(opposites(a) & set(wordnet().synsets(b)) for a, b in both_ways)


def pearson(x: Floats, y: Floats) -> float:
    return np.corrcoef(x, y)[0, 1] if len(x) > 2 and np.ptp(x) and np.ptp(y) else np.nan


def contrast(statistic: Callable[..., Any], inside: pd.Series, *columns: pd.Series) -> Estimate:
    """A statistic of the items inside a group, minus that of the rest."""

    def difference(inside: np.ndarray, *columns: Floats) -> Any:
        return statistic(*(c[inside] for c in columns)) - statistic(*(c[~inside] for c in columns))

    return Estimate.bootstrap(difference, inside, *columns)


def cross_validated(space: ws.Space, table: pd.DataFrame) -> pd.DataFrame:
    """Every pair of the discrimination task, sorted by thresholds that other pairs have set."""
    fold = table.groupby("type").cumcount() % FOLDS
    tasks = (table.assign(part=np.where(fold == i, "test", "train")) for i in range(FOLDS))
    return pd.concat([ws.score(space, t, metric=truncated).items for t in tasks], ignore_index=True)


def first_to_second(space: ws.Space, cues: pd.Series) -> Estimate:
    """The similarity of a cue's nearest neighbour over that of its second."""
    similarity = 1 - space.distances(cues, space.rows[space.filled]).to_numpy()
    second, first, _itself = np.sort(np.partition(similarity, -3)[:, -3:]).T
    return Estimate.mean(first / second, "cues")


def evidence(corpus: ws.Corpus) -> dict[Any, Callable[[], Evidence | Estimate]]:
    tables = {
        "discrimination": ws.load_task("association-discrimination").table,
        "correlation": ws.load_task("association-correlation").table.drop(columns="part"),
        "prediction": ws.load_task("association-prediction").table.drop(columns="part"),
    }
    words = [word for table in tables.values() for word in (*table["cue"], *table["response"])]
    fitted = cache(partial(lsa, corpus, words))

    def space(window: int = WIDE, weighting: str | None = None, power: float = 0) -> ws.Space:
        u = fitted(window, weighting)
        return u.copy_with(matrix=u.matrix * np.array(u.record["singular_values"]) ** power)

    @cache
    def scored(kind: str, *setting: Any) -> Result:
        # No negative cosine is among the first hundred, so the ranks need no truncation.
        options = {"ranking": "wandmacher"} if kind == "prediction" else {"metric": truncated}
        return ws.score(space(*setting), tables[kind], **options)

    def sorting(*setting: Any) -> tuple[pd.DataFrame, Estimate]:
        items = cross_validated(space(*setting), tables["discrimination"])
        guessing = items["type"].value_counts(normalize=True).max()
        return items, Estimate.mean(items["correct"] - guessing, "cross-validated pairs")

    def discrimination() -> Evidence:
        items, lead = sorting()
        return Evidence(lead, coverage=items["covered"].mean())

    def widening(kind: str, *setting: Any) -> Evidence:
        if kind != "discrimination":
            results = [scored(kind, window, *setting) for window in (WIDE, NARROW)]
            return Evidence(ws.compare(*results), results)
        (wide, wide_lead), (narrow, narrow_lead) = (sorting(w, *setting) for w in (WIDE, NARROW))
        both = wide["covered"] & narrow["covered"]
        gains = (wide["correct"].astype(int) - narrow["correct"])[both]
        gain = Estimate.mean(gains, "cross-validated pairs")
        return Evidence(gain, [wide_lead, narrow_lead], coverage=both.mean())

    @cache
    def noise() -> ws.Space:
        real = space()
        return ws.Space(np.random.default_rng(0).normal(size=real.shape), real.rows, real.columns)

    def about(
        kind: str, test: Callable[[pd.DataFrame], Estimate], control: Any = None
    ) -> Callable[[], Evidence]:
        """Evidence from the covered items of a task, with a control from the same items."""

        def found() -> Evidence:
            result = scored(kind, WIDE)
            items = result.items.query("covered")
            return Evidence(test(items), [result], control=control and control(items))

        return found

    def correlation(pairs: pd.DataFrame) -> Estimate:
        return Estimate.bootstrap(pearson, pairs["strength"], pairs["similarity"])

    def weak_correlation(pairs: pd.DataFrame) -> Estimate:
        return contrast(pearson, pairs["strength"] <= WEAK, pairs["strength"], pairs["similarity"])

    def weak_gap(pairs: pd.DataFrame) -> Estimate:
        gaps = (pairs["strength"] - pairs["similarity"]).abs()
        return contrast(np.mean, pairs["strength"] <= WEAK, gaps)

    def constant_gap(pairs: pd.DataFrame) -> Estimate:
        return weak_gap(pairs.assign(similarity=pairs["similarity"].mean()))

    def lower(pairs: pd.DataFrame) -> Estimate:
        return Estimate.mean(pairs["similarity"] - pairs["strength"], "pairs")

    def noise_lower(pairs: pd.DataFrame) -> Estimate:
        guessed = ws.score(noise(), tables["correlation"], metric=truncated).items
        return lower(guessed.loc[pairs.index])

    def adjectives(pairs: pd.DataFrame) -> Estimate:
        pairs = pairs.assign(tag=pairs["cue"].map(part_of_speech))
        pairs = pairs[pairs["tag"].isin(["adjective", "noun", "verb"])]
        is_adjective = pairs["tag"] == "adjective"
        return contrast(pearson, is_adjective, pairs["strength"], pairs["similarity"])

    def opposites(cues: pd.DataFrame) -> Estimate:
        is_opposite = cues["cue"].combine(cues["response"], are_opposites).astype(bool)
        return contrast(np.mean, is_opposite, cues["rank"])

    def direction() -> Estimate:
        forth, back = (tables["correlation"][name] for name in ("strength", "reverse_strength"))
        return Estimate.mean((pd.to_numeric(forth) - pd.to_numeric(back)).abs(), "pairs")

    return {
        "discrimination": discrimination,
        "correlation": about("correlation", correlation),
        **{f"wide-{kind}": partial(widening, kind) for kind in tables},
        "weak-correlation": about("correlation", weak_correlation),
        "weak-gap": about("correlation", weak_gap, constant_gap),
        "lower": about("correlation", lower, noise_lower),
        "neighbours": about(
            "prediction",
            lambda cues: first_to_second(space(), cues["cue"]),
            lambda cues: first_to_second(noise(), cues["cue"]),
        ),
        "adjectives": about("correlation", adjectives),
        "opposites": about("prediction", opposites),
        "direction": direction,
        **{
            (f"wide-{kind}", name): partial(widening, kind, *setting)
            for name, setting in OTHER_SETTINGS.items()
            for kind in tables
        },
    }
