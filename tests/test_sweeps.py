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


def test_a_sweep_resumes_from_its_file(sample, tmp_path, monkeypatch):
    path, scored, score = tmp_path / "results.jsonl", [], ws.Recipe.score

    def noted(recipe, *arguments, **options):
        scored.append(recipe.context.size)
        return score(recipe, *arguments, **options)

    whole = ws.sweep(sample, "wordsim353", window=[1, 2, 3])
    ws.sweep(sample, "wordsim353", results=path, window=[1, 2])
    path.write_bytes(path.read_bytes()[:-9])  # as a kill would leave it
    monkeypatch.setattr(ws.Recipe, "score", noted)
    for _ in range(2):
        assert ws.sweep(sample, "wordsim353", results=path, window=[1, 2, 3]).equals(whole)
    assert sorted(scored) == [2, 3]
    ws.sweep(sample.subset(0.5), "wordsim353", results=path, window=[1])
    assert scored[-1] == 1
    path.write_text("my notes")
    with pytest.raises(ws.WslabError, match="left alone"):
        ws.sweep(sample, "wordsim353", results=path, window=[1])


def test_held_out_selection_looks_at_the_development_task_only(sample):
    grid = {"window": [1, 5, 25]}
    table = ws.sweep(sample, "simlex999", choose_on="wordsim353", **grid)
    development = ws.sweep(sample, "wordsim353", **grid)["spearman"]
    assert list(table["development"]) == list(development)
    assert list(table["chosen"]) == list(development == development.max())
    assert f"Window({table.query('chosen')['window'].item()})" in table.attrs["chosen"]
    with pytest.raises(ws.WslabError, match="the test itself"):
        ws.sweep(sample, "simlex999", choose_on="simlex999", **grid)
