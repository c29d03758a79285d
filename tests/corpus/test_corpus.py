import random
import re

import numpy as np
import pytest

import wslab as ws
from wslab.corpus.store import encoder


def tokens(text):
    corpus = ws.Corpus.from_texts([text])
    layer = corpus.store.layer
    return list(layer.vocabulary[layer.words])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t STOP, 'tis the dogs' 3rd-best.", "don't stop tis the dogs 3rd best"),
        ("cafe\u0301 Łódź snake_case", "café łódź snake case"),
        ("हिन्दी भाषा। ΟΔΟΣ", "हिन्दी भाषा οδος"),
        ("nan null true ❤️ 1990", "nan null true 1990"),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == expected.split()


def test_tokens_equal_a_plain_pattern_on_random_text():
    r = random.Random(0)
    text = "".join(r.choices("abcdefgéŁ7'’  .,-—\n", k=100_000))
    text = re.sub(r"-[-\s]*\n", "\n", text)  # no word is broken at a line's end
    expected = re.findall(r"\w+(?:'\w+)*", text.lower().replace("’", "'"))
    assert len(set(expected)) > 5_000
    assert tokens(text) == expected


@pytest.mark.parametrize("shard", [4_000_000, 1])
def test_structure_case_and_punctuation_survive(shard, monkeypatch):
    monkeypatch.setattr(encoder, "SHARD_CHARACTERS", shard)
    first = 'Dr. Who met J. Smith. "Why?" he asked!\n\nA new paragraph, at 3.5 p.m. sharp'
    corpus = ws.Corpus.from_texts([first, "", "Two."], list("abc"), ["x", "x", "y"])
    assert corpus.paragraphs(0) == [
        ["Dr. Who met J. Smith.", '"Why?" he asked!'],
        ["A new paragraph, at 3.5 p.m. sharp"],
    ]
    assert (corpus.paragraphs(1), corpus.paragraphs(2)) == ([], [["Two."]])
    assert corpus.documents.loc[2].tolist() == ["c", "y", 1]
    assert corpus.genres.to_dict() == {"x": 17, "y": 1}


def test_the_fingerprint_follows_the_text_not_the_sharding(monkeypatch):
    texts = ["one two. three four. " * 20, "five"]
    usual = ws.Corpus.from_texts(texts).fingerprint
    monkeypatch.setattr(encoder, "SHARD_CHARACTERS", 50)
    monkeypatch.setattr(encoder, "PART_CHARACTERS", 30)
    assert ws.Corpus.from_texts(texts).fingerprint == usual
    assert ws.Corpus.from_texts(["".join(texts)]).fingerprint != usual


def test_text_without_punctuation_keeps_all_its_words():
    assert tokens("ab cd " * 5_000) == ["ab", "cd"] * 5_000


def taken(corpus):
    return corpus.view.tokens.times_at(np.arange(len(corpus.store.layer.words))) > 0


def test_sizes_are_nested_and_parts_are_disjoint(sample):
    small, large, other = sample.subset(50_000), sample.subset(100_000), sample.subset(100_000, 1)
    assert abs(large.size - 100_000) < 1_500
    assert not (taken(small) & ~taken(large)).any()
    assert not (taken(large) & taken(other)).any()
    assert len(small.documents) > 20  # blocks from all over, not the first documents
    assert sample.subset(50_000, seed=1).fingerprint != small.fingerprint


def test_a_subcorpus_has_its_own_frequencies_and_code(sample):
    halves = [sample.subset(0.5, part) for part in (0, 1)]
    assert sum(half.frequency("the") for half in halves) == sample.frequency("the")
    assert halves[1].vocabulary.sum() == halves[1].size
    assert eval(halves[1].code, {"ws": ws}).fingerprint == halves[1].fingerprint


def test_concordance():
    texts = ["The Owl, they say, hunts mice. No mice today.", "An owl sleeps. Mice dance."]
    corpus = ws.Corpus.from_texts(texts, ["first", "second"])
    assert corpus.concordance("owl")[["left", "word", "right", "title"]].values.tolist() == [
        ["The", "Owl", ", they say, hunts mice. No mice today.", "first"],
        ["An", "owl", "sleeps. Mice dance.", "second"],
    ]
    assert corpus.concordance("owl", "mice")["title"].tolist() == ["first"]
    assert corpus.concordance("owl", "mice", window=2)["right"].tolist() == ["sleeps. Mice dance."]
    assert corpus.concordance("mice", n=1).attrs["matches"] == 3


def test_the_display_keeps_text_as_text():
    assert "<script>" not in ws.Corpus.from_texts(["a"], genres=["<script>"])._repr_html_()


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda c: ws.Corpus.from_texts(["", "?!"]), "no words"),
        (lambda c: ws.Corpus.from_texts([]), "no words"),
        (lambda c: ws.Corpus.from_texts(["a", 7]), "Text 1 is 7"),
        (lambda c: ws.Corpus.from_texts(["a"], ["x", "y"]), "differ in number"),
        (lambda c: ws.Corpus.from_texts(["a \ud800"]), "half of a character"),
        (lambda c: c.concordance("goverment"), "did you mean 'government'"),
        (lambda c: c.subset(10**9), "too few"),
        (lambda c: c.subset(0.5, 2), "3 disjoint parts"),
        (lambda c: c.subset(-1), "A size is"),
        (lambda c: c.subset(part=1), "needs a size"),
        (lambda c: c.subset(genre="poetry"), "genre"),
        (lambda c: c.paragraphs(10**6), "no document"),
    ],
)
def test_bad_input(sample, act, message):
    with pytest.raises(ws.WslabError, match=message):
        act(sample)
