from collections import Counter

import numpy as np
import pytest

import wslab as ws

LINKS = ws.Links(connectives=["of", "and"], function_words=["the", "a"], longest=2)
FUNCTION = {"of", "and", "the", "a"}


def by_hand(sentences):
    """Every pair of successive content words, from both ends."""
    found = Counter()
    for words in sentences:
        content = [i for i, word in enumerate(words) if word not in FUNCTION]
        for i, j in zip(content, content[1:], strict=False):  # noqa: RUF007
            if len(gap := words[i + 1 : j]) <= 2:
                link = next((w for w in gap if w in ("of", "and")), "…" if gap else "")
                found[words[i], f"R:{link}:{words[j]}"] += 1
                found[words[j], f"L:{link}:{words[i]}"] += 1
    return found


@pytest.mark.parametrize("seed", range(4))
def test_counts_and_totals_are_those_of_a_slow_count(seed):
    random = np.random.default_rng(seed)
    sentences = [list(random.choice([*"xyzw", *sorted(FUNCTION)], 12)) for _ in range(40)]
    corpus = ws.Corpus.from_texts(map(" ".join, sentences))
    counts, expected = ws.count(corpus, LINKS, list("xyzw")), by_hand(sentences)
    assert {(t, c): n for t, c, n in counts.to_triples().to_numpy()} == expected
    assert counts.marginals.total == sum(expected.values())
    assert list(counts.marginals.columns) == list(counts.to_frame().sum())

    few = ws.count(corpus, LINKS, ["y", "unknown"], dims=5).weight("ppmi").to_frame()
    assert np.allclose(few.loc["y"], counts.weight("ppmi").to_frame().loc["y"][:5])
    assert not few.loc["unknown"].any()


def test_a_link_stays_in_its_sentence_and_leads_to_its_lines():
    corpus = ws.Corpus.from_texts(
        ["A cup of tea. Cup and tea. Bring a cup. Tea is a cup of the tea."]
    )
    counts = ws.count(corpus, ws.Links(), ["cup", "tea"])
    assert "R::tea" not in counts.columns
    lines = counts.origin.lines("cup", "R:of:tea", None)
    assert list(lines["right"]) == ["of tea.", "of the tea."]


def test_a_resampled_corpus_keeps_the_columns(sample):
    whole, again = (
        ws.count(c, ws.Links(), ["war"], dims=500) for c in (sample, sample.resampled(0))
    )
    assert whole.columns.equals(again.columns)
    assert whole.matrix.sum() != again.matrix.sum()


def test_too_many_connectives_are_refused():
    with pytest.raises(ws.WslabError, match="at most 50"):
        ws.Links(connectives=[f"w{i}" for i in range(51)])
