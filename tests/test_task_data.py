"""The bundled tables keep the promises of data/README.md."""

import json
import re
from collections import Counter
from hashlib import sha256
from pathlib import Path

import pandas as pd
import pytest

from wslab._base.paths import bundled
from wslab.io import nltk_data

ASSOCIATION = ["association-discrimination", "association-correlation", "association-prediction"]
DRAWN = ["synonyms", "distance", "semantic-categories", "syntactic-categories", *ASSOCIATION]
WORD_COLUMNS = r"^(word|answer|distractor\d|related|control\d+|cue|response|second)$"


def table(name):
    return pd.read_csv(bundled("data") / "tasks" / f"{name}.csv")


def words(name):
    return set(table(name).filter(regex=WORD_COLUMNS).to_numpy().ravel())


@pytest.mark.parametrize(
    ("name", "column", "sizes"),
    [
        ("nouns", "class", [4, 5, 7, 7, 8, 13]),
        ("nouns", "class_3", [9, 15, 20]),
        ("nouns", "class_2", [20, 24]),
        ("verbs", "class", [5] * 9),
        ("verbs", "class_5", [5, 5, 10, 10, 15]),
        ("concreteness", "class", [10, 15, 15]),
        ("concreteness", "source", [15, 25]),
        ("semantic-categories", "category", [10] * 40),
        ("syntactic-categories", "category", [100] * 12),
    ],
)
def test_class_sizes(name, column, sizes):
    assert table(name)["word"].is_unique
    assert sorted(table(name)[column].value_counts()) == sizes


@pytest.mark.parametrize("name", DRAWN)
def test_words_are_single_tokens_and_none_is_excluded(name):
    excluded = (Path(__file__).parents[1] / "research/drawing/excluded.txt").read_text().split()
    assert all(re.fullmatch(r"[a-z]+('s)?|\d+", word) for word in words(name))
    assert {sha256(word.encode()).hexdigest()[:12] for word in words(name)}.isdisjoint(excluded)


@pytest.mark.parametrize(("name", "least", "width"), [("synonyms", 500, 5), ("distance", 200, 12)])
def test_choices_are_distinct(name, least, width):
    items = table(name)
    assert len(items) >= least
    assert items["word"].is_unique
    assert set(items.nunique(axis=1)) == {width}


@pytest.mark.skipif(not nltk_data.find("wordnet"), reason="needs NLTK's WordNet")
def test_only_the_answer_is_a_synonym():
    senses = nltk_data.wordnet().synsets
    for word, *choices in table("synonyms").itertuples(index=False):
        shares = [not set(senses(word)).isdisjoint(senses(choice)) for choice in choices]
        assert shares == [True, False, False, False], word


def test_no_test_cue_is_a_training_cue_in_any_set():
    items = pd.concat(map(table, ASSOCIATION))
    assert set(items["part"]) == {"test", "train"}
    assert items.groupby("cue")["part"].nunique().max() == 1


@pytest.mark.parametrize(("part", "times"), [("test", 1), ("train", 3)])
def test_association_parts_are_balanced(part, times):
    types, pairs, cues = (items[items["part"] == part] for items in map(table, ASSOCIATION))
    assert Counter(types["type"]) == dict.fromkeys(["FIRST", "HAPAX", "RANDOM"], 100 * times)
    bands = pd.cut(pairs["strength"], [0, 0.12, 0.24, 0.36, 0.48, 0.6, 1.01], right=False)
    assert list(bands.value_counts()) == [40 * times] * 6
    assert len(cues) == 200 * times


def test_association_items_agree_with_the_thesaurus(shared):
    thesaurus = json.loads((shared / "gold/eat/ea-thesaurus.json").read_text("utf-8"))

    def answers(cue):
        entries = thesaurus.get(cue.upper(), [])
        return Counter({word.lower(): int(n) for entry in entries for word, n in entry.items()})

    def strength(cue, response):
        given = answers(cue)
        return given[response] / given.total() if given else float("nan")

    types, pairs, cues = map(table, ASSOCIATION)
    for cue, response, kind, _ in types.itertuples(index=False):
        assert {
            "FIRST": strength(cue, response) > 0.5,
            "HAPAX": answers(cue)[response] == 1,
            "RANDOM": strength(cue, response) == strength(response, cue) == 0,
        }[kind]
    for item in pd.concat([pairs, cues]).itertuples():
        expected = strength(item.cue, item.response), strength(item.response, item.cue)
        actual = item.strength, item.reverse_strength
        assert actual == pytest.approx(expected, abs=1e-4, nan_ok=True)
    for item in cues.itertuples():
        (first, most), (_, next_most) = answers(item.cue).most_common(2)
        assert first == item.response
        assert item.strength >= 0.4
        assert most >= 3 * next_most
        assert item.second_strength == pytest.approx(strength(item.cue, item.second), abs=1e-4)


def test_stop_words_are_distinct_tokens_and_spare_the_workshops_words():
    stop_words = (bundled("data") / "stop-words.txt").read_text("utf-8").splitlines()
    assert stop_words == sorted(set(stop_words))
    assert all(re.fullmatch(r"[a-z]+('[a-z]+)?", word) for word in stop_words)
    assert {"the", "of", "don't"} <= set(stop_words)
    assert (words("nouns") | words("verbs") | words("concreteness")).isdisjoint(stop_words)
