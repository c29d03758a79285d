"""An answer says what it rests on, and a wrong argument gets a sentence."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import wslab as ws
from wslab import metrics
from wslab.neighbourhoods import density
from wslab.spaces import reduction

pytestmark = pytest.mark.filterwarnings("error::wslab._base.errors.WslabWarning")

TOY = ws.Corpus.from_texts(["a fox digs", "a mole digs", "a fox runs", "the jug leaks"])
COUNTS = ws.count(TOY, ws.Window(1))
CELLS = np.array([[1, 2], [3, 4]])
RANKER = ws.Ranker([ws.FirstOrder()], weights=[1, 0, 0])
MODELS = [ws.Recipe(), ws.FirstOrder(), ws.Joined(ws.Recipe()), RANKER]


@pytest.mark.parametrize("suffix", ["wslab", "txt", "mat"])
def test_a_second_weighting_is_refused_also_after_saving(suffix, tmp_path):
    ws.Recipe().build(TOY).save_vectors(tmp_path / f"v.{suffix}")
    with pytest.raises(ws.WslabError, match=r"weighted already, by weight\('ppmi'\)"):
        ws.load_vectors(tmp_path / f"v.{suffix}").select(["fox"]).weight("log")


def test_only_counts_are_weighted():
    ws.Recipe(weighting="frequency").build(TOY).weight("ppmi").weight("frequency")
    with pytest.raises(ws.WslabError, match="reduced already"):
        COUNTS.reduce("nmf", 2).weight("ppmi")


def test_a_small_space_says_how_small():
    few = COUNTS.select(["fox", "mole", "jug"])
    with pytest.warns(UserWarning, match="only 3 words"):
        crowds = density(few)
    for table in crowds, few.neighbours("fox"):
        assert table.attrs["among"] == "Among the 3 words of this space."
        assert table.attrs["among"] in table._repr_html_()


@pytest.mark.parametrize("model", MODELS)
def test_neighbours_come_with_their_floor_and_frequencies(model):
    table = model.neighbours(TOY, "mole", min_frequency=2, frequencies=True)
    assert dict(table[["word", "frequency"]].to_numpy())["a"] == 3
    assert set(table["word"]) <= {"a", "digs", "fox"}
    assert "3 of the model's 8 words, down to a frequency of 2" in table.attrs["among"]
    assert "Among 2 of" in model.neighbours(TOY, "mole", among=2).attrs["among"]
    plain = pickle.loads(pickle.dumps(model.neighbours(TOY, "mole")))
    html = plain.rename(columns={"word": "near"}).round(2)._repr_html_()
    assert plain.shape[1] == 2
    assert "<th>frequency</th>" in html and "Among 8 of the model" in html
    assert "frequency" not in pd.concat({"x": plain, "y": plain}, axis=1).columns


def test_the_floor_keeps_out_a_word_seen_once():
    common = " ".join(f"w{i}" for i in range(1_000))
    corpus = ws.Corpus.from_texts([common] * 20 + ["w3 w4 stray w6 w7"])
    assert ws.Recipe().neighbours(corpus, "w5", 1, min_frequency=1)["word"][0] == "stray"
    assert "stray" not in set(ws.Recipe().neighbours(corpus, "w5")["word"])


@pytest.mark.parametrize("route", ["exact", "gram", "lanczos"])
@pytest.mark.parametrize("wide", [False, True])
def test_a_row_outside_the_kept_dimensions_is_missing(route, wide, monkeypatch):
    random = np.random.default_rng(0)
    shape = (30, 40) if route == "exact" else (60, 20_000)
    main = sparse.random_array(shape, density=0.2, rng=random)
    cells = sparse.block_diag([main, [[0.5, 0.2]]], format="csr")
    cells = cells if wide else cells.T.tocsr()
    cells = cells[:, random.permutation(cells.shape[1])][::-1]
    if route == "lanczos":
        monkeypatch.setattr(reduction, "EXACT_UP_TO", 10)
    space = ws.Space(cells, *(map(str, range(n)) for n in cells.shape))
    reduced, outside = space.reduce("svd", 3, power=0), 1 if wide else 2
    assert not reduced.filled[:outside].any()
    assert (reduced.filled == space.filled)[outside:].all()


def test_a_row_in_a_skipped_dimension_is_missing():
    cells = np.array([[3, 4, 0], [0.8, -0.6, 1], [-0.4, 0.3, 2]])
    space = ws.Space(cells, ["top", "b", "c"], ["x", "y", "z"])
    assert list(space.reduce("svd", 2, skip=1).filled) == [False, True, True]


@pytest.mark.parametrize(
    "rows",
    [
        {"jug": 1, "fox": 0},
        {"jug": 1, "fox": 0}.keys(),
        {1: "jug", 0: "fox"},
        {"fox": [], "jug": []},
    ],
)
def test_a_dict_gives_its_words_their_places(rows):
    assert list(ws.Space(CELLS, rows, ["x", "y"]).rows) == ["fox", "jug"]


@pytest.mark.parametrize(("rows", "cause"), [({"a", "b"}, "no order"), ({"a": 2, "b": 1}, "dict")])
def test_doubtful_labels_are_refused(rows, cause):
    with pytest.raises(ws.WslabError, match=cause):
        ws.Space(CELLS, rows, ["x", "y"])


def test_a_lone_label_and_a_frames_own_labels():
    assert list(ws.Space([[1, 2]], "fox", ["x", "y"]).rows) == ["fox"]
    frame = pd.DataFrame(CELLS, ["fox", "jug"], ["x", "y"])
    assert ws.Space(frame, ["jug", "fox"], ["y", "x"]).matrix.tolist() == [[4, 3], [2, 1]]


@pytest.mark.parametrize(
    "matrix",
    [
        [[1, np.nan], [0, 1]],
        sparse.csr_array([[1, np.inf], [0, 1]]),
        [["a", 1], ["b", 2]],
        [[1], [1, 2]],
        None,
    ],
)
def test_a_matrix_holds_numbers(matrix):
    with pytest.raises(ws.WslabError, match="number"):
        ws.Space(matrix, ["fox", "jug"], ["x", "y"])


def test_an_explanation_names_the_metric_that_it_is_not_of():
    def gap(a, b):
        return np.abs(a.sum(axis=1)[:, None] - b.sum(axis=1))

    why = ws.explain(ws.Recipe(weighting="frequency", metric=gap).build(TOY), "fox", "mole")
    assert "cosine (not gap)" in repr(why) and "cosine (not gap)" in why._repr_html_()
    assert "its distance is 2" in why.note
    own = ws.Recipe(metric=metrics.euclidean).build(TOY)
    assert ws.explain(own, "fox", "mole").measure == "dot product"


CALLS = [
    COUNTS.neighbours, COUNTS.frequency, COUNTS.top_contexts, COUNTS.weight, COUNTS.reduce,
    COUNTS.save_vectors, ws.Space.from_frame, density,
    lambda x: COUNTS.distance("fox", x), lambda x: COUNTS.neighbours("fox", x),
    lambda x: ws.explain(COUNTS, x), lambda x: ws.cluster(COUNTS, x),
    lambda x: ws.purity(x, [1, 2, 3]), lambda x: ws.Space(CELLS, x, ["x", "y"]),
    lambda x: ws.FirstOrder().build(TOY).frequency(x),
    *(lambda x, m=m: m.neighbours(TOY, x) for m in MODELS),
    *(lambda x, m=m: m.neighbours(x, "fox") for m in MODELS),
]  # fmt: skip


@pytest.mark.parametrize("call", CALLS)
def test_a_wrong_argument_gets_a_sentence(call):
    for wrong in ["fox"], -3, None, float("nan"):
        with pytest.raises(ws.WslabError):
            call(wrong)
