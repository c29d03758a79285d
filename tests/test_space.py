import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import wslab as ws


@pytest.fixture
def space():
    rows = {"owl": [4, 0, 0], "eagle": [4, 3, 0], "pen": [0, 0, 2], "ghost": [0, 0, 0]}
    return ws.Space(sparse.csr_array(list(rows.values())), rows, ["fly", "hunt", "write"])


def test_the_interface_from_corpus_to_score(sample, tmp_path):
    counts = ws.count(sample, ws.Window(2), targets=["water", "oil"], dims=50_000)
    space = counts.weight("ppmi")
    assert space.matrix.shape == (len(space.rows), len(space.columns))
    again = ws.Space.from_frame(space.to_frame())
    distance = space.distance("water", "oil", metric="hellinger")
    assert again.distance("water", "oil", metric="hellinger") == pytest.approx(distance)

    full = ws.count(sample, ws.Window(2), min_count=100, dims=400).weight("ppmi")
    full = full.reduce("svd", 300, power=0.5)
    assert {"three", "four"} <= set(full.neighbours("two", n=10)["word"])
    full.save_vectors(tmp_path / "v.txt")
    np.testing.assert_array_equal(ws.load_vectors(tmp_path / "v.txt").matrix, full.matrix)

    words, classes = ["two", "three", "four", "he", "she", "they"], list("nnnppp")
    clusters = ws.cluster(full.select(words), 2, method="rbr", seed=0)
    assert (ws.entropy(clusters.labels, classes), ws.purity(clusters.labels, classes)) == (0, 1)
    result = ws.score(full, pd.DataFrame({"word": words, "class": classes}))
    assert result.summary == {"purity": 1, "entropy": 0, "coverage": 1}


def test_neighbours_leave_out_the_word_and_empty_rows(space):
    found = space.neighbours("owl")
    assert found["word"].tolist() == ["eagle", "pen"]
    assert found["distance"].tolist() == pytest.approx([0.2, 1])
    assert space.neighbours("owl", 1, "euclidean").values.tolist() == [["eagle", 3]]


def test_a_matrix_with_unordered_and_repeated_cells():
    matrix = sparse.csr_array(([1, 1, 3, 2], [1, 1, 0, 1], [0, 3, 4]))
    space = ws.Space(matrix, "ab", "xy")
    assert [space.distance("a", "b", metric) for metric in ("euclidean", "cityblock")] == [3, 3]
    assert matrix.indices.tolist() == [1, 1, 0, 1]


def test_top_contexts(space):
    assert space.top_contexts("eagle").values.tolist() == [["fly", 4], ["hunt", 3]]


def test_a_word_is_looked_up_as_written_then_in_lower_case():
    space = ws.Space(np.array([[1], [2], [4]]), ["Turkey", "turkey", "it's"], ["c"])
    found = space.distances(["Turkey", "TURKEY"], ["It’s"], "cityblock")
    assert found["It’s"].tolist() == [3, 2]


def test_selecting_and_weighting_commute(space):
    words = ["pen", "eagle"]
    first = space.select(words).weight("ppmi").to_frame()
    pd.testing.assert_frame_equal(first, space.weight("ppmi").to_frame().loc[words])


@pytest.mark.parametrize("weighting", ["frequency", "probability"])
def test_editing_a_weighted_matrix_leaves_the_counts(space, weighting):
    before = space.to_frame()
    matrix = space.weight(weighting).matrix
    matrix.data[:2] = 0
    matrix.eliminate_zeros()
    pd.testing.assert_frame_equal(space.to_frame(), before)


@pytest.mark.parametrize(
    ("word", "message"), [("eagel", "did you mean 'eagle'"), ("ghost", "only zeros"), (3, "string")]
)
def test_missing_words(space, word, message):
    assert word not in space
    with pytest.raises(ws.WslabError, match=message):
        space.distance("owl", word)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (pd.DataFrame({"word": ["owl"], "fly": [1]}), "put the words in the index"),
        (pd.DataFrame({"fly": [1, None]}, ["owl", "pen"]), "'pen', column 'fly'"),
        (pd.DataFrame({"fly": [1, 2]}, ["owl", "owl"]), "two rows"),
    ],
)
def test_bad_frames(frame, message):
    with pytest.raises(ws.WslabError, match=message):
        ws.Space.from_frame(frame)


def test_words_stay_text_in_html():
    html = ws.Space(np.array([[1], [0]]), ["<i>a", "<i>b"], ["<i>c"])._repr_html_()
    assert "<i>" not in html and "&lt;i&gt;b" in html
