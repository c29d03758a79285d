import json

import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab.weighting import shifted_ppmi

WORDS = {"number": ["two", "three", "four"], "pronoun": ["he", "she", "they"]}
SVD = ws.Recipe(dims=300, reduction=ws.Reduction("svd", 10, power=0.5, fit_on=100))
RECIPES = [
    ws.Recipe(),
    ws.Recipe(context=ws.Window((1, 3), "separate", shape="harmonic"), dims=None, metric="kl"),
    ws.Recipe(stop_words=["the", "of"], min_count=3, cutoff=2, weighting="pmi"),
    ws.Recipe(dims=np.int64(40), stop_words="english", method="direct", prune=True, idf=True),
    SVD,
]


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_prints_as_the_python_that_rebuilds_it(recipe):
    again = eval(repr(recipe), {"ws": ws})
    assert again == recipe and hash(again) == hash(recipe)


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_row_does_not_depend_on_the_other_rows(recipe, sample):
    alone = recipe.build(sample, ["water"])
    among = recipe.build(sample, ["the", "water", "zzyzx", "oil"]).select(["water"])
    assert "water" in alone and alone.columns.equals(among.columns)
    np.testing.assert_allclose(alone.to_frame(), among.to_frame())


def test_a_recipe_scores_as_the_whole_space_does(sample):
    whole = ws.score(ws.count(sample, ws.Window(2), dims=50_000).weight("ppmi"), "wordsim353")
    assert ws.Recipe().score(sample, "wordsim353").summary == pytest.approx(whole.summary)


def test_a_reduction_is_fitted_on_the_commonest_words_and_others_are_projected(sample):
    space = ws.count(sample, ws.Window(2), dims=300, min_count=20).weight("ppmi")
    _, sigma, v = np.linalg.svd(space.matrix[:100].toarray(), False)
    words = [space.rows[5], space.rows[900]]
    expected = space.select(words).matrix @ v[:10].T / np.sqrt(sigma[:10])
    found = SVD.build(sample, words).matrix
    np.testing.assert_allclose(np.abs(found), np.abs(expected), atol=1e-8)


def test_resampled_documents_keep_the_columns_that_the_reduction_was_fitted_on(sample):
    plain = SVD.vary(rank=None)
    resampled = plain.build(sample.resampled(0), ["water"])
    assert resampled.columns.equals(plain.build(sample, ["water"]).columns)
    assert SVD.score(sample, WORDS).interval(n=3).loc["purity", "high"] == 1


def test_vary_changes_only_what_is_named():
    recipe = ws.Recipe(context=ws.Window(2, "left", shape="triangular"), method="direct")
    assert recipe.vary(window=5).context == ws.Window(5, "left", shape="triangular")
    assert recipe.vary(rank=50, power=0).reduction == ws.Reduction("svd", 50, power=0)
    assert recipe.vary(rank=50).vary(rank=None) == recipe
    assert recipe.vary(metric="kl").method is None


def test_the_metric_travels_with_the_space(sample):
    space = ws.Recipe(metric="kl").build(sample, ["two", "three", "he"])
    expected = space.distance("two", "he", "kl")
    assert space.select(["two", "he"]).distance("two", "he") == expected
    assert ws.cluster(space, 2).method == "agglo"


def test_editing_a_built_space_does_not_reach_the_next(sample):
    recipe = ws.Recipe(weighting="frequency")
    recipe.build(sample, ["water"]).matrix.data[:] = 0
    assert "water" in recipe.build(sample, ["water"])


@pytest.mark.parametrize("recipe", [ws.Recipe(metric="hellinger"), SVD])
@pytest.mark.parametrize("word", ["Two", "water"])
def test_neighbours_are_among_the_commonest_words(recipe, word, sample):
    common = [w for w in ws.count(sample, min_count=500).rows[:60] if w != word.lower()]
    expected = recipe.build(sample, [word, *common]).neighbours(word, 5)
    pd.testing.assert_frame_equal(recipe.neighbours(sample, word, 5, among=60), expected)


def test_a_result_records_how_it_was_made(sample):
    record = json.loads(json.dumps(SVD.score(sample, WORDS, seed=3).record))
    assert record["corpus"]["fingerprint"] == sample.fingerprint
    assert (record["recipe"]["code"], record["seed"]) == (repr(SVD), 3)
    assert record["version"] == ws.__version__


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: ws.Recipe(metric="cosin"), "did you mean 'cosine'"),
        (lambda c: ws.Recipe(context=2), r"ws\.Window\(2\)"),
        (lambda c: ws.Recipe(reduction=300), "not a reduction"),
        (lambda c: ws.Recipe(metric="kl", method="rbr"), "cosine only"),
        (lambda c: ws.Recipe().vary(widow=2), "did you mean 'window'"),
        (lambda c: ws.Recipe().score("sample", "nouns"), "not a corpus"),
        (lambda c: ws.Recipe().neighbours(c, "watter"), "'water'"),
        (lambda c: SVD.vary(metric="kl").score(c, WORDS), "negative weights"),
    ],
)
def test_bad_input(call, message, sample):
    with pytest.raises(ws.WslabError, match=message):
        call(sample)


@pytest.mark.parametrize("weighting", ["ppmi", "local-pmi", "log-context-entropy"])
def test_a_rare_words_neighbours_are_those_of_a_space_that_holds_it(sample, weighting):
    recipe = ws.Recipe(weighting=weighting, dims=500)
    *common, rare = sample.vocabulary.index[[*range(200), 600]]
    expected = recipe.build(sample, [*common, rare]).neighbours(rare, 5)
    found = recipe.neighbours(sample, rare, 5, among=200)
    assert list(found["word"]) == list(expected["word"])
    assert list(found["distance"]) == pytest.approx(list(expected["distance"]))


@pytest.mark.parametrize("block", [30_000, 700])
def test_neighbours_are_the_nearest_of_all_words_seen_20_times(sample, block, monkeypatch):
    monkeypatch.setattr("wslab.model.ROWS_AT_ONCE", block)
    words = sample.vocabulary.index[sample.vocabulary >= 20]
    expected = ws.Recipe().build(sample, words).neighbours("river")
    pd.testing.assert_frame_equal(ws.Recipe().neighbours(sample, "river"), expected)


def test_neighbours_reach_past_the_commonest_ten_thousand(english):
    assert "celery" in list(ws.Recipe().neighbours(english, "onion")["word"])


def test_a_weighting_that_changed_under_its_name_is_fitted_again(sample):
    def own(counts, marginals):
        return shifted_ppmi(counts, marginals, k)

    for k, name in [(1, "ppmi"), (5, "shifted-ppmi")]:  # noqa: B007
        ours, named = (SVD.vary(weighting=w).build(sample, ["oil", "water"]) for w in (own, name))
        np.testing.assert_allclose(ours.matrix, named.matrix)
        first_order = (ws.FirstOrder(measure=w).build(sample) for w in (own, name))
        np.testing.assert_allclose(*(m.scores(["oil"], ["crude"]) for m in first_order))


def test_a_local_weighting_is_reduced_and_ranked_as_one_matrix(sample):
    recipe = SVD.vary(weighting="local-pmi")
    common = list(sample.vocabulary.index[: SVD.reduction.fit_on])
    whole = recipe.vary(rank=None).build(sample, common).reduce("svd", 10, power=0.5)
    found = recipe.build(sample, common[:2]).matrix
    np.testing.assert_allclose(found, whole.matrix[:2], atol=1e-8)
    task, recipe = pd.DataFrame({"cue": ["he"], "response": ["it"]}), recipe.vary(rank=None)
    order = list(recipe.build(sample, common).neighbours("he", 100)["word"])
    assert recipe.score(sample, task, candidates=common).items["rank"][0] == order.index("it") + 1


@pytest.mark.parametrize("task", ["association-prediction", "analogies"])
def test_a_space_of_chosen_words_is_not_ranked_among_them_alone(sample, task):
    words = ws.load_task(task).words
    chosen = ws.count(sample, dims=50).select(sample.vocabulary.index[:12])
    for space in (ws.Recipe().build(sample, words), chosen.weight("ppmi")):
        with pytest.raises(ws.WslabError, match="would flatter"):
            ws.score(space, task)


def test_lines_show_the_metadata_of_the_corpus_that_was_given(tmp_path):
    for name in ("owl", "bat"):
        (tmp_path / f"{name}.txt").write_text(f"the {name} flies")
    for genre in ("old", "new"):
        table = pd.DataFrame({"file": ["owl", "bat"], "genre": genre})
        space = ws.Recipe().build(ws.load_corpus(tmp_path, metadata=table), ["owl", "bat"])
        assert set(ws.explain(space, "owl", "bat").lines()["genre"]) == {genre}
