import json
from itertools import product

import pytest
from scipy.spatial.distance import cdist

import wslab as ws

RECIPE = ws.Recipe(dims=500)
WORDS = {"a": ["two", "three", "water"], "b": ["he", "she", "four"], "c": ["oil", "city", "they"]}


def test_each_row_is_that_settings_score(sample):
    grid = {"metric": ["cosine", "euclidean"], "window": [1, 5], "size": [0.5, None]}
    table = ws.sweep(sample, WORDS, RECIPE, **grid)
    expected = [
        {"metric": metric, "window": window, "size": size}
        | RECIPE.vary(metric=metric, window=window).score(sample.subset(size), WORDS).summary
        for metric, window, size in product(*grid.values())
    ]
    assert table.to_dict("records") == expected
    assert json.loads(json.dumps(table.attrs))["measure"] == "purity"


def test_values_get_readable_labels(sample):
    table = ws.sweep(sample, WORDS, context=[ws.Window(1)], metric=cdist, dims={"few": 50})
    assert table.iloc[0, :3].tolist() == ["Window(1)", "cdist", "few"]


def test_an_impossible_combination_leaves_its_reason(sample):
    table = ws.sweep(sample, WORDS, RECIPE, weighting=["pmi", "ppmi"], metric="kl")
    assert table["purity"].isna().tolist() == [True, False]
    assert "negative" in table["problem"][0] and table["problem"][1] == ""


def test_intervals(sample):
    table = ws.sweep(sample, "synonyms", RECIPE, interval=True, window=[2])
    expected = RECIPE.score(sample, "synonyms").interval()
    assert table[["low", "high"]].values.tolist() == expected.values.tolist()


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"widow": [1]}, "did you mean 'window'"),
        ({"metric": ["cosine", "cosin"]}, "did you mean 'cosine'"),
        ({"method": ["rbr", "rbrr"]}, "did you mean 'rbr'"),
        ({"window": []}, "no values"),
        ({"ways": [50, 60]}, "fewer clusters"),
    ],
)
def test_bad_grids(grid, message, sample):
    with pytest.raises(ws.WslabError, match=message):
        ws.sweep(sample, WORDS, RECIPE, **grid)
