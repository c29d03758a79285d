import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist

import wslab as ws
from wslab import neighbourhoods
from wslab.neighbourhoods import density


@pytest.fixture
def space():
    points = np.random.default_rng(0).random((40, 3))
    return ws.Space.from_frame(pd.DataFrame([*points, [0, 0, 0]]).rename("w{}".format))


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_density_equals_a_plain_count(space, metric, monkeypatch):
    monkeypatch.setattr(neighbourhoods, "BLOCK", 7)
    points, found = space.matrix[:40], density(space, metric=metric)
    radius = np.sort(pdist(points, metric))[38]  # the 39th of 780 pairs
    assert found.attrs["radius"] == pytest.approx(radius)
    assert len(found) == 40 and (found["neighbours"] == 0).any()
    for row, distances in enumerate(cdist(points, points, metric)):
        others = np.delete(distances, row)
        inside = others[others <= radius + 1e-12]
        expected = [len(inside), inside.mean() if len(inside) else others.min()]
        assert list(found.iloc[row]) == pytest.approx(expected)
    assert list(density(space, "W3", metric=metric).iloc[0]) == pytest.approx(list(found.iloc[3]))


def test_bad_input_gets_a_sentence(space):
    with pytest.raises(ws.WslabError, match="between 0 and 1"):
        density(space, share=5)
    with pytest.raises(ws.WslabError, match="only zeros"):
        density(space, ["w40"])
    with pytest.raises(ws.WslabError, match="two words"):
        density(space.select(["w1"]))


def test_hal_normalisation_makes_distance_blind_to_repetition():
    corpus = ws.Corpus.from_texts(["an owl flies far"] * 5 + ["an eagle flies far"])
    hal = ws.load_recipe("hal").vary(metric="euclidean")
    # One occurrence earns 10 + 10 + 9.
    assert hal.build(corpus).to_frame().loc["owl", "R:far"] == pytest.approx(9 / 29)
    assert hal.build(corpus).distance("owl", "eagle") == pytest.approx(0)
    raw = hal.vary(weighting="frequency").build(corpus)
    assert raw.distance("owl", "eagle") == pytest.approx(4 * np.sqrt(100 + 100 + 81))


def test_optimised_hal_looks_ten_behind_and_five_ahead():
    corpus = ws.Corpus.from_texts([" ".join(f"w{i}" for i in range(25))])
    row = ws.load_recipe("hal-optimised").vary(weighting="frequency").build(corpus).to_frame()
    seen = row.loc["w12"][row.loc["w12"] > 0].to_dict()
    assert seen == {f"L:w{12 - d}": d for d in range(1, 11)} | {
        f"R:w{12 + d}": d for d in range(1, 6)
    }
