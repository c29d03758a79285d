import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab.metrics import KL_SMOOTHING, METRICS

FRAME = pd.DataFrame(
    [[3, 4, 0], [4, 3, 0], [0, 3, 4], [0, 0, 1]], ["owl", "bat", "cat", "pen"], ["x", "y", "z"]
)
SPACE = ws.Space.from_frame(FRAME)
CLASSES = {"bird": ["owl", "eagle", "Duck"], "tool": ["knife", "spoon"]}


@pytest.fixture(scope="module")
def corpus():
    texts = ["the owl flew", "the eagle flew", "an owl sang", "my knife broke", "my spoon broke"]
    return ws.Corpus.from_texts([*texts, "my duck broke <b>&", "flew owl", "owl then flew"])


def test_shares_of_the_cosine_by_hand():
    why = ws.explain(SPACE, "owl", ["bat", "cat"])
    # Unit rows (.6, .8, 0) against (.8, .6, 0) and (0, .6, .8).
    assert why.similarity == pytest.approx((0.96 + 0.48) / 2)
    assert list(why.contexts["context"]) == ["y", "x"]
    assert list(why.contexts["contribution"]) == pytest.approx([0.48, 0.24])
    assert list(why.contexts["share"]) == pytest.approx([2 / 3, 1 / 3])
    assert why.contexts["partner"][1] == "bat"
    assert ws.explain(SPACE, "owl").others == ["bat"]


@pytest.mark.parametrize("metric", ["cosine", "euclidean", "cityblock", "hellinger", "kl"])
@pytest.mark.parametrize("seed", range(3))
def test_the_parts_add_up_to_each_metrics_distance(metric, seed):
    a, b = rows = np.random.default_rng(seed).poisson(1, (2, 20))
    space = ws.Space.from_frame(pd.DataFrame(rows, ["a", "b"]))
    result = ws.score(space, {"one": ["a"], "two": ["b"]}, metric=metric)
    found = ws.explain(result, "a", "b").contexts["contribution"].sum()
    floor = KL_SMOOTHING / 20
    p = (1 - KL_SMOOTHING) * a / a.sum() + floor
    expected = {
        "cosine": lambda: 1 - found,
        "euclidean": lambda: np.sqrt(a @ a + b @ b - 2 * found),
        "cityblock": lambda: a.sum() + b.sum() - 2 * found,
        "hellinger": lambda: 2 - 2 * found,
        "kl": lambda: p @ np.log(p / floor) - found,
    }[metric]()
    assert space.distance("a", "b", metric) == pytest.approx(expected, rel=1e-4)


def test_a_users_metric_is_not_passed_off_as_explained():
    def mine(a, b):
        return METRICS["cityblock"](a, b)

    why = ws.explain(ws.score(SPACE, {"a": ["owl", "bat"], "b": ["pen"]}, metric=mine), "owl")
    assert why.measure == "cosine"
    assert "mine cannot be taken apart" in why.note


@pytest.mark.parametrize("options", [{}, {"idf": True}])
def test_a_misplaced_word_is_set_against_its_cluster(corpus, options):
    result = ws.Recipe(context=ws.Window(1), **options).score(corpus, CLASSES)
    why = ws.explain(result, "duck")
    assert why.others == ["knife", "spoon"]
    assert set(why.contexts["context"]) == {"my", "broke"}
    clustered = result.clusters.distances.rename(index=str.lower)
    assert why.similarity == pytest.approx(1 - clustered.loc["duck", why.others].mean())
    html = why._repr_html_()
    assert "class bird; with tool (2)" in html
    assert "broke &lt;b&gt;&amp;" in html


@pytest.mark.parametrize(
    ("window", "column", "expected"),
    [
        (ws.Window(1, "separate"), "R:flew", [("the", "flew")]),
        (ws.Window(1, "separate"), "L:flew", [("flew", "")]),
        (ws.Window(2, "right"), "flew", [("the", "flew"), ("", "then flew")]),
    ],
)
def test_lines_are_those_of_the_very_cell(corpus, window, column, expected):
    counts = ws.count(corpus, window)
    lines = ws.explain(counts.weight().select(["owl", "eagle"]), "owl").lines(column, n=None)
    assert list(zip(lines["left"], lines["right"], strict=True)) == expected
    assert len(lines) == counts.to_frame().loc["owl", column]


def test_a_reduced_cosine_is_traced_to_the_original_contexts(corpus):
    recipe = ws.Recipe(reduction=ws.Reduction("svd", 4, power=0.5))
    space = recipe.build(corpus, ["owl", "eagle"])
    why = ws.explain(space, "owl", "eagle")
    assert why.similarity == pytest.approx(1 - space.distance("owl", "eagle"), abs=1e-5)
    assert "sang" in set(why.contexts["context"])  # which the eagle never did
    assert list(why.lines("sang")["right"]) == ["sang"]


def test_other_metrics_say_that_they_are_explained_before_the_reduction():
    task = {"a": ["owl", "bat"], "b": ["pen"]}
    why = ws.explain(ws.score(SPACE.reduce("svd", 2), task, metric="cityblock"), "owl", "bat")
    assert (why.similarity, set(why.contexts["context"])) == (6, {"x", "y"})
    assert "before it" in why.note


def test_words_that_share_nothing():
    why = ws.explain(SPACE, "owl", "pen")
    assert why.similarity == 0
    assert "from 0 contexts" in why._repr_html_()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda corpus: ws.explain(SPACE, "owls"), "did you mean 'owl'"),
        (lambda corpus: ws.explain(corpus, "owl"), "give a space"),
        (lambda corpus: ws.explain(SPACE, corpus, "owl"), "is not a word"),
        (lambda corpus: ws.explain(SPACE, "owl", []), "no word to compare"),
        (lambda corpus: ws.explain(SPACE, "owl").lines(), "not counted from a corpus"),
        (lambda corpus: ws.explain(ws.count(corpus), "owl").lines("zzz"), "no context 'zzz'"),
        (lambda corpus: ws.Recipe().score(corpus, {"a": ["x"], "b": ["y"]}), "check their spel"),
    ],
)
def test_bad_input_gets_a_sentence(corpus, call, message):
    with pytest.raises(ws.WslabError, match=message):
        call(corpus)
