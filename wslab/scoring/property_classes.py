"""Six classes of property (Barbu 2008): gold features, seed pairs and recall, class by class."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache

import pandas as pd

from wslab._base.errors import check_name, whole_number
from wslab._base.spelling import as_words
from wslab.io import nltk_data
from wslab.io.downloads import at_hand
from wslab.scoring.datasets import norms
from wslab.scoring.datasets.gold import feature_norms, included
from wslab.scoring.kinds.properties import RankedLists, credited

__all__ = ["CLASSES", "classed_features", "recalled", "seed_pairs"]

# Wu and Barsalou's labels, as McRae writes them; `component` is the stand-in's.
CLASSES = {
    "superordinate": ("superordinate",),
    "part": ("external_component", "internal_component", "component"),
    "stuff": ("made_of",),
    "location": ("location",),
    "quality": (
        "external_surface_property",
        "internal_surface_property",
        "systemic_property",
        "evaluation",
    ),
    "action": ("entity_behavior", "function", "action"),
}
NOUN_CLASSES = ("superordinate", "part", "stuff", "location")
CONCRETE = ("noun.animal", "noun.artifact", "noun.food", "noun.plant")
_CLASS_OF = {label: name for name, labels in CLASSES.items() for label in labels}
_VERB = re.compile(r"(?:beh_-_|used_for_|used_by_)([a-z]+)_|(eaten|worn)_")


def classed_features(table: pd.DataFrame | None = None) -> pd.DataFrame:
    """The features that have a `class`, of a table with the labels of `mcrae` as `relation`.

    By default all of McRae's for the 44 nouns, or else all of the stand-in's, not only ten each.
    An action is also named by its verb, so that `lay` finds `beh_-_lays_eggs`.
    """
    if table is None:
        nouns = included("nouns")["word"]
        table = norms.mcrae(nouns, most=1_000) if at_hand("mcrae") else included("properties")
    table = table.assign(**{"class": table["relation"].map(_CLASS_OF)}).dropna(subset="class")
    answers = [
        f"{listed}|{norms.answers('beh_-_' + (verb[1] or verb[2]))}"
        if name == "action" and (verb := _VERB.match(feature))
        else listed
        for feature, listed, name in table[["property", "answers", "class"]].to_numpy()
    ]
    columns = ["word", "property", "relation", "class", "answers"]
    return table.assign(answers=answers)[columns].reset_index(drop=True)


def recalled(guesses: Mapping[str, Mapping[str, Iterable[str]]], gold: pd.DataFrame) -> pd.Series:
    """For each gold feature, whether `guesses[its class][its word]` names it.

    The mean is the recall. A guess names one feature at most, and the lists may have any length.
    `gold` is a table as `classed_features` gives.
    """
    lists = {name: RankedLists(by_word) for name, by_word in guesses.items()}
    is_recalled = pd.Series(False, gold.index, name="found")
    for (name, word), rows in gold[gold["class"].isin(lists)].groupby(["class", "word"]):
        features = rows.set_index("property")["answers"].str.split("|").map(set).to_dict()
        named = credited(lists[str(name)].ranked(str(word)), features)
        is_recalled[rows.index] = rows["property"].isin(named)
    return is_recalled


def seed_pairs(name: str, n: int = 200, excluding: Iterable[str] = ()) -> list[tuple[str, str]]:
    """Up to `n` pairs of a concept and a noun in this class of its properties, as lemmas.

    The class is `superordinate`, `part`, `stuff` or `location`. The pairs are McRae's most
    produced, if the norms have been fetched. Otherwise they are WordNet's commonest, and `location`
    has none. No pair holds a word of `excluding`.
    """
    check_name(name, NOUN_CLASSES, "class of noun properties")
    nltk_data.require("wordnet", purpose="Choosing seed pairs")
    pairs = _from_mcrae(name) if at_hand("mcrae") else _from_wordnet()[name]
    banned = {form for word in as_words(excluding) for form in (word, _lemma(word))}
    kept = (pair for pair in pairs if pair[0] != pair[1] and banned.isdisjoint(pair))
    return list(dict.fromkeys(kept))[: whole_number(n, "The number of seed pairs")]


def _lemma(noun: str) -> str:
    return norms.base_form(noun, "n") or noun


def _from_mcrae(name: str) -> list[tuple[str, str]]:
    table = feature_norms()
    table = table[table["relation"].isin(CLASSES[name])]
    table = table.sort_values("production", ascending=False, kind="stable")
    nouns = table["property"].str.lower().str.split("_").str[-1]
    lemmas = {word: _lemma(word) for word in {*table["word"], *nouns}}
    return [(lemmas[word], lemmas[noun]) for word, noun in zip(table["word"], nouns, strict=True)]


@cache
def _from_wordnet() -> dict[str, list[tuple[str, str]]]:
    """Concrete nouns in their first sense. A pair is as common as the rarer of its two senses."""
    counts: Counter[str] = Counter()  # by sense key; asking NLTK for each takes many seconds
    for _, content in nltk_data.files("wordnet", "cntlist.rev"):
        counts.update({key: int(n) for key, _, n in map(str.split, content.decode().splitlines())})
    words = {key.partition("%")[0] for key in counts if "%1:" in key}
    pairs: dict[str, list[tuple[int, int, str, str]]] = {name: [] for name in NOUN_CLASSES}
    for word in filter(str.isalpha, words):
        lemma = next(iter(nltk_data.wordnet().lemmas(word, "n")), None)
        if len(word) < 3 or lemma is None or lemma.name() != word:
            continue
        if lemma.synset().lexname() not in CONCRETE:
            continue
        for relation, sense in norms.related_senses(lemma.synset()):
            related = sense.lemmas()[0]
            if related.name().isalpha() and related.name().islower():
                rarer, commoner = sorted((counts[lemma.key()], counts[related.key()]))
                pairs[_CLASS_OF[relation]].append((-rarer, -commoner, word, related.name()))
    return {name: [row[2:] for row in sorted(rows)] for name, rows in pairs.items()}
