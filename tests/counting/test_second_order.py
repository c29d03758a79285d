from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab._base import memory
from wslab.counting.context import Cuts

WORDS = [a + b for a in "abcdefghi" for b in "klmnopqrs"]  # more than one block of columns
TEXTS = [list(text) for text in np.random.default_rng(0).choice(WORDS, (12, 70))]


@pytest.fixture(scope="module")
def corpus():
    return ws.Corpus.from_texts(map(" ".join, TEXTS))


def naive(corpus, size, links=5000, min_link=1, stop_words=()):
    words = list(corpus.vocabulary.index)
    first = np.zeros((len(words), len(words)), int)
    for text in TEXTS:
        for i, word in enumerate(text):
            for other in text[max(0, i - size) : i] + text[i + 1 : i + 1 + size]:
                first[words.index(word), words.index(other)] += 1
    paths = np.zeros_like(first)
    for link in [i for i, word in enumerate(words) if word not in stop_words][:links]:
        for target in range(len(words)):
            if first[target, link] >= min_link:
                paths[target] += first[target, link] * first[link]
    return pd.DataFrame(paths, words, words)


@pytest.mark.parametrize("stop_words", [(), ("ak", "bl")])
@pytest.mark.parametrize("options", [{}, {"links": 9}, {"min_link": 2}])
@pytest.mark.parametrize("size", [1, 3])
def test_counts_and_marginals_are_those_of_a_naive_count(
    corpus, size, options, stop_words, monkeypatch
):
    monkeypatch.setattr("wslab.methods.contexts.second_order.LINKS_AT_ONCE", 3)
    monkeypatch.setattr("wslab.methods.contexts.second_order.COLUMNS_AT_ONCE", 64)
    expected = naive(corpus, size, **options, stop_words=stop_words)
    space = ws.count(corpus, ws.SecondOrder(size, **options), stop_words=stop_words)
    np.testing.assert_array_equal(space.matrix, expected.loc[space.rows, space.columns])
    np.testing.assert_array_equal(space.marginals.rows, expected.sum(axis=1)[space.rows])
    np.testing.assert_array_equal(space.marginals.columns, expected.sum()[space.columns])
    assert space.marginals.total == expected.sum().sum()


def test_a_row_does_not_depend_on_the_other_rows_or_columns(corpus):
    full = ws.count(corpus, ws.SecondOrder(2)).weight("pmi").to_frame()
    few = ws.count(corpus, ws.SecondOrder(2), ["cm", "unknown", "ak"], dims=5).weight("pmi")
    np.testing.assert_allclose(few.matrix[[0, 2]], full.loc[["cm", "ak"], few.columns])
    assert "unknown" not in few


def test_the_cutoff_empties_cells_and_leaves_the_marginals(corpus):
    full, cut = (ws.count(corpus, ws.SecondOrder(1), cutoff=n) for n in (0, 6))
    np.testing.assert_array_equal(cut.matrix, np.where(full.matrix >= 6, full.matrix, 0))
    np.testing.assert_array_equal(cut.marginals.rows, full.marginals.rows)


def test_a_recipe_varies_its_window(corpus):
    recipe = ws.Recipe(context=ws.SecondOrder(1, links=9), weighting="frequency").vary(window=2)
    assert eval(repr(recipe)).context == ws.SecondOrder(2, links=9)
    np.testing.assert_array_equal(recipe.build(corpus).matrix, naive(corpus, 2, links=9))


def test_lines_show_both_steps_through_the_heaviest_link():
    toy = ws.Corpus.from_texts(
        ["owl hoots", "owl hoots", "hoots loudly", "owl flies loudly", "x y"]
    )
    view = toy.view
    lines = ws.SecondOrder(1).lines(toy, view.require("owl"), "loudly", Cuts(), None)
    assert lines.attrs == {"matches": 3, "link": "hoots"}
    assert (lines["word"] + " " + lines["right"]).tolist() == ["owl hoots"] * 2 + ["hoots loudly"]
    assert ws.SecondOrder(1).lines(toy, view.require("owl"), "y", Cuts(), 5).empty


def test_a_matrix_too_large_for_memory_is_refused(corpus, monkeypatch):
    monkeypatch.setattr(memory, "budget", lambda: 1_600)
    with pytest.raises(ws.WslabError, match="fewer targets or dims"):
        ws.count(corpus, ws.SecondOrder(1))


@pytest.mark.parametrize("options", [{"size": (1, 2)}, {"links": 0}, {"boundary": "page"}])
def test_bad_settings(options):
    with pytest.raises(ws.WslabError):
        ws.SecondOrder(**options)


def test_an_executor_gives_the_same_dense_rows():
    toy = ws.Corpus.from_texts(["v x y z w x", "y z x w"])
    with ThreadPoolExecutor(1) as executor:
        shared = ws.count(toy, ws.SecondOrder(1), executor=executor)
    assert shared.weight().to_frame().equals(ws.count(toy, ws.SecondOrder(1)).weight().to_frame())
