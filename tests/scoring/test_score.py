from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import wslab as ws

SPACE = ws.Space(np.array([[4, 1], [3, 1], [1, 5], [1, 2]]), ["oak", "elm", "cod", "eel"], "ab")
CLASSES = {"tree": ["oak", "elm"], "fish": ["cod", "eel"]}
RATINGS = pd.DataFrame({"word1": "oak", "word2": ["elm", "eel", "cod"], "score": [3, 2, 1]})


def test_whatever_holds_vectors_is_scored(tmp_path):
    SPACE.save_vectors(path := tmp_path / "v.txt")
    keyed = SPACE.to_gensim()
    frames = SPACE.to_frame(), SPACE.to_triples()
    for model in (keyed, SimpleNamespace(wv=keyed), *frames, path, str(path)):
        assert ws.score(model, CLASSES).summary["purity"] == 1
        assert ws.score(model, RATINGS).summary["spearman"] == pytest.approx(1)


def test_a_model_of_ones_own_is_not_taken_for_gensims():
    class Mine:
        wv = None
        distances = SPACE.distances
        __contains__ = SPACE.__contains__

    assert isinstance(ws.score(Mine(), RATINGS).model, Mine)


@pytest.mark.parametrize("model", ["best", ws.Recipe(), np.eye(2), {"oak": [1, 2]}, None])
def test_what_is_no_model(model):
    with pytest.raises(ws.WslabError, match="is not a model"):
        ws.score(model, CLASSES)


@pytest.mark.parametrize(("task", "limit"), [(RATINGS, "1,000,000"), (CLASSES, "10,000")])
def test_too_many_resamples(task, limit):
    result = ws.score(SPACE, task)
    with pytest.raises(ws.WslabError, match=f"limit is {limit} "):
        result.interval(n=10**9)
    with pytest.raises(ws.WslabError, match=f"limit is {limit} "):
        ws.compare(result, result, n=10**9)
