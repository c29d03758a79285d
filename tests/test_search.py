"""The search keeps a change only for a gain, and sees none of the tests' words."""

from itertools import islice

import numpy as np
import pytest
import search as searching
from recording import halves

import wslab as ws
from wslab.io import nltk_data
from wslab.recorded import recorded

A, B, C = (ws.Recipe().vary(window=size, dims=500) for size in (1, 2, 3))


@pytest.fixture
def search_with(monkeypatch):
    """A search in which a space scores as given, and a join scores its parts' weighted mean."""

    def make(scores):
        class Development:
            def cosines(self, part, corpus):
                return scores(part)

            def score(self, cosines):
                return {"mean": cosines}

        monkeypatch.setattr(searching, "Development", Development)
        return searching.Search(None)

    return make


def test_a_part_is_added_for_a_clear_gain_and_left_out_for_any(search_with):
    search = search_with({A: 0.5, B: 0.503, C: 0.4}.get)
    assert [row["mean"] for row in search.step("alone", search.changed([C, A], [1]))] == [0.4, 0.5]
    list(search.step("added", search.changed([B], [1])))  # gains 0.0015
    assert search.join == {A: 1}
    list(search.step("added", search.changed([B, C], [1, 3])))  # gains 0.00225
    assert search.join == {A: 1, B: 3}
    list(search.step("left out", search.changed([A, B], [0])))  # gains 0.00075
    assert search.join == {B: 3}


@pytest.mark.parametrize(
    ("plan", "table"),
    [
        ("refined", "development-3"),
        ("parsed", "development-parsed"),
        ("word2vec", "word2vec-search"),
    ],
)
def test_given_the_recorded_scores_a_plan_makes_the_recorded_tries(plan, table, search_with):
    tries = recorded(table)
    search, means = search_with(lambda part: 0), iter(tries["mean"])
    search.development.score = lambda cosines: {"mean": next(means)}
    assert [row["recipe"] for row in searching.PLANS[plan](search)] == list(tries["recipe"])


@pytest.mark.slow
def test_a_try_scores_as_its_recipe_does_on_development_words(sample, shared, monkeypatch):
    if not (nltk_data.find("wordnet") and nltk_data.find("verbnet3")):
        pytest.skip("needs WordNet and VerbNet")
    monkeypatch.setenv("WSLAB_DATA", str(shared / "gold"))
    search = searching.Search(sample)
    listed = {word for name in ("nouns", "verbs") for word in ws.load_task(name).words}
    assert listed.isdisjoint(search.development.words)
    (row,) = islice(search.step("joined", [{A: 1, C: 4}]), 1)
    assert row["recipe"] == repr(ws.Joined(A, C, p=2, weights=[1, 2], method="direct"))
    own = search.development.cosines(eval(row["recipe"]), sample)
    known = [word for word in halves.pairs()["men"]["word1"] if sample.frequency(word) > 20]
    mixed = search.mixed({A: 1, C: 4})
    blocks = [search.development.block(cosines, known, known) for cosines in (own, mixed)]
    np.testing.assert_allclose(*blocks, atol=1e-5)
    assert len(known) > 100 and 0 < row["mean"] < 1
