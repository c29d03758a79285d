import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab._base.cache import in_memory
from wslab.association import MEASURES
from wslab.methods.models import first_order

TEXTS = ["salt pepper"] * 3 + ["salt water", "cup tea", "cup tea"] + ["water rain"] * 9


@pytest.fixture(scope="module")
def toy():
    return ws.Corpus.from_texts(TEXTS)


@pytest.mark.parametrize("measure", MEASURES)
def test_scores_are_the_measure_of_a_naive_count(measure, monkeypatch):
    monkeypatch.setattr(first_order, "ROWS_AT_ONCE", 3)
    words = list("hgfedcba")
    text = list(np.random.default_rng(0).choice(words, 40))
    model = ws.FirstOrder(context=ws.Window(2), measure=measure).build(
        ws.Corpus.from_texts([" ".join(text)])
    )
    pairs = [(a, b) for i, a in enumerate(text) for j, b in enumerate(text) if 0 < abs(i - j) <= 2]
    found = model.scores(words)
    for a in words:
        for b in words:
            o, r = pairs.count((a, b)), sum(first == a for first, _ in pairs)
            expected = MEASURES[measure](o, r, 4 * text.count(b), 160) if o else -np.inf
            assert found.loc[a, b] == pytest.approx(expected)


def test_an_unseen_pair_ranks_after_one_that_is_rarer_than_expected(toy):
    model = ws.FirstOrder().build(toy)
    assert model.scores(["salt"], ["water"]).iloc[0, 0] < 0
    pepper, water, tea = model.distances(["salt"], ["pepper", "water", "tea"]).iloc[0]
    assert 0 < pepper < water < tea == 1


def test_a_seen_pair_that_scores_zero_is_not_unseen(toy):
    scores = ws.FirstOrder(measure="ppmi").build(toy).scores(["salt"], ["water", "tea"])
    assert scores.iloc[0].tolist() == [0, -np.inf]


def test_only_the_cues_are_counted(toy, monkeypatch):
    asked = []

    def spy(corpus, context, targets, **options):
        asked.extend(targets)
        return ws.count(corpus, context, targets, **options)

    monkeypatch.setattr(first_order, "count", spy)
    in_memory.clear()
    model = ws.FirstOrder().build(toy)
    found = model.distances(["Salt", "salt"], list(toy.vocabulary.index))
    model.distances(["salt"], ["tea"])
    assert asked == ["salt"]
    assert found.loc["Salt"].tolist() == found.loc["salt"].tolist()


def test_neighbours_are_seen_words_above_the_cutoff(toy):
    direct = ws.FirstOrder(measure="frequency")
    assert direct.neighbours(toy, "salt").to_numpy().tolist() == [["pepper", 3], ["water", 1]]
    assert direct.vary(cutoff=2).neighbours(toy, "salt")["word"].tolist() == ["pepper"]
    assert direct.neighbours(toy, "salt", among=2)["word"].tolist() == ["water"]


def test_it_sweeps_like_a_recipe(toy):
    pairs = [("salt", "pepper", 3), ("salt", "water", 2), ("salt", "tea", 1), ("salt", "owl", 1)]
    task = pd.DataFrame(pairs, columns=["word1", "word2", "score"])
    table = ws.sweep(toy, task, ws.FirstOrder(), window=[1, 3], measure=["dice", "log-likelihood"])
    assert table["spearman"].tolist() == pytest.approx([1] * 4)
    assert table["coverage"].tolist() == [0.75] * 4


def test_the_system_and_its_model_predict_alike(toy):
    pairs = [("Salt", "pepper"), ("salt", "Water"), ("owl", "tea")]
    task = pd.DataFrame(pairs, columns=["cue", "response"])
    for result in (ws.FirstOrder().score(toy, task), ws.score(ws.FirstOrder().build(toy), task)):
        assert result.items["rank"].tolist() == [1, 2, 101]


def test_it_prints_as_the_code_that_rebuilds_it(toy):
    system = ws.FirstOrder().vary(window=3, side="right", measure="dice", cutoff=2)
    assert system.context == ws.Window(3, "right")
    assert eval(system.build(toy).record["recipe"]["code"]) == system


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"measure": "loglikelihood"}, "did you mean 'log-likelihood'"),
        ({"side": "separate"}, "give a window"),
        ({"context": 7}, "give a window"),
        ({"dims": 10}, "no setting 'dims'"),
        ({"cutoff": -1}, "cut-off"),
    ],
)
def test_bad_settings(changes, message):
    with pytest.raises(ws.WslabError, match=message):
        ws.FirstOrder().vary(**changes)


def test_an_unknown_word_is_missing(toy):
    model = ws.FirstOrder().build(toy)
    assert "peper" not in model
    assert (model.frequency("peper"), model.frequency("Pepper")) == (0, 3)
    with pytest.raises(ws.WslabError, match="did you mean 'pepper'"):
        model.distances(["salt"], ["peper"])


def test_a_correlation_is_with_the_scores_themselves():
    corpus = ws.Corpus.from_texts(["salt pepper"] * 9 + ["salt water"] * 3 + ["salt mine"])
    task = pd.DataFrame({"cue": "salt", "response": ["pepper", "water", "mine"]})
    result = ws.FirstOrder(measure="frequency").score(corpus, task.assign(strength=[0.9, 0.3, 0.1]))
    assert result.items["similarity"].tolist() == [9, 3, 1]
    assert (result.measure, result.summary["pearson"]) == ("spearman", pytest.approx(1))
