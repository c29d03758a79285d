"""Each word below is a direction, so that a cosine can be worked by hand."""

import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab import texts

DEGREES = np.arange(0, 181, 15)
ROWS = np.column_stack([np.cos(np.radians(DEGREES)), np.sin(np.radians(DEGREES))])
MODEL = texts.WordSum(ws.Space(ROWS, [f"d{d}" for d in DEGREES], "xy"))


def test_title_rank():
    # The text points at 30°: d30 comes first, and d0 ties with d60 for the last place.
    text = "d0 d30 d60"
    result = texts.title_rank(MODEL, {"D30": text, "d0": text, "d90": text, "d15": ""})
    assert list(result.items["rank"]) == pytest.approx([0, 2 / 3, 1, 1])
    assert result.items["top_word"][0] == "d30"
    assert result.summary["coverage"] == 0.5
    assert list(result.missing) == ["d90", "d15"]


def test_category_separation():
    # Within: cos 0° = 1 and cos 30°. Across: cos 60° twice and cos 90° twice.
    table = pd.DataFrame({"Category": list("aabbb"), "Text": ["d0", "d0", "d60", "d90", "zq"]})
    result = texts.category_separation(MODEL, table)
    spread = np.sqrt(4 * 0.25**2 / 3)
    expected = [(1 - 0.25) / spread, (np.sqrt(3) / 2 - 0.25) / spread]
    assert list(result.items["separation"]) == pytest.approx(expected)
    assert result.summary["purity"] == result.summary["coverage"] == 0.8


def test_paragraph_coherence():
    # Adjacent: cos 30° thrice. Others: 0.5, 0.5 and 0, with mean 1/3 and variance 1/12.
    result = texts.paragraph_coherence(MODEL, ["d0\nd30\n\nd60\nd90", "d0\nd30"])
    assert result.summary["coherence"] == pytest.approx((np.sqrt(3) / 2 - 1 / 3) * np.sqrt(12))
    assert result.summary["coverage"] == 0.5


def test_order_recovery():
    # One swap among four paragraphs leaves five pairs of six in order.
    given = ["d45\nd30\nd15\nd0", "d0\nd30\nd15\nd45", "d0\nd0\nd0\nd0"]
    assert list(texts.order_recovery(MODEL, given).items["tau"]) == pytest.approx([1, 4 / 6, 0])


def test_sentence_similarity():
    pairs = pd.DataFrame(
        {"text1": "d0", "text2": ["d0", "d60", "d90"], "score": [1, 1, 0], "kind": list("aab")}
    )
    summary = texts.sentence_similarity(MODEL, pairs).summary
    assert summary["pearson"] == pytest.approx(np.sqrt(3) / 2)
    assert (summary["a"], summary["b"]) == pytest.approx((0.75, 0))


def test_a_table_without_the_columns_is_refused():
    with pytest.raises(ws.WslabError, match="columns title and text"):
        texts.title_rank(MODEL, ["d0"])


def test_test_texts_are_found_in_training_and_left_out(sample):
    articles = texts.load_texts("titles")[:3]
    rest = texts.leave_out(sample, articles)
    assert set(sample.documents["title"]) - set(rest.documents["title"]) == set(articles["title"])
    seen, fair = (texts.title_rank(texts.LSA(c, 20), articles) for c in (sample, rest))
    assert (seen.in_training, fair.in_training) == (3, 0)
    assert "trained on 3 of these texts" in seen._repr_html_()


def test_sentence_pairs_are_of_their_kinds():
    def text(name):
        return " ".join(f"Sentence {n} of the text that is called {name}!" for n in range(9))

    table = pd.DataFrame({"title": ["a", "b"], "text": [text("a"), text("b")]})
    pairs = texts.sentence_pairs(table, 10)
    assert list(pairs["kind"].value_counts()) == [10, 10, 10]
    for kind, *both in pairs.itertuples(index=False):
        one, two = (sentence.split() for sentence in both)
        gap = int(two[1]) - int(one[1])
        assert (one[-1] != two[-1]) == (kind == "random")
        assert {"adjacent": gap == 1, "jump": gap > 2, "random": True}[kind]


def test_the_downloaded_texts_are_read_whole(shared, monkeypatch):
    monkeypatch.setenv("WSLAB_DATA", str(shared / "gold"))
    assert len(texts.load_texts("paraphrases").dropna()) == 5_801
    assert dict(texts.load_texts("levels")["level"].value_counts()) == {"easier": 20, "harder": 20}
    assert len(texts.load_texts("lee50")) == 50 * 49 // 2
