import numpy as np
import pytest

import wslab as ws
from wslab._base.errors import WslabWarning
from wslab.analysis.change import _dealt

RECIPE = ws.Recipe(dims=1_000)


@pytest.fixture(scope="module")
def halves(sample):
    """Random halves of some thousands of paragraphs, each as its list of words."""
    layer = sample.view.layer
    texts = np.split(
        layer.vocabulary[layer.words], layer.sentence_starts[sample.store.starts("paragraph")[1:-1]]
    )
    order = np.random.default_rng(0).permutation(len(texts))
    return [[list(texts[n]) for n in half] for half in np.array_split(order, 2)]


@pytest.fixture(scope="module")
def words(sample):
    return list(sample.vocabulary.index[100:500])


@pytest.mark.slow
def test_random_halves_give_about_one_word_in_twenty(halves, words):
    table = ws.shift(*map(ws.load_corpus, halves), RECIPE, words=words)
    assert 0.02 < (table["p"] < 0.05).mean() < 0.09
    assert table["change"].corr(table["control"]) > 0.8  # raw change mostly measures rarity


@pytest.mark.slow
def test_ten_swapped_words_come_in_the_top_twenty(halves, words):
    chosen = words[5::40]
    swap = dict(zip(chosen, chosen[::-1], strict=True))
    changed = [[swap.get(word, word) for word in text] for text in halves[1]]
    table = ws.shift(ws.load_corpus(halves[0]), ws.load_corpus(changed), RECIPE, words=words)
    assert set(chosen) <= set(table["word"][:20]) and table["low"].is_monotonic_decreasing


@pytest.mark.slow
def test_a_word_that_only_grew_rarer_has_not_changed(halves, words):
    draw, chosen = np.random.default_rng(0), set(words[::4])
    thinned = [["xxx" if w in chosen and draw.random() < 0.8 else w for w in t] for t in halves[1]]
    table = ws.shift(ws.load_corpus(halves[0]), ws.load_corpus(thinned), RECIPE, words=chosen)
    assert (table["p"] < 0.05).mean() < 0.15


OLD = ws.Corpus.from_texts(["a mouse squeaks", "a mouse runs", "an owl hoots"] * 10)
NEW = ws.Corpus.from_texts(["a mouse clicks", "a mouse runs", "a bot posts"] * 10)


def test_change_is_the_distance_on_shared_contexts():
    with pytest.warns(WslabWarning) as said:
        table = ws.shift(OLD, NEW, ws.Recipe(weighting="frequency"), words=["owl", "Mouse", "wug"])
    neither, first = (str(warning.message) for warning in said)
    assert neither.endswith("neither corpus: wug.") and "only in the first" in first
    # (2, 1, 1, 0) against (2, 1, 0, 1)
    assert table.iloc[0, :4].tolist() == ["mouse", 20, 20, pytest.approx(1 / 6)]
    assert table["word"].tolist()[1:] == ["owl", "wug"] and table["p"][1:].isna().all()


def test_a_deal_keeps_the_first_sides_frequency():
    orders = np.array([[0, 1, 2, 3], [3, 1, 0, 2], [2, 3, 1, 0]])
    dealt = _dealt(np.array([2, 2, 9, 1]), np.array([True, True, False, False]), orders)
    assert dealt.astype(int).tolist() == [[1, 1, 0, 0], [1, 1, 0, 1], [0, 0, 1, 0]]


def test_two_single_documents_are_shuffled_in_blocks(sample):
    one, other = (sample.where(title=t) for t in sample.documents.nlargest(2, "tokens")["title"])
    with pytest.warns(WslabWarning, match="blocks of 1,000 tokens"):
        row = ws.shift(one, other, words=["was"]).iloc[0]
    assert row["change"] > row["control"] and np.isnan(row["p"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"recipe": ws.Recipe().vary(rank=2)}, "no reduction"),
        ({"recipe": ws.Recipe(context=ws.SecondOrder())}, "no sum over documents"),
        ({"n": 10**6}, "too many"),
        ({"min_count": 99}, "lower min_count"),
    ],
)
def test_what_cannot_be_done_is_refused(options, cause):
    with pytest.raises(ws.WslabError, match=cause):
        ws.shift(OLD, NEW, **options)
