import random
from collections import Counter
from math import log, log2

import pandas as pd
import pytest

import wslab as ws


def g2(*cells):
    a, b, c, d = cells
    totals = [(a + b) * (a + c), (a + b) * (b + d), (c + d) * (a + c), (c + d) * (b + d)]
    return 2 * sum(o * log(o * sum(cells) / t) for o, t in zip(cells, totals, strict=True) if o)


def test_collocations_by_hand():
    toy = ws.Corpus.from_texts(["my kind heart is kind", "a kind heart", "a cold day"])
    row = ws.collocations(toy, "heart", 2).set_index("word").loc["kind"]
    # "heart" has 6 contexts, and "kind" is 3 of 11 tokens: 12 of 44 places in windows.
    # For logDice, both tokens of "heart" have "kind" in reach, and the frequencies sum to 5.
    assert row.to_dict() == pytest.approx(
        {"observed": 3, "expected": 18 / 11, "frequency": 3, "documents": 2, "left": 2, "right": 1}
        | {"log_likelihood": g2(3, 3, 9, 29), "pmi": log(11 / 6), "log_dice": 14 + log2(4 / 5)}
    )
    assert ws.collocations(toy, "kind heart", 1).set_index("word")["left"].to_dict() == {
        "a": 1,
        "my": 1,
        "is": 0,
    }


def test_collocations_agree_with_the_space_and_lead_to_lines(sample):
    part = sample.subset(0.5)
    table = ws.collocations(part, "water", 3).set_index("word")
    counts = ws.count(part, ws.Window(3), ["water"])
    for column, name in {
        "observed": "frequency",
        "pmi": "pmi",
        "log_likelihood": "log-likelihood",
    }.items():
        assert list(table[column]) == pytest.approx(
            list(counts.weight(name).vector("water")[table.index])
        )
    assert table["log_likelihood"].is_monotonic_decreasing
    for word in table.index[:20]:
        lines = part.concordance("water", word, None, window=3)
        assert lines["title"].nunique() == table.loc[word, "documents"]


def test_keywords_against_plain_counters():
    draw = random.Random(0)
    texts = [[draw.choices(letters, k=20) for _ in range(9)] for letters in ("aabcde", "bbcdefg")]
    corpora = [ws.load_corpus(part) for part in texts]
    together = ws.Corpus.from_texts(
        map(" ".join, texts[0] + texts[1]), genres=["x"] * 9 + ["y"] * 9
    )
    ours, theirs = (Counter(word for text in part for word in text) for part in texts)
    for pair in (corpora, together.split("genre").values()):
        table = ws.keywords(*pair)
        assert (table["word"].iloc[0], len(table)) == ("a", 7)
        for word, a, b, documents, score, ratio in table.itertuples(index=False):
            assert (a, b, documents) == (ours[word], theirs[word], sum(word in t for t in texts[0]))
            assert score == pytest.approx(g2(a, 180 - a, b, 180 - b) * (1 if a > b else -1))
            assert ratio == pytest.approx(log2((a or 0.5) / (b or 0.5)))


def test_keywords_agree_with_the_ucs_toolkit(shared):
    gold = pd.read_csv(shared / "reference" / "ucs-gold-100.ds", sep="\t", comment="#", quoting=3)
    for row in gold.sample(3, random_state=0).to_dict("records"):
        inside, outside = row["f"], row["f2"] - row["f"]
        texts = ["x " * inside + "y " * (row["f1"] - inside)]
        texts += ["x " * outside + "y " * (row["N"] - row["f1"] - outside)]
        table = ws.keywords(*(ws.Corpus.from_texts([text]) for text in texts)).set_index("word")
        assert table.loc["x", "log_likelihood"] == pytest.approx(row["am.log.likelihood"], 1e-6)


def test_an_unknown_word_or_no_corpus_is_refused(sample):
    with pytest.raises(ws.WslabError, match="did you mean 'water'"):
        ws.collocations(sample, "watter")
    with pytest.raises(ws.WslabError, match="is not a corpus"):
        ws.keywords(sample, "Dickens")
