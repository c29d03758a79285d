"""Queries, against regular expressions and plain loops over the same words."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import wslab as ws

WORDS = ["cat", "cot", "coat", "dog", "old", "x"]
TEXTS = [" ".join(np.random.default_rng(n).choice(WORDS, 40)) for n in range(6)]
QUERIES = {
    "cat": "cat",
    "c?t": r"c\wt",
    "c*t": r"c\w*t",
    "cat|dog": "cat|dog",
    "cat|c*": r"c\w*",
    "(old|x) c?t": r"(old|x) c\wt",
    "old dog | cat": "old dog|cat",
    "(old dog|dog)": "old dog|dog",
    "x-c*": r"x c\w*",
    "x x": "x x",
}


@pytest.fixture(scope="module")
def corpus():
    return ws.Corpus.from_texts(TEXTS)


def matches(words, query):
    spans = [(a, b) for a in range(len(words)) for b in (a + 1, a + 2) if b <= len(words)]
    spans = [(a, b) for a, b in spans if re.fullmatch(QUERIES[query], " ".join(words[a:b]))]
    return [s for s in spans if not any(t != s and t[0] <= s[0] and s[1] <= t[1] for t in spans)]


@pytest.mark.parametrize("query", QUERIES)
def test_frequency_and_lines_have_the_same_matches(corpus, query):
    found = [" ".join(t.split()[a:b]) for t in TEXTS for a, b in matches(t.split(), query)]
    assert corpus.frequency(query) == len(found) > 0
    assert corpus.concordance(query, n=None)["word"].tolist() == found


@pytest.mark.parametrize("window", [(1, 0), (0, 2), (3, 3)])
@pytest.mark.parametrize("query", QUERIES)
def test_collocates_where_windows_overlap(corpus, query, window):
    pairs, windows, tokens, nodes = Counter(), Counter(), Counter(), 0
    for words in map(str.split, TEXTS):
        reached = set()
        for a, b in matches(words, query):
            places = [*range(max(0, a - window[0]), a), *range(b, min(40, b + window[1]))]
            pairs.update(words[p] for p in places)
            windows.update({words[p] for p in places})
            reached.update(places)
            nodes += 1
        tokens.update(words[p] for p in reached)
    table = ws.collocations(corpus, query, window).set_index("word")
    assert table["observed"].to_dict() == pairs
    for word, row in table.iterrows():
        f, r, width = corpus.frequency(word), pairs.total(), sum(window)
        dice = 2 * min(windows[word], tokens[word]) / (nodes + f)
        assert row["log_dice"] == pytest.approx(14 + np.log2(dice)) and dice <= 1
        assert row["pmi"] == pytest.approx(np.log(pairs[word] / (r * f / 240)))
        o = np.array([[pairs[word], r - pairs[word]], [f * width - pairs[word], 0]], float)
        o[1, 1] = 240 * width - o.sum()
        e = np.outer(o.sum(axis=1), o.sum(axis=0)) / o.sum()
        assert o.min() >= 0
        g2 = 2 * (o[o > 0] * np.log(o[o > 0] / e[o > 0])).sum()
        assert abs(row["log_likelihood"]) == pytest.approx(g2, abs=1e-9)
        assert len(corpus.concordance(query, word, None, window=window)) == windows[word]


@pytest.mark.parametrize("other", QUERIES)
def test_the_second_word_is_a_query_too(corpus, other):
    expected = sum(
        any(0 <= at - b < 2 or a == at + 1 for a, b in matches(words, other))
        for words in map(str.split, TEXTS)
        for at, _ in matches(words, "cat")
    )
    assert len(corpus.concordance("cat", other, None, window=(2, 1))) == expected


def test_a_pattern_finds_phrases_and_elided_words():
    joined = ws.load_corpus(["In New York in new years."], phrases=["new york"])
    assert [joined.frequency(q) for q in ("new y*", "in new y*", "in new york*")] == [2, 2, 1]
    assert ws.load_corpus(["L'homme et l'hiver."], language="fr").frequency("l'h*") == 2


def test_a_question_is_no_pattern_and_an_unclear_bar_is_refused():
    toy = ws.Corpus.from_texts(["Who are you? Who are you?"])
    assert toy.frequency("Who are you?") == 2
    with pytest.raises(ws.WslabError, match="brackets"):
        toy.frequency("who are|is")
    with pytest.raises(ws.WslabError, match="alternatives"):
        toy.frequency("(a|b)" * 30)


def test_a_stimulus_is_never_a_pattern(corpus):
    stimuli = pd.DataFrame({"word": ["***", "???", "c?t", "cat*", "cat|dog", "cat"]})
    assert ws.measure(stimuli, corpus)["frequency"].tolist() == [0] * 5 + [corpus.frequency("cat")]


@pytest.mark.parametrize(
    "words", [["abri", "Été", "fil", "œuf", "Zoo"], ["lato", "łza", "maj"], ["ель", "ёрш", "жук"]]
)
def test_lines_are_in_dictionary_order(words):
    toy = ws.load_corpus([f"x {word}" for word in words[::-1]], keep_case=True)
    assert toy.concordance("x", sort="R1")["right"].tolist() == words


def test_a_pattern_is_spelt_in_the_corpus_language():
    toy = ws.load_corpus(["KIR kır kir"], language="tr")
    assert toy.concordance("KI*")["word"].tolist() == ["KIR", "kır"]
