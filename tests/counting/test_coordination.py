from collections import Counter

import numpy as np
import pytest

import wslab as ws

CONTENT = ["owl", "bat", "elk", "hen"]


def by_hand(sentences):
    found = Counter()
    for words in sentences:
        content = [i for i, word in enumerate(words) if word in CONTENT]
        for i, j in zip(content, content[1:], strict=False):  # noqa: RUF007
            if j - i <= 3 and words[i + 1] in ("and", "or") and words[i] != words[j]:
                found.update((a, b) for a in (words[i], words[j]) for b in (words[i], words[j]))
    return found


@pytest.mark.parametrize("seed", range(4))
def test_counts_and_totals_are_those_of_a_slow_count(seed):
    random = np.random.default_rng(seed)
    sentences = [list(random.choice([*CONTENT, "and", "or", "the"], 9)) for _ in range(60)]
    corpus = ws.Corpus.from_texts(map(" ".join, sentences))
    counts, expected = ws.count(corpus, ws.Coordination(), CONTENT), by_hand(sentences)
    assert {(t, c): n for t, c, n in counts.to_triples().to_numpy()} == expected
    assert counts.marginals.total == sum(expected.values())
    assert list(counts.marginals.columns) == list(counts.to_frame().sum())

    few = ws.count(corpus, ws.Coordination(), ["owl", "unknown"], dims=5).weight("ppmi").to_frame()
    assert np.allclose(few.loc["owl"], counts.weight("ppmi").to_frame().loc["owl"][:5])
    assert not few.loc["unknown"].any()


def test_a_pair_stays_in_its_sentence_and_leads_to_its_lines():
    corpus = ws.Corpus.from_texts(
        ["And owls or the bats. We saw owls. And hens. Elks and owls and"]
    )
    counts = ws.count(corpus, ws.Coordination(), ["owls"])
    found = counts.top_contexts("owls")
    assert dict(found.to_numpy()) == {"owls": 2, "bats": 1, "elks": 1}
    assert counts.origin.lines("owls", "bats", None)["right"].item().startswith("or the bats.")
    assert len(counts.origin.lines("owls", "owls", None)) == 2


def test_a_text_with_no_conjunction_has_empty_rows():
    corpus = ws.Corpus.from_texts(["owls et bats"])
    assert ws.count(corpus, ws.Coordination(), ["owls"]).matrix.nnz == 0
    assert ws.count(corpus, ws.Coordination("et"), ["owls"]).matrix.nnz == 2
    with pytest.raises(ws.WslabError, match="no conjunction"):
        ws.Coordination([])


def test_parts_add_up_and_a_resample_keeps_the_columns(sample):
    def pairs(corpus):
        triples = ws.count(corpus, ws.Coordination(), ["war", "art"]).to_triples().to_numpy()
        return Counter({(target, context): n for target, context, n in triples})

    documents = np.arange(len(sample.documents))
    assert pairs(sample.where(documents < 40)) + pairs(sample.where(documents >= 40)) == pairs(
        sample
    )
    whole, again = (ws.count(c, ws.Coordination(), ["war"]) for c in (sample, sample.resampled(0)))
    assert whole.columns.equals(again.columns)
    assert whole.matrix.sum() != again.matrix.sum()
