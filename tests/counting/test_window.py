import itertools
import random
from collections import Counter

import numpy as np
import pytest

import wslab as ws
from wslab.cooccurrence import count_window
from wslab.corpus.store import encoder, index, store
from wslab.counting import window as window_module

WEIGHT = {
    "flat": lambda d, s: int(d <= s),
    "triangular": lambda d, s: max(s + 1 - d, 0),
    "inverse-ramp": lambda d, s: d * (d <= s),
    "harmonic": lambda d, s: (d <= s) / d,
    "offset": lambda d, s: int(2 <= d <= s + 1),
}


def random_documents(seed, documents=12):
    """Documents as lists of paragraphs, sentences and words."""
    r = random.Random(seed)
    words = [f"w{i}" for i in range(14)]

    def some(make, most):
        return [make() for _ in range(r.randint(1, most))]

    def sentence():
        return r.choices(words, [1 / rank for rank in range(1, 15)], k=r.randint(1, 8))

    return [some(lambda: some(sentence, 3), 3) for _ in range(documents)]


def written(documents):
    return [
        "\n".join(" ".join(", ".join(s).capitalize() + "." for s in p) for p in d)
        for d in documents
    ]


def stretches(documents, boundary):
    if boundary == "sentence":
        return [s for d in documents for p in d for s in p]
    if boundary == "paragraph":
        return [[w for s in p for w in s] for d in documents for p in d]
    return [[w for p in d for s in p for w in s] for d in documents]


def naive(runs, window, stops=()):
    sizes = window.size if isinstance(window.size, tuple) else (window.size, window.size)
    counts = Counter()
    for run in runs:
        words = [w for w in run if not (window.close_gaps and w in stops)]
        for (i, word), (j, other) in itertools.permutations(enumerate(words), 2):
            side, size = ("left", sizes[0]) if j < i else ("right", sizes[1])
            if window.side in (side, "both", "separate") and not {word, other} & set(stops):
                prefix = f"{side[0].upper()}:" if window.side == "separate" else ""
                counts[word, prefix + other] += WEIGHT[window.shape](abs(i - j), size)
    return {cell: n for cell, n in counts.items() if n}


def cells(space):
    coo = space.matrix.tocoo()
    labels = zip(space.rows[coo.row], space.columns[coo.col], strict=True)
    return dict(zip(labels, coo.data, strict=True))


def counted(texts, *window, **options):
    return cells(ws.count(ws.Corpus.from_texts(texts), ws.Window(*window), **options))


@pytest.mark.parametrize("shard", [4_000_000, 700, 1])
def test_every_option_and_sharding_equals_a_naive_counter(shard, monkeypatch):
    monkeypatch.setattr(encoder, "SHARD_CHARACTERS", shard)
    monkeypatch.setattr(encoder, "PART_CHARACTERS", 1_000_000 if shard > 1000 else 60)
    monkeypatch.setattr(window_module, "VISITS_PER_JOB", shard + 300)
    documents = random_documents(shard, 8)
    corpus = ws.Corpus.from_texts(written(documents))
    for size, side, shape, boundary, gaps in itertools.product(
        [1, 3, (4, 2)], window_module.SIDES, WEIGHT, window_module.BOUNDARIES, [None, False, True]
    ):
        window = ws.Window(size, side, shape=shape, boundary=boundary, close_gaps=bool(gaps))
        stops = () if gaps is None else ("w0", "w3")
        expected = naive(stretches(documents, boundary), window, stops)
        assert cells(ws.count(corpus, window, stop_words=stops)) == pytest.approx(expected), window


@pytest.mark.parametrize("shape", WEIGHT)
@pytest.mark.parametrize("size", [1, 4])
def test_the_tuned_loop_gives_the_plain_loops_counts_and_marginals(size, shape):
    documents = random_documents(size)
    plain, marginals = count_window(stretches(documents, "document"), size, shape)
    corpus, words = ws.Corpus.from_texts(written(documents)), list(plain.index)
    tuned = ws.count(corpus, ws.Window(size, shape=shape), words, contexts=words)
    np.testing.assert_allclose(tuned.to_frame(), plain)
    np.testing.assert_allclose(np.hstack(tuned.marginals), np.hstack(marginals))


@pytest.mark.slow
def test_wide_positions_give_the_same_counts(monkeypatch):
    monkeypatch.setattr(index, "LONGEST_FOR_32_BITS", 10)
    documents = random_documents(1)
    corpus = ws.Corpus.from_texts(written(documents))
    assert corpus.store.layer.positions.dtype == np.int64
    assert cells(ws.count(corpus)) == naive(stretches(documents, "document"), ws.Window(2))


def test_a_genre_counts_as_its_documents_alone():
    documents = random_documents(2)
    corpus = ws.Corpus.from_texts(written(documents), genres=list("aab" * 4))
    part, alone = corpus.subset(genre="b"), ws.Corpus.from_texts(written(documents[2::3]))
    a, b = (ws.count(c, ws.Window(3), dims=6).weight("pmi").to_frame() for c in (part, alone))
    assert a.equals(b)


def test_disjoint_parts_add_up_to_the_whole(monkeypatch):
    monkeypatch.setattr(store, "BLOCK", 20)
    corpus = ws.Corpus.from_texts(written(random_documents(3, 30)))
    window, total = ws.Window(3, boundary="sentence"), Counter()
    for part in range(4):
        total.update(cells(ws.count(corpus.subset(0.25, part), window)))
    assert total == cells(ws.count(corpus, window))


def test_a_resample_counts_each_document_as_often_as_it_was_drawn():
    documents = random_documents(4)
    drawn = np.random.default_rng(7).choice(12, 12)
    resampled = ws.Corpus.from_texts(written(documents)).resampled(7)
    expected = naive(stretches([documents[i] for i in drawn], "document"), ws.Window(2))
    assert cells(ws.count(resampled)) == expected


def test_a_row_does_not_depend_on_the_other_rows_or_columns():
    corpus = ws.Corpus.from_texts(written(random_documents(5)))
    whole = ws.count(corpus).weight("pmi").to_frame()
    few = ws.count(corpus, targets=["w5", "w1"], dims=4, stop_words=["w0"]).weight("pmi").to_frame()
    assert few.equals(whole.loc[few.index, few.columns])


@pytest.mark.parametrize(("side", "column", "ratio"), [("both", "y", 3), ("separate", "R:y", 6)])
def test_pmi_by_hand(side, column, ratio):
    space = ws.count(ws.Corpus.from_texts(["x y z"]), ws.Window(1, side)).weight("pmi")
    assert space.to_frame().loc["x", column] == pytest.approx(np.log(ratio))


def test_the_matrix_is_whole_and_symmetric():
    assert counted(["x y z"], 1) == {("x", "y"): 1, ("y", "x"): 1, ("y", "z"): 1, ("z", "y"): 1}


def test_a_word_beside_itself():
    assert counted(["no no"], 1) == {("no", "no"): 2}


def test_direction():
    texts = ["red car"] * 3 + ["car red"]
    assert counted(texts, 1, "right") == {("red", "car"): 3, ("car", "red"): 1}
    assert counted(texts, 1, "left") == {("red", "car"): 1, ("car", "red"): 3}


def test_stop_words_leave_gaps_unless_these_are_closed():
    both_ways = {("cat", "dog"): 1, ("dog", "cat"): 1}
    assert counted(["cat the dog"], 1, stop_words=["the"]) == {}
    assert counted(["cat the dog"], 2, stop_words="english") == both_ways
    corpus, closed = ws.Corpus.from_texts(["cat the dog"]), ws.Window(1, close_gaps=True)
    assert cells(ws.count(corpus, closed, stop_words=["The"])) == both_ways


def test_the_window_reaches_exactly_its_size():
    found = counted(["a b c d"], 2)
    assert {other for word, other in found if word == "a"} == {"b", "c"}
    assert sum(found.values()) == 10


def test_windows_stop_at_documents():
    assert set(counted(["a b", "c d"], 5)) == {("a", "b"), ("b", "a"), ("c", "d"), ("d", "c")}


def test_counts_stay_exact_past_float32():
    # 4,097 copies of a word, all in each other's window: an odd count above 2**24 in two cells.
    found = counted(["a " * 4097 + "b " * 4097], 10_000)
    assert found["a", "b"] == 4097**2 == 16_785_409
    assert isinstance(found["a", "b"], np.int64)


def test_memory_does_not_grow_with_the_number_of_pairs():
    import tracemalloc

    found, peaks = [], []
    for times in (1_000, 100_000):
        corpus = ws.Corpus.from_texts(["the owl saw the cat. " * times])
        window = ws.Window(5, boundary="sentence")
        ws.count(corpus, window)
        tracemalloc.start()
        found.append(cells(ws.count(corpus, window)))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert found[1] == {cell: 100 * n for cell, n in found[0].items()}
    assert peaks[1] < peaks[0] + 200_000


def test_dims_keeps_the_commonest_contexts_with_ties_in_alphabetical_order():
    corpus = ws.Corpus.from_texts(["the the the z z b a", "q"])
    assert list(ws.count(corpus, dims=3, stop_words=1).columns) == ["z", "a", "b"]
    assert list(ws.count(corpus, ws.Window(1, "separate"), dims=1).columns) == ["L:the", "R:the"]
    assert "q" in ws.count(corpus, targets=["a"]).columns  # an all-zero column stays


def test_min_count_spares_named_targets_and_unknown_ones_are_missing():
    corpus = ws.Corpus.from_texts(["a a b"])
    assert ws.count(corpus, min_count=2).shape == (1, 1)
    space = ws.count(corpus, targets=["B", "zebra"], min_count=2)
    assert cells(space) == {("b", "a"): 2}
    assert ("B" in space, "zebra" in space) == (True, False)


def test_the_cutoff_clears_cells_and_keeps_the_marginals():
    corpus = ws.Corpus.from_texts(["a b a b c"])
    cut, whole = (ws.count(corpus, ws.Window(1), cutoff=cutoff) for cutoff in (2, 0))
    assert cells(cut) == {("a", "b"): 3, ("b", "a"): 3}
    assert (cut.marginals.rows == whole.marginals.rows).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ws.Window(0), "1 or more"),
        (lambda: ws.Window(1.5), "whole number"),
        (lambda: ws.Window((0, 2), "left"), "a side that it counts"),
        (lambda: ws.Window(2, "seperate"), "did you mean 'separate'"),
        (lambda: ws.Window(2, shape="round"), "triangular"),
        (lambda: ws.count("english"), "load_corpus"),
        (lambda: ws.count(ws.Corpus.from_texts(["a"]), 2), r"ws.Window\(2\)"),
        (lambda: ws.count(ws.Corpus.from_texts(["a"]), dims=0), "dimensions"),
        (lambda: ws.count(ws.Corpus.from_texts(["a"]), stop_words="the"), "a list of words"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(ws.WslabError, match=message):
        make()
