import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab._base.cache import in_memory
from wslab.methods.models import ranker as module

FIRST = ws.FirstOrder(context=ws.Window(1, "right"), measure="frequency")
TOY = ws.Corpus.from_texts(["salt pepper"] * 3 + ["salt water", "cat dog"])


@pytest.fixture(scope="module")
def phrases():
    """Cue i is mostly followed by response i, and preceded by a decoy."""
    random = np.random.default_rng(0)
    texts = [
        f"d{i} c{i} r{i if random.random() < 0.7 else random.integers(40)}"
        for i in range(40)
        for _ in range(20)
    ]
    rows = [(f"c{i}", f"r{i}", "train" if i < 30 else "test") for i in range(40)]
    return ws.Corpus.from_texts(texts), pd.DataFrame(rows, columns=["cue", "response", "part"])


def test_chances_worked_by_hand():
    # exp(ln(1 + count)): pepper 4, water 2, cat 1, dog 1; the cue is no candidate.
    model = ws.Ranker([FIRST], weights=[1, 0, 0], power=0.5).build(TOY)
    words = ["pepper", "Water", "dog"]
    assert model.chances(["salt"], words).iloc[0].tolist() == pytest.approx([1 / 2, 1 / 4, 1 / 8])
    assert model.distances(["salt"], words).iloc[0, 1] == pytest.approx(0.5)
    # 1 / rank: 1 and 1/2, and 1/5 for the words that tie for the last place.
    by_rank = ws.Ranker([FIRST], weights=[0, 1, 0]).neighbours(TOY, "salt", 2)
    assert by_rank.values.tolist() == [
        ["pepper", pytest.approx(1 / 1.9)],
        ["water", pytest.approx(0.5 / 1.9)],
    ]
    by_frequency = ws.Ranker([FIRST], weights=[0, 0, 1]).build(TOY)
    assert by_frequency.chances(["salt"], ["pepper"]).iloc[0, 0] == pytest.approx(3 / 6)


def test_a_recipe_gives_its_cosines_for_common_and_rare_words(phrases, monkeypatch):
    monkeypatch.setattr(module, "AMONG", 50)
    in_memory.clear()
    corpus, recipe = phrases[0], ws.Recipe()
    words = list(corpus.vocabulary.index)
    model = ws.Ranker([recipe], weights=[0.5, 0, 0]).build(corpus)
    for cue in (words[0], words[-1]):
        odds = np.exp(0.5 * (1 - recipe.build(corpus).distances([cue], words).iloc[0]))
        expected = odds / odds[:50].drop(cue, errors="ignore").sum()
        np.testing.assert_allclose(model.chances([cue], words).iloc[0], expected, rtol=1e-5)
    in_memory.clear()


def test_a_fit_finds_the_telling_side_and_never_sees_the_test(phrases):
    corpus, pairs = phrases
    ranker = ws.Ranker([FIRST, FIRST.vary(side="left")])
    fitted = ranker.fit(corpus, pairs)
    assert fitted.score(corpus, pairs).summary["mean_rank"] == 1
    assert eval(repr(fitted)) == fitted
    spoilt = pairs.assign(response=pairs["response"].where(pairs["part"] == "train", "d1"))
    leak = pd.DataFrame({"cue": ["c35", "c36"], "response": "d35", "part": ["train", "test"]})
    assert ranker.fit(corpus, [spoilt, leak]) == fitted


def test_sampled_rivals_give_nearly_the_fit_to_all(phrases, monkeypatch):
    corpus, pairs = phrases
    pairs = pairs.assign(response=pairs["response"].where(pairs.index % 3 > 0, "d0"))
    whole = ws.Ranker([FIRST]).fit(corpus, pairs).neighbours(corpus, "c39", 1)
    monkeypatch.setattr(module, "RIVALS", 20)
    sampled = ws.Ranker([FIRST]).fit(corpus, pairs).neighbours(corpus, "c39", 1)
    assert sampled["chance"][0] == pytest.approx(whole["chance"][0], abs=0.08)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ws.Ranker([]), "list of parts"),
        (lambda: ws.Ranker([FIRST], weights=[1]), "3 numbers"),
        (lambda: ws.Ranker([FIRST], power=0), "above 0"),
        (lambda: ws.Ranker([FIRST.vary(unit="lemma")]), "unit to the ranker"),
        (lambda: ws.Ranker([FIRST]).build(TOY), "no weights"),
        (lambda: ws.Ranker([FIRST]).fit(TOY, "nouns"), "cue, response and part"),
        (lambda: ws.Ranker([FIRST], weights=[1, 0, 0]).neighbours(TOY, "owl"), "owl"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ws.WslabError, match=message):
        call()
