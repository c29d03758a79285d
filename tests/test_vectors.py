"""Arithmetic on a space's rows, and counting on given columns."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import wslab as ws
from wslab import ui


@pytest.fixture(params=[np.array, sparse.csr_array])
def space(request):
    cells = [[3, 0, 0], [0, 4, 0], [3, 0, 4], [0, 3, 4], [0, 0, 1], [0, 0, 0]]
    words = ["man", "woman", "king", "queen", "throne", "wug"]
    return ws.Space(request.param(np.array(cells)), words, ["he", "she", "reigns"])


def test_neighbours_of_a_vector(space):
    point = space.vector("king") - space.vector("man")
    for given in (point, point[::-1], point[["reigns"]]):
        assert space.neighbours(given, 2).values.tolist() == [
            ["throne", 0],
            ["king", pytest.approx(0.2)],
        ]
    for bad, cause in [(point * 0, "only zeros"), (pd.Series({"it": 1}), "other columns")]:
        with pytest.raises(ws.WslabError, match=cause):
            space.neighbours(bad)


def test_an_analogy_leaves_its_three_words_out(space):
    # (0.6, 0, 0.8) - (1, 0, 0) + (0, 1, 0), against (0, 0.6, 0.8)
    found = space.analogy("man", "king", "woman")
    assert found["word"].tolist() == ["queen", "throne"]
    assert found["distance"][0] == pytest.approx(1 - 1.24 / 1.8**0.5)


def test_an_axis_has_its_first_pole_positive(space):
    expected = np.array([-1, 1, -0.6, 0.6, 0, np.nan]) / 2**0.5
    np.testing.assert_allclose(space.axis(["woman"], "man"), expected)
    for poles in ((["man"], []), (["man"], ["Man"]), (["man"], ["wug"])):
        with pytest.raises(ws.WslabError):
            space.axis(*poles)


def test_a_map_of_chosen_words(space):
    figure = ui.plot_map(space.select(["man", "king", "queen"]))
    assert figure.axes
    with pytest.raises(ws.WslabError, match="'wug' has only zeros"):
        ui.plot_map(space)


@pytest.mark.parametrize("context", [ws.Window(2), ws.Window(1, "separate"), ws.Links()])
def test_counting_on_another_spaces_contexts(sample, context):
    early, late = sample.subset(0.1), sample.subset(0.1, 1)
    columns = ws.count(early, context, ["water"], dims=3_000).columns
    ours = ws.count(late, context, ["water", "city"], contexts=columns).weight("pmi").to_frame()
    whole = ws.count(late, context, ["water", "city"]).weight("pmi").to_frame()
    assert not columns.isin(whole.columns).all()
    pd.testing.assert_frame_equal(ours, whole.reindex(columns=columns, fill_value=0.0))
    with pytest.raises(ws.WslabError, match="None of these contexts"):
        ws.count(late, context, ["water"], contexts=["dobj-of:eat"])
