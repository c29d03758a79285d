import json
from math import log

import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab._base.errors import WslabWarning

TOY = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke", "an owl hoots"])
RAW = ws.Recipe(context=ws.Window(1), weighting="frequency")
PAIRS = pd.DataFrame({"a": ["owl", "owl"], "b": ["bat", "wug"]})


def test_pairs_come_back_in_their_own_order_with_nothing_dropped():
    rows = [("Owl ", "bat"), ("owl", "wug"), (None, "cup"), ("an owl", "bat"), ("owl", "an")]
    table = pd.DataFrame(rows, [9, 9, 2, 1, 0], ["prime", "target"]).assign(rt=range(5))
    found = ws.measure(table, TOY, ("prime", "target"), RAW)
    pd.testing.assert_frame_equal(found[list(table)], table)
    assert found["prime_frequency"].tolist() == [2, 2, 0, 2, 2]
    np.testing.assert_allclose(found["similarity"], [12**-0.5, np.nan, np.nan, np.nan, 0])
    # "an" is half of owl's contexts, and a sixth of the corpus.
    np.testing.assert_allclose(found["pmi"], [np.nan, np.nan, np.nan, np.nan, log(3)])
    np.testing.assert_allclose(found["together"], [0, np.nan, np.nan, np.nan, 2])
    assert [problem[-14:] for problem in found["problem"]] == [
        *("", " in the corpus", " cell is empty", " with phrases=", ""),
    ]


@pytest.mark.parametrize("weighting", ["ppmi", "local-pmi"])
def test_a_word_does_not_depend_on_the_other_stimuli(sample, weighting):
    recipe, rare = ws.Recipe(dims=300, weighting=weighting), sample.vocabulary.index[6000:6300]
    alone = ws.measure(pd.DataFrame({"word": ["water"]}), sample, recipe=recipe)
    among = ws.measure(pd.DataFrame({"word": ["water", *rare]}), sample, recipe=recipe)
    assert alone.iloc[0].tolist() == pytest.approx(among.iloc[0].tolist())
    assert 0 < alone["density"].item() < 1


def test_density_ranks_a_word_among_those_as_frequent():
    # On a circle, the common words are packed close, and each group thins out along its arc.
    steps = np.linspace(0, 1, 500) ** 2
    angles = np.concatenate([0.1 * steps, 1 + 2 * steps])
    words = [f"w{n}" for n in range(1_000)]
    rows = np.column_stack([np.cos(angles), np.sin(angles)])
    space = ws.Space(rows, words, ["x", "y"], frequencies=np.repeat([900, 30], 500))
    found = ws.measure(pd.DataFrame({"word": ["w5", "w499", "w505", "w999"]}), space)
    np.testing.assert_allclose(found["density"], [1, 0, 1, 0], atol=0.05)


@pytest.mark.slow
def test_density_does_not_follow_frequency_in_the_bundled_space():
    wiki = ws.load_vectors("wikipedia")
    found = ws.measure(pd.DataFrame({"word": wiki.rows[::40]}), wiki)
    assert abs(found["density"].corr(found["frequency"], method="spearman")) < 0.1
    assert found["density"].quantile([0.25, 0.75]).tolist() == pytest.approx([0.25, 0.75], abs=0.07)


def test_only_the_distance_goes_by_the_metric():
    cosine, euclidean = (
        ws.measure(PAIRS, TOY, ("a", "b"), RAW.vary(metric=m)) for m in ("cosine", "euclidean")
    )
    pd.testing.assert_frame_equal(*(t.drop(columns="distance") for t in (cosine, euclidean)))
    assert euclidean["distance"][0] == pytest.approx(6**0.5)  # an 2, hoots 1, a 1


def test_a_space_gives_what_it_has_and_no_more():
    space = RAW.build(TOY)
    found = ws.measure(PAIRS, space, ("a", "b"))
    assert list(found)[2:] == ["a_frequency", "b_frequency", "similarity", "distance", "problem"]
    np.testing.assert_allclose(found["b_frequency"], [1, np.nan])  # unknown, which is not 0
    assert found["problem"].tolist() == ["", "'wug' has no vector in the space"]
    bare = ws.measure(PAIRS, space.to_gensim(), ("a", "b"))
    assert list(bare)[2:] == ["similarity", "distance", "problem"]
    np.testing.assert_allclose(bare["similarity"], [12**-0.5, np.nan])


def test_any_model_that_builds_a_space_and_its_record():
    for model in ("hal", ws.Joined(RAW, RAW)):
        found = ws.measure(PAIRS, TOY, ("a", "b"), model)
        built = (ws.load_recipe(model) if model == "hal" else model).build(TOY)
        assert found["distance"][0] == pytest.approx(built.distance("owl", "bat"))
    record = json.loads(json.dumps(found.attrs["record"]))
    assert record["corpus"]["fingerprint"] == TOY.fingerprint
    assert record["settings"]["recipe"]["code"] == repr(model)
    assert record["settings"]["context"]["code"] == "ws.Window(2)"


@pytest.mark.parametrize(
    ("source", "recipe", "message"),
    [
        ("english", None, "ws.load_corpus"),
        (RAW.build(TOY), RAW, "a space takes no recipe"),
        (TOY, ws.FirstOrder(), "no vectors"),
        (TOY, "wug", "no recipe 'wug'"),
    ],
)
def test_what_cannot_be_measured_in_is_refused(source, recipe, message):
    with pytest.raises(ws.WslabError, match=message):
        ws.measure(PAIRS, source, "a", recipe)


def test_a_file_with_a_title_and_a_column_that_is_taken(tmp_path):
    (tmp_path / "s.csv").write_text("My stimuli\n\nWord;frequency\nowl;007\ncup;high\n")
    with pytest.warns(WslabWarning, match="corpus_frequency"):
        found = ws.measure(tmp_path / "s.csv", TOY)
    assert found[["frequency", "corpus_frequency"]].values.tolist() == [["007", 2], ["high", 1]]


def test_empty_and_unknown_tables_and_missing_columns():
    for rows in ([], [("wug", "blick")]):
        found = ws.measure(pd.DataFrame(rows, columns=["a", "b"]), TOY, ("a", "b"))
        assert len(found) == len(rows) and found["similarity"].isna().all()
    with pytest.raises(ws.WslabError, match="no column of words 'word'"):
        ws.measure(pd.DataFrame({"item": ["owl"]}), TOY)
