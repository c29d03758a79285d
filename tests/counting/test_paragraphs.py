from collections import Counter
from itertools import permutations

import numpy as np
import pytest

import wslab as ws
from wslab.methods.contexts import cells as counting


def random_texts(seed):
    random = np.random.default_rng(seed)

    def line():
        return " ".join(random.choice([*"abcdefg", "h."], random.integers(0, 14)))

    return ["\n".join(line() for _ in range(random.integers(1, 5))) for _ in range(25)]


def naive(texts, longest=None):
    pairs = Counter()
    for text in texts:
        for line in text.replace(".", "").split("\n"):
            words = line.split()
            n = -(-len(words) // (longest or 99))
            for i in range(n):
                pairs.update(
                    permutations(words[len(words) * i // n : len(words) * (i + 1) // n], 2)
                )
    return pairs


def cells(space):
    return {pair: n for pair, n in space.to_frame().stack().items() if n}


@pytest.mark.parametrize("longest", [None, 2, 5])
@pytest.mark.parametrize("seed", range(3))
def test_counts_and_totals_equal_a_naive_count(seed, longest, monkeypatch):
    monkeypatch.setattr(counting, "WORK_PER_BATCH", 20)
    texts = random_texts(seed)
    space = ws.count(ws.Corpus.from_texts(texts), ws.Paragraphs(longest=longest))
    assert cells(space) == naive(texts, longest)
    np.testing.assert_array_equal(space.marginals.rows, space.matrix.sum(axis=1))
    np.testing.assert_array_equal(space.marginals.columns, space.matrix.sum(axis=0))
    assert space.marginals.total == space.matrix.sum()


def test_a_row_does_not_depend_on_the_other_rows_or_columns():
    corpus = ws.Corpus.from_texts(random_texts(0))
    whole = ws.count(corpus, ws.Paragraphs()).weight("pmi").to_frame()
    part = ws.count(corpus, ws.Paragraphs(), ["c", "zebra"], dims=3, stop_words=["a"])
    row = part.weight("pmi").to_frame().loc["c"]
    np.testing.assert_allclose(row, whole.loc["c", row.index])
    assert "zebra" not in part and "a" not in part.columns and len(row) == 3
    assert ws.count(corpus, ws.Paragraphs(), []).shape == (0, 8)


def test_sub_corpora_resamples_and_the_cutoff():
    texts = random_texts(1)
    corpus = ws.Corpus.from_texts(texts, genres=list("xy" * 12 + "x"))
    found = cells(ws.count(corpus.subset(genre="y"), ws.Paragraphs(), cutoff=25))
    assert found and found == {pair: n for pair, n in naive(texts[1::2]).items() if n >= 25}
    resample = corpus.resampled(0)
    times = resample.documents["tokens"] // corpus.documents["tokens"]
    drawn = [texts[i] for i, n in times.dropna().items() for _ in range(int(n))]
    assert cells(ws.count(resample, ws.Paragraphs())) == naive(drawn)


def test_lines_cross_sentences_but_not_paragraphs():
    corpus = ws.Corpus.from_texts(["The owl woke. It was night.\nAn owl slept.\nNight fell."])
    lines = ws.count(corpus, ws.Paragraphs()).origin.lines("owl", "night", None)
    assert lines[["left", "right"]].values.tolist() == [["The", "woke. It was night."]]


def test_bad_settings():
    with pytest.raises(ws.WslabError, match="longest paragraph"):
        ws.Paragraphs(longest=1)
    with pytest.raises(ws.WslabError, match="no setting 'window'"):
        ws.Recipe(context=ws.Paragraphs()).vary(window=2)
