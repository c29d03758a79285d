import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab.io import nltk_data
from wslab.scoring.datasets import catalogue
from wslab.scoring.kinds.pool import DRAWS, draws

CLASS = np.arange(14).repeat(9)
TABLE = pd.DataFrame({"word": [f"w{i}" for i in range(len(CLASS))], "class": CLASS, "pool": "x"})


def space(noise, seed=0, without=()):
    vectors = np.eye(14)[CLASS] + np.random.default_rng(seed).normal(0, noise, (len(CLASS), 14))
    return ws.Space.from_frame(pd.DataFrame(vectors, TABLE["word"]).drop(list(without)))


def scored(model, table=TABLE, **options):
    return ws.score(model, table, method="agglo", **options)


def test_the_score_is_the_mean_of_the_drawn_tasks_scored_one_by_one():
    model = space(0.4, without=["w0", "w20"])
    tasks = (TABLE.iloc[rows][["word", "class"]] for rows in draws(CLASS, None, 6, 3))
    slow = pd.DataFrame(scored(model, task, seed=3).summary for task in tasks).mean()
    found = scored(model, seed=3)
    assert found.measures == pytest.approx(slow[["purity", "entropy"]].to_dict())
    assert 0.5 < found.summary["purity"] < 0.95 and found.missing == ["w0", "w20"]


def test_skipped_words_cost_nothing():
    model = space(0.01, without=TABLE["word"][::9])
    assert scored(model, missing="skip").summary["purity"] == pytest.approx(1)
    assert scored(model).summary["purity"] < 0.9


@pytest.mark.parametrize(("ways", "words"), [(6, 42), (9, 45), (5, 45)])
def test_a_task_has_the_workshops_shape(ways, words):
    tasks = list(draws(CLASS, None, ways, 0))
    assert len(tasks) == DRAWS
    assert {(len(set(rows)), len(set(CLASS[rows]))) for rows in tasks} == {(words, ways)}


def test_a_coarse_task_takes_classes_evenly_and_is_scored_by_group():
    group = CLASS < 4
    assert all(group[rows].sum() == 21 for rows in draws(CLASS, group.astype(int), 2, 0))
    by_group = pd.DataFrame(np.eye(2)[group.astype(int)], TABLE["word"])
    result = scored(ws.Space.from_frame(by_group), TABLE.assign(class_2=group), ways=2)
    assert result.summary["purity"] == pytest.approx(1)
    assert result.chance()["purity"] == pytest.approx(0.56, abs=0.02)


def test_a_model_that_is_no_space_scores_alike():
    class Wrapped:
        inner = space(0.4)
        distances, __contains__ = inner.distances, inner.__contains__

    assert scored(Wrapped(), metric="cosine").summary == pytest.approx(scored(space(0.4)).summary)


def test_models_are_compared_on_the_words_that_both_cover():
    whole, gappy, worse = map(scored, [space(0.4), space(0.4, without=["w0", "w9"]), space(0.6)])
    assert ws.compare(whole, gappy).value == 0
    gain = ws.compare(whole, worse)
    assert gain.value == pytest.approx(whole.summary["purity"] - worse.summary["purity"])
    assert 0 < gain.low < gain.value < gain.high and "14 classes" in gain.method
    with pytest.raises(ws.WslabError, match="different draws"):
        ws.compare(whole, scored(space(0.4), seed=1))


def test_few_classes_give_only_a_spread_and_too_few_an_error():
    assert scored(space(0.4), TABLE[CLASS < 8]).estimate().is_spread
    with pytest.raises(ws.WslabError, match="9 classes cannot be drawn from 8"):
        scored(space(0.4), TABLE[CLASS < 8], ways=9)
    with pytest.raises(ws.WslabError, match="three classes"):
        ws.load_task(TABLE[CLASS < 2])


def check_pool(task, least):
    workshop = {w for name in ("nouns", "verbs", "concreteness") for w in ws.load_task(name).words}
    sizes = task.table["class"].value_counts()
    assert task.kind == "pool" and workshop.isdisjoint(task.words)
    assert len(sizes) >= least and sizes.min() >= 6


@pytest.mark.parametrize(("name", "ways"), [("noun", 6), ("verb", 9), ("concreteness", 2)])
def test_the_stand_ins_need_nothing(name, ways, monkeypatch):
    monkeypatch.setattr(catalogue, "at_hand", lambda _: False)
    monkeypatch.setattr(nltk_data, "find", lambda _: None)
    task = ws.load_task(f"{name}-pool")
    check_pool(task, 20)
    assert "stand-in" in task.note and next(iter(task.levels)) == ways


@pytest.mark.slow
def test_the_real_pools(shared, monkeypatch):
    if not (nltk_data.find("wordnet") and nltk_data.find("verbnet3")):
        pytest.skip("needs WordNet and VerbNet")
    monkeypatch.setenv("WSLAB_DATA", str(shared / "gold"))
    nouns, verbs = map(ws.load_task, ["noun-pool", "verb-pool"])
    check_pool(nouns, 56), check_pool(verbs, 38)
    mammals = nouns.table.query("`class` == 'mammal'")
    assert set(mammals["pool"]) == {"Almuhareb-Poesio", "Battig"}


def test_a_sweep_takes_a_pool(sample):
    table = ws.sweep(sample, "verb-pool", ws.Recipe(method="agglo"), window=[1, 2], interval=True)
    assert (table["low"] < table["purity"]).all() and (table["purity"] < table["high"]).all()


def test_the_record_keeps_the_method(tmp_path):
    result = scored(space(0.4))
    result.save(tmp_path / "pool.json")
    assert result.record["options"]["method"] == "agglo"
    assert ws.load_result(tmp_path / "pool.json").facts()["clustering"].endswith("by agglo")
