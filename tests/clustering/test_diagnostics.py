from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import wslab as ws
from wslab.clustering.diagnostics import Diagnostics

# Unit rows: owl (1, 0, 0), hen (.6, .8, 0), cup (0, 0, 1), pot (0, .6, .8).
FRAME = pd.DataFrame(
    [[2, 0, 0], [3, 4, 0], [0, 0, 7], [0, 3, 4]],
    ["owl", "hen", "cup", "pot"],
    ["bird", "food", "vessel"],
)


def diagnosed(matrix, labels, form=np.asarray):
    words = [f"w{i}" for i in range(len(matrix))]
    space = ws.Space(form(np.array(matrix, float)), words, "abcdefgh"[: len(matrix[0])])
    return Diagnostics(space, pd.Series(labels, words))


@pytest.fixture
def small():
    return ws.cluster(ws.Space.from_frame(FRAME), 2).diagnose()


def test_descriptive_shares_by_hand(small):
    # The centroids are (.8, .4, 0) and (0, .3, .9).
    found = small.descriptive()
    assert found["feature"].tolist() == ["bird", "food", "vessel", "food"]
    assert found["share"].tolist() == pytest.approx([0.8, 0.2, 0.9, 0.1])
    assert small.descriptive(1)["feature"].tolist() == ["bird", "vessel"]


def test_discriminating_shares_by_hand(small):
    # The centroids differ by (.8, .1, -.9).
    found = small.discriminating().query("cluster == 0")
    assert list(found["sign"] + found["feature"]) == ["-vessel", "+bird", "+food"]
    assert found["share"].tolist() == pytest.approx(np.array([81, 64, 1]) / 146)


def test_z_scores_by_hand(small):
    found = small.z_scores
    assert found["internal"].tolist() == pytest.approx([0.6, 0.6, 0.8, 0.8])
    assert found["external"].tolist() == pytest.approx([0, 0.24, 0, 0.24])
    assert found["internal_z"].tolist() == [0, 0, 0, 0]
    assert found["external_z"].tolist() == pytest.approx([-1, 1, -1, 1])


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_z_scores_are_those_of_the_cosine_matrix(form):
    matrix, labels = np.random.default_rng(0).random((12, 6)), np.arange(12) % 3
    units = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    cosines, found = units @ units.T, diagnosed(matrix, labels, form).z_scores
    np.fill_diagonal(cosines, np.nan)
    for number in range(3):
        inside = labels == number
        for name, others in (("internal_z", inside), ("external_z", ~inside)):
            means = np.nanmean(cosines[np.ix_(inside, others)], axis=1)
            assert found[name][inside].tolist() == pytest.approx(
                (means - means.mean()) / means.std()
            )


def test_a_lone_word_and_a_lone_cluster_have_nothing_to_compare_with():
    assert np.isnan(diagnosed([[1, 0], [1, 1], [0, 1]], [0, 0, 1]).z_scores["internal_z"]["w2"])
    one = diagnosed([[1, 0], [1, 1]], [0, 0])
    assert one.discriminating().empty
    assert one.z_scores["external_z"].isna().all()


def test_summaries_find_the_two_halves_of_a_mixed_cluster():
    # Every word has a, which therefore goes with no feature more often than expected.
    rows = [[2, 1, 1, 0, 0]] * 3 + [[2, 0, 0, 1, 1]] * 2
    mixed = diagnosed(rows, [0] * 5)
    assert mixed.itemsets()["features"].tolist() == [tuple("abc"), tuple("ade")]
    assert mixed.itemsets()["words"].tolist() == [("w0", "w1", "w2"), ("w3", "w4")]
    assert mixed.itemsets(support=4)["features"].tolist() == [("a",)]
    assert mixed.itemsets(support=6).empty
    assert mixed.cliques()["features"].tolist() == [tuple("bc"), tuple("de")]
    assert mixed.cliques()["support"].tolist() == [3, 2]


@pytest.mark.parametrize("seed", range(5))
def test_summaries_equal_a_search_of_all_subsets(seed):
    has = np.random.default_rng(seed).random((10, 7)) < 0.5
    has[:, 0] |= ~has.any(axis=1)
    frame, found = pd.DataFrame(has, columns=list("abcdefg")), diagnosed(has, [0] * 10)
    subsets = [c for size in range(1, 8) for c in combinations("abcdefg", size)]

    def words(*features):
        return frame[list(features)].all(axis=1).sum()

    def linked(features):
        return all(10 * words(a, b) > words(a) * words(b) for a, b in combinations(features, 2))

    frequent = {frozenset(s) for s in subsets if words(*s) >= 3}
    cliques = {frozenset(s) for s in subsets if len(s) > 1 and linked(s)}
    for table, sets in ((found.itemsets(7, 3), frequent), (found.cliques(7), cliques)):
        maximal = {s for s in sets if not any(s < other for other in sets)}
        assert set(map(frozenset, table["features"])) == maximal


def test_the_table_unites_descriptive_and_discriminating_features(small):
    table = small.table(1)
    assert list(table.index) == ["bird", "vessel"]
    assert table.loc["bird", ["owl", "hen", "cup"]].tolist() == pytest.approx([1, 0.6, 0])


def test_missing_words_are_left_out_and_preprocessing_is_kept():
    frame = FRAME.assign(everywhere=9)
    frame.loc["yeti"] = 0
    found = ws.cluster(ws.Space.from_frame(frame), 2, idf=True).diagnose()
    assert "yeti" not in found.z_scores.index
    assert "everywhere" not in found.table().index


def test_labels_stay_text_and_bad_numbers_are_refused(small):
    space = ws.Space.from_frame(FRAME.rename(columns={"bird": "<i>"}))
    assert "&lt;i&gt; 80%" in ws.cluster(space, 2).diagnose()._repr_html_()
    with pytest.raises(ws.WslabError, match="at most 15"):
        small.cliques(16)
    with pytest.raises(ws.WslabError, match="number of features"):
        small.descriptive(0)
