from math import log, log2

import polars as pl
import pytest

import wslab as ws
from wslab.corpus.annotation import parser
from wslab.methods.contexts.patterns.induction import _in_notation
from wslab.methods.contexts.patterns.notation import read, tokens_in

SEEDS = [("owl", "bird"), ("hammer", "tool")]
TEXTS = [
    "We saw owls and other birds.",
    "They like owls and other birds.",
    "He shot owls and other birds.",
    "She sells hammers and other tools.",
    "They sell tools such as hammers.",
    "We need tools such as hammers.",
    "We need tools such as hammers.",  # a copy
    "We saw birds near the owls.",  # a link that is seen once
    "I saw owls and birds.",  # too general
    "You saw owls and birds.",
    "We saw cats and other animals.",  # no seed
    "We sell hammers and other tool boxes.",  # not the compound's last noun
]


@pytest.fixture(scope="module")
def corpus():
    try:
        parser.edition(parser.DEFAULT_MODEL)
    except ws.WslabError:
        pytest.skip("needs spaCy's English model")
    return ws.Corpus.from_texts(TEXTS)


def test_scores_by_hand(corpus):
    # and other: owl 3, hammer 1. such as: hammer 2. So N = 6, and each pair is seen 3 times.
    found = ws.induce_patterns(corpus, SEEDS).set_index("link")
    assert found["frequency"].to_dict() == {"Y such as X": 2, "X and other Y": 4}
    assert found["pairs"].tolist() == [1, 2]
    assert found["example"].tolist() == ["tool such as hammer", "owl and other bird"]
    assert found["mi2"].tolist() == pytest.approx([log2(4 / 1), log2(9 / 2) + log2(1 / 2)])
    # Both pairs have the one table, with opposite signs under "and other".
    assert found["chi-squared"].tolist() == pytest.approx([6 * (6 - 3) ** 2 / (3 * 3 * 4 * 2), 0])
    g2 = 2 * (3 * log(3 / 2) + log(1 / 2) + 2 * log(2))
    assert found["log-likelihood"].tolist() == pytest.approx([g2, 0], abs=1e-9)
    assert found.attrs["pairs"] == 2


def test_an_induced_pattern_finds_new_pairs(corpus):
    patterns = ws.induce_patterns(corpus, SEEDS).set_index("link")["pattern"]
    assert ws.Patterns(patterns["X and other Y"]).matches(corpus, ["cat"])["feature"][0] == "animal"
    turned = ws.Patterns(patterns["Y such as X"]).matches(corpus)
    assert set(turned["target"] + " " + turned["feature"]) == {"hammer tool"}


def test_the_limits(corpus):
    assert "Y near the X" in set(ws.induce_patterns(corpus, SEEDS, min_sentences=1)["link"])
    assert ws.induce_patterns(corpus, SEEDS, gap=1).empty
    assert ws.induce_patterns(corpus, SEEDS, per_pair=2).attrs["sentences"] == 4


@pytest.mark.parametrize("seeds", [[], [("yeti", "bird")]])
def test_unseen_seeds_give_an_empty_table(corpus, seeds):
    assert ws.induce_patterns(corpus, seeds).nlargest(2, "mi2").empty


@pytest.mark.parametrize("seeds", ["owl", ("ox", "ax"), [("owl",)], [("owl", 1)], None])
def test_seeds_must_be_pairs(corpus, seeds):
    with pytest.raises(ws.WslabError, match="not a seed pair"):
        ws.induce_patterns(corpus, seeds)


@pytest.mark.parametrize("lemma", ["(", '"', "e.g.", "\\", "a|b", "“", "'s", "[", "$"])
def test_any_lemma_is_written_as_itself(lemma):
    tokens = tokens_in(read(_in_notation((True, (lemma,)))))
    (value,) = (t.value for token in tokens for t in token.options[0] if t.attribute == "lemma")
    assert pl.Series([lemma, "a", "exgx"]).str.contains(f"^(?:{value})$").to_list() == [1, 0, 0]
