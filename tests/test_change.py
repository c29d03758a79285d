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
def test_two_swapped_content_words_come_before_a_slight_change_in_function_words(halves, sample):
    draw, swap = np.random.default_rng(0), {"music": "river", "river": "music"}
    style = {"the": "of", "of": "the", "and": "in", "in": "and"}
    changed = [
        [swap.get(w, w) if draw.random() < 0.7 else (style | swap).get(w, w) for w in text]
        for text in halves[1]
    ]
    words = [*swap, *sample.vocabulary.index[:30], *sample.vocabulary.index[300:1_500:20]]
    table = ws.shift(ws.load_corpus(halves[0]), ws.load_corpus(changed), RECIPE, words=words)
    assert set(table["word"][:2]) == set(swap)
    assert set(table.nlargest(2, "z")["word"]) & set(style)  # evidence alone would not do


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


@pytest.mark.parametrize(("metric", "farthest"), [("cosine", 1), ("hellinger", 2)])
def test_size_is_the_share_of_the_way_to_sharing_no_context(metric, farthest):
    recipe = ws.Recipe(weighting="frequency", metric=metric)
    row = ws.shift(OLD, NEW, recipe, words=["mouse"]).iloc[0]
    assert row["size"] == pytest.approx((row.change - row.control) / (farthest - row.control))
    assert row["low"] == pytest.approx(row["size"] * (1 - 1.645 / row.z))


def test_a_part_is_left_out_of_the_whole_and_the_record_says_so():
    whole = ws.Corpus.from_texts(["a mouse squeaks"] * 6 + ["a mouse clicks"] * 9)
    table = ws.shift(whole.without(range(6, 15)), whole, words=["mouse"], n=20)
    assert table.loc[0, ["frequency", "other_frequency"]].tolist() == [6, 9]
    record = table.attrs["record"]
    assert (record["corpus"]["selected"], record["other"]["selected"]) == ("0-5", "6-14")
    assert (record["made_by"], record["settings"]["n"]) == ("shift", 20)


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
