from collections import Counter

import numpy as np
import pytest

import wslab as ws
from wslab.weighting import entropy_weights


def random_texts(seed):
    random = np.random.default_rng(seed)

    def sentence():
        return " ".join(random.choice(list("abcdefg"), random.integers(2, 9))) + "!"

    return [" ".join(sentence().title() for _ in range(random.integers(1, 30))) for _ in range(25)]


@pytest.mark.parametrize("seed", range(3))
def test_counts_equal_a_naive_count(seed):
    texts = random_texts(seed)
    frame = ws.count(ws.Corpus.from_texts(texts), ws.Documents()).to_frame()
    for text, column in zip(texts, frame, strict=True):
        assert dict(frame[column][frame[column] > 0]) == Counter(
            text.lower().replace("!", "").split()
        )


def test_passages_are_whole_sentences_within_one_document():
    corpus = ws.Corpus.from_texts(["Aa aa. Bb bb. Cc cc. Dd dd.", "Ee ee."], ["one", "two"])
    frame = ws.count(corpus, ws.Documents(4)).to_frame()
    assert list(frame) == ["one §0", "one §1", "two §2"]
    assert frame.to_numpy().tolist() == [[2, 0, 0], [2, 0, 0], [0, 2, 0], [0, 2, 0], [0, 0, 2]]


def test_cuts_keep_the_longest_and_leave_the_marginals():
    corpus = ws.Corpus.from_texts(["a", "a b b", "a b"])
    assert list(ws.count(corpus, ws.Documents(), dims=1).columns) == ["§1"]
    space = ws.count(corpus, ws.Documents(shortest=2), ["a", "zz"])
    assert space.to_frame().to_numpy().tolist() == [[1, 1], [0, 0]]
    assert (list(space.marginals.rows), space.marginals.total) == ([3, 0], 6)
    with pytest.raises(ws.WslabError, match="No passage has 9 words"):
        ws.count(corpus, ws.Documents(shortest=9))


def test_a_resample_keeps_the_columns_and_a_cell_has_its_lines():
    corpus = ws.Corpus.from_texts(random_texts(0))
    space, again = (ws.count(c, ws.Documents(20)) for c in (corpus, corpus.resampled(1)))
    assert again.columns.equals(space.columns)
    assert again.matrix.sum() == corpus.resampled(1).size
    column = space.top_contexts("a", 1).iloc[0]
    assert len(space.origin.lines("a", column["context"], None)) == column["weight"]


def test_without_drops_whole_documents():
    corpus = ws.Corpus.from_texts(["a b", "c", "a d"])
    assert dict(corpus.without([1, 2]).vocabulary) == {"a": 1, "b": 1}
    for numbers, cause in [([0, 1, 2], "nothing is left"), ([3], "no document 3")]:
        with pytest.raises(ws.WslabError, match=cause):
            corpus.without(numbers)


def test_log_entropy_by_hand():
    counts = np.array([[3, 0, 0, 0], [2, 2, 0, 0], [1, 1, 1, 1]])
    assert entropy_weights(counts) == pytest.approx([1, 0.5, 0])
    weighted = ws.Space(counts, "xyz", "abcd").weight("log-entropy").matrix
    assert weighted[:, 0] == pytest.approx([np.log(4), np.log(3) / 2, 0])
