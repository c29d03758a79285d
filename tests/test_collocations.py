from math import log, log2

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


@pytest.mark.parametrize("boundary", ["document", "paragraph", "sentence"])
@pytest.mark.parametrize("side", ["both", "left"])
def test_a_window_gives_the_counts_of_its_space_and_its_lines(sample, boundary, side):
    window = ws.Window(4, side, boundary=boundary)
    table = ws.collocations(sample, "water", window).set_index("word")
    counts = ws.count(sample, window, ["water"]).vector("water")
    assert table["observed"].to_dict() == counts[counts > 0].to_dict()
    lines = sample.concordance("water", "the", None, window=window)
    assert lines["title"].nunique() == table.loc["the", "documents"]
    assert table.attrs["record"]["settings"]["window"]["code"] == repr(window)


def test_a_window_stays_within_its_sentence_and_has_no_weights():
    toy = ws.Corpus.from_texts(["Hens lay. Owls hoot. Owls hoot."])
    table = ws.collocations(toy, "owls", ws.Window(3, boundary="sentence"))
    assert table[["word", "observed", "documents"]].to_numpy().tolist() == [["hoot", 2, 1]]
    with pytest.raises(ws.WslabError, match="give no shape"):
        ws.collocations(toy, "owls", ws.Window(3, shape="harmonic"))


def test_an_unknown_word_or_no_corpus_is_refused(sample):
    with pytest.raises(ws.WslabError, match="did you mean 'water'"):
        ws.collocations(sample, "watter")
    with pytest.raises(ws.WslabError, match="is not a corpus"):
        ws.collocations("Dickens", "water")
