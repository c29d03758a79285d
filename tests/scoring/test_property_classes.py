import pandas as pd
import pytest

import wslab as ws
from wslab.io import nltk_data
from wslab.scoring import property_classes
from wslab.scoring.property_classes import classed_features, recalled, seed_pairs

needs_wordnet = pytest.mark.skipif(not nltk_data.find("wordnet"), reason="needs WordNet")


def features(*rows):
    return pd.DataFrame(map(str.split, rows), columns=["word", "property", "relation", "answers"])


def test_recall_counts_a_guess_once_and_only_in_its_class():
    gold = classed_features(
        features(
            "axe a_tool superordinate tool|tools",
            "axe has_a_blade external_component blade",
            "axe has_a_metal_blade external_component blade",
            "axe made_of_wood made_of wood",
            "axe like_a_saw cognitive_operation saw",
            "cup made_of_tin made_of tin",
        )
    )
    assert gold["class"].tolist() == ["superordinate", "part", "part", "stuff", "stuff"]
    late = [*(f"w{i}" for i in range(99)), "Tools/NOUN"]
    guesses = {"superordinate": {"axe": late}, "part": {"axe": ["blade", "wood"]}, "stuff": {}}
    recall = recalled(guesses, gold).groupby(gold["class"]).mean()
    assert recall.to_dict() == {"superordinate": 1, "part": 0.5, "stuff": 0}


@needs_wordnet
def test_an_action_is_also_named_by_its_verb():
    gold = classed_features(
        features(
            "hen beh_-_lays_eggs entity_behavior eggs",
            "axe used_for_chopping_wood function wood",
            "pea eaten_in_soup function soup",
        )
    )
    assert recalled({"action": {"hen": ["lay"], "axe": ["chop"], "pea": ["eat"]}}, gold).all()


@needs_wordnet
def test_seeds_from_norms_are_the_most_produced_and_spare_the_test_words(monkeypatch):
    norms = features(
        "cart has_wheels external_component -",
        "car has_wheels external_component -",
        "pie has_onions internal_component -",
        "hawk has_wings external_component -",
        "hawk a_bird superordinate -",
    ).assign(production=[5, 30, 30, 9, 30])
    monkeypatch.setattr(property_classes, "at_hand", lambda name: True)
    monkeypatch.setattr(property_classes, "feature_norms", lambda: norms)
    assert seed_pairs("part", excluding=["car", "onion"]) == [("hawk", "wing"), ("cart", "wheel")]


@needs_wordnet
def test_seeds_from_wordnet(monkeypatch):
    monkeypatch.setattr(property_classes, "at_hand", lambda name: False)
    nouns = ws.load_task("nouns").words
    pairs = seed_pairs("superordinate", excluding=nouns)
    assert len(set(pairs)) == 200
    assert ("horse", "animal") in pairs
    assert not {word for pair in pairs for word in pair} & set(nouns)
    assert ("bread", "flour") in seed_pairs("stuff")
    assert seed_pairs("location") == []
    with pytest.raises(ws.WslabError, match="quality"):
        seed_pairs("quality")
