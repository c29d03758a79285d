"""Barbu's recall and his vote for patterns, on cases that are worked by hand."""

import numpy as np
import pandas as pd
import pytest
from claims import barbu
from scipy import sparse

from wslab.replication import Claim
from wslab.replication.claim import HOLDS, UNTESTABLE


def qualities(rows):
    table = pd.DataFrame(rows, columns=["word", "property", "answers"])
    return table.assign(**{"class": "quality"})


def verdict(features, guesses):
    return Claim("Most are found", barbu.recall(features, guesses), above=0.5).verdict


FEATURES = qualities(
    [
        ("axe", "is_sharp", "sharp"),
        ("axe", "is_heavy", "heavy"),
        ("owl", "is_large", "large|big"),
        ("owl", "is_big", "big|large"),
        ("owl", "is_wise", "wise"),
        ("pear", "is_green", "green"),
    ]
)
MANY = qualities([(f"noun{i:02}", "is_so", f"word{i:02}") for i in range(25)])


def test_recall_is_the_share_of_features_that_their_own_concept_guesses():
    # "big" names only one of the owl's two sizes, and "green" is guessed for the wrong noun.
    guesses = {"axe": ["sharp", "old"], "owl": ["big", "green"], "elk": ["heavy"]}
    assert barbu.found(FEATURES, guesses).to_numpy().tolist() == [[1, 2], [1, 3], [0, 1]]
    found = barbu.recall(FEATURES, guesses)
    assert found.estimate.value == pytest.approx(2 / 6)
    assert found.coverage == pytest.approx(2 / 3)
    assert found.control.value == pytest.approx(1 / 6)  # the pear gets the owl's "green"


def test_right_guesses_pass_but_one_list_for_every_concept_does_not():
    own = {word: [answer] for word, answer in MANY[["word", "answers"]].to_numpy()}
    assert verdict(MANY, own) == HOLDS
    assert verdict(MANY, {word: list(MANY["answers"]) for word in own}) == UNTESTABLE


def test_a_pattern_leads_just_when_it_is_in_the_top_two():
    # Each seed has a pattern of its own. MI² is then log2(N) for all, and the rest follow counts.
    counts = sparse.csr_array(np.diag([8.0, 6, 4, 2]))
    leads = [barbu.lead(counts, np.arange(4) == place, votes=3) for place in range(4)]
    assert [lead > 0 for lead in leads] == [True, True, False, False]
