import numpy as np
import pytest

import wslab as ws
from wslab._base.cache import in_memory

SMALL = ws.Word2Vec(dims=8, sample=0, min_count=2, epochs=10)


@pytest.fixture(scope="module")
def corpus():
    random = np.random.default_rng(0)
    topics = [["owl", "hawk", "crow", "swan"], ["pen", "cup", "bowl", "fork"]]
    return ws.Corpus.from_texts(
        [*(" ".join(random.choice(topics[i % 2], 8)) for i in range(300)), "rare"]
    )


def test_it_learns_two_topics_and_misses_a_rare_word(corpus):
    result = SMALL.score(corpus, {"bird": ["Owl", "hawk", "rare"], "tool": ["pen", "cup", "nil"]})
    assert result.summary["purity"] == pytest.approx(4 / 6)
    assert result.missing == ["rare", "nil"]
    assert "seeds" in result.interval().attrs["method"]


def test_a_seed_gives_one_model(corpus):
    first = SMALL.build(corpus).matrix
    in_memory.clear()
    assert np.array_equal(SMALL.build(corpus).matrix, first)
    assert not np.array_equal(SMALL.vary(seed=1).build(corpus).matrix, first)


def test_centring_subtracts_the_mean_of_all_words_and_trains_nothing(corpus, monkeypatch):
    plain = SMALL.build(corpus).to_frame()
    monkeypatch.delattr("gensim.models.Word2Vec")
    centred = SMALL.vary(centre=True).build(corpus, ["owl", "rare"]).to_frame()
    assert np.allclose(centred.loc["owl"], plain.loc["owl"] - plain.mean())
    assert not centred.loc["rare"].any()


def test_bad_settings(corpus):
    with pytest.raises(ws.WslabError, match="min_count"):
        SMALL.vary(min_count=10**6).build(corpus)
    with pytest.raises(ws.WslabError, match="setting"):
        SMALL.vary(metric="kl")
