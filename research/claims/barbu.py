"""Barbu (2008): patterns induced from seeds, and the recall of six classes of property.

His 44 nouns give the replication, and all of McRae's common concepts give the verdict.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

import wslab as ws
from wslab import association
from wslab.corpus import concordance
from wslab.corpus.annotation import usual
from wslab.counting.count import looked_up
from wslab.io import nltk_data
from wslab.methods.contexts.patterns.induction import GENERAL, RANKINGS
from wslab.replication import Estimate, Evidence
from wslab.scoring.property_classes import (
    CLASSES,
    NOUN_CLASSES,
    classed_features,
    recalled,
    seed_pairs,
)
from wslab.weighting import Marginals

Guesses = dict[str, list[str]]

CHOSEN = {  # his Table 4
    "superordinate": ["Y such as X", "X and other Y", "X or other Y"],
    "part": ["X comprise Y", "X consist of Y"],
    "stuff": ["X make of Y"],
    "location": ["X from the Y"],
}
# A claim is about all four measures, about three, or about any one.
VOTES = {"superordinate": 4, "stuff": 3, "location": 3, "part": 1}
# He removes "the most general" patterns (Section 4) and does not list them. These survived
# (Section 5.1), so we remove whatever joins any two nouns more often than they do.
SURVIVORS = ["from the", "be in", "have"]
GAP, SAMPLE = 4, 100_000
LOOSE = [
    'feature:NOUN ","? "such" "as" target:LIST',
    'target:LIST ","? "and|or" "other" feature:NP',
]
TAGS = {"quality": "ADJ", "action": "VERB"}
AUXILIARIES = "be have do can could may might must shall should will would"
KEPT = 30
COMMON, VERY_COMMON = 300, 3_000
NO_CONTENT = {"beh", "inbeh", "used", "for", "has", "with", "into", "will", "like", "the", "and"}
SUCCESSES = ("superordinate", *TAGS)


def his_nouns() -> list[str]:
    return ws.load_task("nouns").words


def noun_pairs(
    corpus: ws.Corpus, sentences: np.ndarray
) -> Iterator[tuple[int, str, str, str, str]]:
    """Nouns that are close, as sentence, text, first noun, the lemmas between, and last noun."""
    tokens = corpus.annotation.parses.of(sentences)
    by_sentence = tokens.group_by("sentence", maintain_order=True).agg("form", "lemma", "tag")
    for sentence, forms, lemmas, tags in by_sentence.iter_rows():
        text, after = " ".join(forms), [*tags[1:], "", ""]
        heads = [  # as in `ws.induce_patterns`, a noun must end its compound
            i
            for i, tag in enumerate(tags)
            if tag == "NOUN" and after[i + (forms[i + 1 : i + 2] == ["-"])] != "NOUN"
        ]
        for first, last in combinations(heads, 2):
            if last - first <= GAP + 1 and not GENERAL.issuperset(tags[first + 1 : last]):
                between = " ".join(lemmas[first + 1 : last])
                yield sentence, text, lemmas[first], between, lemmas[last]


@cache
def seeds(name: str) -> list[tuple[str, str]]:
    return seed_pairs(name, 10_000, excluding=his_nouns())


@cache
def links(corpus: ws.Corpus) -> pd.DataFrame:
    """How often each pattern joins each seed, which is given by its rank in its class.

    `ws.induce_patterns` has only the sums over seeds, which cannot be resampled. Like Barbu, and
    unlike that function, this reads every sentence of a seed.
    """
    view, background = corpus.by("lemma").view, usual.background(corpus.store)
    if corpus.annotation.full:  # a larger sample then costs no parsing
        total = corpus.store.sentence_count
        background = np.random.default_rng(0).choice(total, min(total, SAMPLE), replace=False)
    places, sentences = {}, [background]
    for name in NOUN_CLASSES:
        for rank, pair in enumerate(seeds(name), 1):
            places.setdefault(pair, []).append((name, rank))
            concept, feature = map(view.find, pair)
            if concept is not None and feature is not None:
                at, _ = concordance.near(view, concept, feature, (GAP + 1, GAP + 1), "sentence")
                sentences.append(view.layer.sentence_of(at))
    rows, anywhere, sample = set(), Counter(), set(background.tolist())
    for at, text, first, between, last in noun_pairs(corpus, np.unique(np.concatenate(sentences))):
        anywhere[between] += at in sample
        for pair, link in ((first, last), f"X {between} Y"), ((last, first), f"Y {between} X"):
            rows |= {(*place, link, text) for place in places.get(pair, [])}
    met = pd.DataFrame(rows, columns=["class", "seed", "link", "text"])
    table = met.groupby(["class", "seed", "link"]).size().reset_index(name="count")
    most = max(anywhere[between] for between in SURVIVORS)
    table["general"] = [anywhere[link[2:-2]] > most for link in table["link"]]
    return table


def lead(counts: sparse.csr_array, chosen: np.ndarray, votes: int) -> float:
    """His best pattern's score less the second best of the others, as a share of the top score.

    It is above 0 when his pattern is in the top two. The result is the lead that `votes` of the
    four measures reach.
    """
    cells = counts.tocoo()
    table = cells.data, counts.sum(axis=1)[cells.row], counts.sum(axis=0)[cells.col], counts.sum()
    leads = []
    for measure in RANKINGS:
        scores = np.bincount(cells.col, association.MEASURES[measure](*table), len(chosen))
        gap = scores[chosen].max() - np.sort(scores[~chosen])[-2]
        leads.append(gap / (np.abs(scores).max() or 1))
    return sorted(leads)[-votes]


def vote(
    corpus: ws.Corpus, name: str, keep: str = "not general", ranks: Iterable[int] | None = None
) -> Estimate | str:
    """`keep` is a query on `links`. By default every seed counts, for a narrower interval."""
    ranks = list(range(1, len(seeds(name)) + 1) if ranks is None else ranks)
    table = links(corpus).query(keep, engine="python")
    table = table[(table["class"] == name) & table["seed"].isin(ranks)]
    table = table[table.groupby("link")["count"].transform("sum") >= 2]
    if not table["link"].isin(CHOSEN[name]).any() or table["link"].nunique() < 5:
        return "the patterns of Table 4 link too few seeds to be induced"
    wide = table.pivot_table("count", "seed", "link").reindex(ranks).fillna(0)
    counts, chosen = sparse.csr_array(wide.to_numpy()), wide.columns.isin(CHOSEN[name])
    return Estimate.bootstrap(
        lambda rows: lead(counts[rows], chosen, VOTES[name]), np.arange(len(ranks)), of="seeds"
    )


def vote_without_test_properties(corpus: ws.Corpus, name: str) -> Estimate | str:
    """Section 5.1 can be read so, although too few pairs are then left for 200 of each class."""
    words = gold(corpus, name, None)["property"].str.split("_").str[-1]
    kept = set(seed_pairs(name, 10_000, excluding=[*his_nouns(), *words]))
    return vote(corpus, name, ranks=[i for i, pair in enumerate(seeds(name), 1) if pair in kept])


@cache
def norms(corpus: ws.Corpus) -> pd.DataFrame:
    """The features of the test nouns and of the common concepts, with each word's frequency."""
    table = ws.load_task("mcrae").table
    frequencies = {word: corpus.by("lemma").frequency(word) for word in set(table["word"])}
    is_wanted = (table["word"].map(frequencies) >= COMMON) | table["word"].isin(his_nouns())
    table = classed_features(table[is_wanted])
    return table.assign(frequency=table["word"].map(frequencies))


def gold(corpus: ws.Corpus, name: str, least: int | None = COMMON) -> pd.DataFrame:
    """One class's features, for the concepts that occur so often, or else for his 44 nouns."""
    table = norms(corpus)
    kept = table["frequency"] >= least if least else table["word"].isin(his_nouns())
    return table[kept & (table["class"] == name)]


def single_words(features: pd.DataFrame) -> pd.DataFrame:
    """His qualities are perceptual and are adjectives, and his actions are verbs (Section 3)."""
    adjective = features["relation"].str.contains("surface") & features["property"].str.fullmatch(
        "(is|tastes|smells|feels)_[a-z]+"
    )
    verb = features["property"].str.match("(in)?beh_-_(?!is_)|used_for_[a-z]+ing|eaten_|worn_")
    return features[adjective | (verb & (features["relation"] != "action"))]


def lenient(features: pd.DataFrame) -> pd.DataFrame:
    """He compared qualities and actions by hand (Section 5.2), and may have accepted more."""
    more = [
        "|".join([answers, *(each for word in feature.split("_") for each in related(word))])
        for feature, answers in features[["property", "answers"]].to_numpy()
    ]
    return features.assign(answers=more)


@cache
def related(word: str) -> list[str]:
    """The synonyms of all its senses, and similar or narrower words: `dive` for `swims`."""
    senses = nltk_data.wordnet().synsets(word) if len(word) > 2 and word not in NO_CONTENT else []
    near = [other for sense in senses for other in (sense, *sense.similar_tos(), *sense.hyponyms())]
    return sorted({name.lower() for sense in near for name in sense.lemma_names()})


def extractions(corpus: ws.Corpus, words: Iterable[str]) -> pd.DataFrame:
    """His patterns' matches, and those of `LOOSE`: one search of the corpus finds both."""
    rules = pd.DataFrame(ws.Patterns("barbu").rules).groupby("relation")["pattern"].agg(list)
    return ws.Patterns({**rules, "loose": LOOSE}).matches(corpus, words, lines=False)


def by_pattern(matches: pd.DataFrame, relation: str) -> Guesses:
    by_noun = matches[matches["relation"] == relation].groupby("target")["feature"]
    return {str(noun): list(features.value_counts().index) for noun, features in by_noun}


def neighbours(
    corpus: ws.Corpus,
    name: str,
    words: Iterable[str],
    window: int = 1,
    skipped: str = AUXILIARIES,
    pair_totals: bool = True,
) -> ws.Space:
    """The adjectives before each noun, or the verbs after it.

    The totals are those of all such pairs, as in his Table 3 and in his toolkit, UCS.
    """
    tagged = corpus.by("lemma/tag")
    side, stop_words = ("left", []) if name == "quality" else ("right", skipped.split())
    wanted, labels = pd.Index([f"{word}/NOUN" for word in words]), tagged.vocabulary.index
    nouns = wanted.append(labels[labels.str.endswith("/NOUN")]).unique() if pair_totals else wanted
    context = ws.Window(window, side, boundary="sentence", close_gaps=True)
    counts = ws.count(tagged, context, nouns, stop_words=stop_words)
    kept = counts.columns.str.endswith(f"/{TAGS[name]}")
    pairs, totals = counts.matrix[:, kept], counts.marginals
    rows, columns, total = totals.rows, totals.columns[kept], totals.total
    if pair_totals:
        rows, columns, total = pairs.sum(axis=1) * 1.0, pairs.sum(axis=0) * 1.0, float(pairs.sum())
    spelt = looked_up(tagged.view, wanted)[2]  # `scissors` may be counted as `scissor`
    at = counts.rows.get_indexer([spelt.get(noun, noun) for noun in wanted])
    totals = Marginals(rows[at], columns, total)
    return ws.Space(pairs[at], wanted, counts.columns[kept], marginals=totals)


def strongest(counts: ws.Space, measure: str = "log-likelihood", n: int = KEPT) -> Guesses:
    space = counts.weight(measure)
    return {
        noun.rpartition("/")[0]: [w.rpartition("/")[0] for w in space.top_contexts(noun, n).context]
        for noun in space.rows
        if noun in space
    }


def found(features: pd.DataFrame, guesses: Guesses) -> pd.DataFrame:
    """For each concept, how many of its features are guessed (`sum`) out of how many (`size`)."""
    own = {word: guesses.get(word, []) for word in set(features["word"])}
    hits = recalled(dict.fromkeys(features["class"], own), features)
    return hits.groupby(features["word"]).agg(["sum", "size"])


def share(counts: pd.DataFrame) -> Estimate:
    return Estimate.share(counts["sum"], counts["size"], "concepts")


def recall(features: pd.DataFrame, guesses: Guesses, listed: float = np.nan) -> Evidence:
    """The control gives each concept the guesses of the one before it in the alphabet."""
    if features.empty:
        raise ws.WslabError("no concept is common enough")
    ours = found(features, guesses)
    lists = [guesses.get(word, []) for word in ours.index]
    others = found(features, dict(zip(ours.index, lists[-1:] + lists[:-1], strict=True)))
    return Evidence(
        share(ours),
        [Estimate.mean(ours["sum"] - others["sum"])],
        coverage=np.mean(list(map(bool, lists))),
        # Wrong guesses would confirm a claim of low recall, so there the lead and coverage must do.
        control=share(others) if features["class"].isin(SUCCESSES).all() else None,
        listed=listed,
    )


def evidence(corpus: ws.Corpus) -> dict[Any, Callable[[], Evidence | Estimate | str]]:
    @cache
    def concepts() -> list[str]:
        return sorted(set(norms(corpus)["word"]))

    @cache
    def counts(name: str, **options: Any) -> ws.Space:
        return neighbours(corpus, name, concepts(), **options)

    @cache
    def guesses(name: str, measure: str = "log-likelihood", n: int = KEPT, **how: Any) -> Guesses:
        if name in TAGS:
            return strongest(counts(name, **how), measure, n)
        return by_pattern(extractions(corpus, concepts()), name)

    def recall_of(
        name: str,
        least: int | None = COMMON,
        reading: Callable[[pd.DataFrame], pd.DataFrame] = lambda features: features,
        source: str = "",
        **options: Any,
    ) -> Evidence:
        lists = guesses(source or name, **options)
        listed = share(found(reading(gold(corpus, name, None)), lists)).value
        features = reading(gold(corpus, name, least))
        return recall(features, lists, listed if least == COMMON else np.nan)

    @cache
    def by_concept(name: str, measure: str, **options: Any) -> pd.DataFrame:
        return found(norms(corpus).query("`class` == @name"), guesses(name, measure, **options))

    def gains(
        least: int | None, names: Iterable[str], rivals: Iterable[str], **options: Any
    ) -> pd.Series:
        """Each concept's recall by log-likelihood, less that by the best rival."""
        words = sorted({word for name in names for word in gold(corpus, name, least)["word"]})

        def recalls(measure: str) -> pd.Series:
            both = pd.concat(by_concept(name, measure, **options) for name in names)
            both = both.groupby(level=0).sum().loc[words]
            return both["sum"] / both["size"]

        return recalls("log-likelihood") - max(map(recalls, rivals), key=np.mean)

    main_recall = cache(recall_of)

    def gain(
        least: int | None = COMMON,
        names: Iterable[str] = tuple(TAGS),
        rivals: Iterable[str] = RANKINGS[:-1],
        **options: Any,
    ) -> Evidence:
        listed = gains(None, names, rivals, **options).mean() if least == COMMON else np.nan
        estimate = Estimate.mean(gains(least, names, rivals, **options), "concepts")
        return Evidence(estimate, main_recall("quality").on, listed=listed)

    claims: dict[Any, Callable[[], Evidence | Estimate | str]] = {"log-likelihood": gain}
    claims |= {name: partial(main_recall, name) for name in CLASSES}
    for name in ("stuff", *SUCCESSES):
        claims[f"right-{name}"] = lambda: "it needs a person to judge the extractions"

    for name in NOUN_CLASSES:
        key, voted = f"vote-{name}", partial(vote, corpus, name)
        claims |= {
            key: voted,
            (key, "200 seeds, as in the paper"): partial(voted, ranks=range(1, 201)),
            (key, "general patterns kept"): partial(voted, "seed > 0"),
            (key, "only general patterns of one word removed"): partial(
                voted, "not (general and link.str.count(' ') == 2)"
            ),
            (key, "no seed has a test noun's property"): partial(
                vote_without_test_properties, corpus, name
            ),
        }

    # He had 25 times our text. The commonest concepts are the nearest that we can come to that.
    words = {"his 44 nouns": {"least": None}, "concepts seen 3,000 times": {"least": VERY_COMMON}}
    totals = {"expected counts from word frequencies": {"pair_totals": False}}
    judging = {
        "any related word in WordNet counts": {"reading": lenient},
        "only one-word features: perceptual adjectives, and verbs": {"reading": single_words},
        "his 44 nouns, one-word features, and any related word counts": {
            "least": None,
            "reading": lambda features: lenient(single_words(features)),
        },
        "every neighbour, not only 30": {"n": 10**6},
    }
    settings = {
        "superordinate": words | {"patterns allow lists and modifiers": {"source": "loose"}},
        "quality": words | totals | judging,
        "action": words | totals | judging | {"auxiliaries not skipped": {"skipped": ""}},
    }
    for name, tried in settings.items():
        claims |= {(name, text): partial(recall_of, name, **how) for text, how in tried.items()}
    apart = {f"{name} alone": {"names": [name]} for name in TAGS}
    apart |= {f"against {rival} alone": {"rivals": [rival]} for rival in RANKINGS[:-1]}
    tried = words | totals | apart
    return claims | {("log-likelihood", text): partial(gain, **how) for text, how in tried.items()}
