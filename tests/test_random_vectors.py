"""Each paper's claims, with random vectors in place of every model."""

from zlib import crc32

import numpy as np
import pandas as pd
import pytest
from check_claims import PAPERS, check

import wslab as ws
from wslab import senses, texts
from wslab.io import needed
from wslab.replication import table
from wslab.replication.claim import HOLDS
from wslab.scoring.kinds import pool

pytestmark = [
    pytest.mark.notebook,
    pytest.mark.skipif(not needed.is_present("english"), reason="needs the corpus english"),
]

NOISE = np.random.default_rng(0).exponential(size=(2**16, 300)).astype(np.float32)
NOT_ABOUT_A_MODEL = {"direction"}  # people's own asymmetry


def vectors(keys, salt, dims=40):
    hashes = np.array([crc32(f"{salt} {key}".encode()) for key in keys], np.int64)
    return NOISE[hashes % 2**16, :dims] * NOISE[hashes // 2**16, :dims].astype(float) ** 0.5


def random_space(words, salt, dims=40, metric="cosine"):
    words = list(dict.fromkeys(words))
    frequencies = 5 + (1_000 * vectors(words, "frequency", 1)[:, 0]).astype(int)
    record = {"singular_values": np.linspace(3, 1, dims).tolist()}
    matrix, columns = vectors(words, salt, dims), list(map(str, range(dims)))
    return ws.Space(matrix, words, columns, frequencies=frequencies, record=record, metric=metric)


def build(model, corpus, targets=None):
    reduction, metric = getattr(model, "reduction", None), getattr(model, "metric", "cosine")
    salt = f"{model!r} {corpus.size}"
    return random_space(targets, salt, reduction.dims if reduction else 40, metric)


class RandomTexts(texts.WordSum):
    """A sum of random word vectors would still see shared words, so each text gets its own."""

    def __init__(self, corpus, dims, **_):
        super().__init__(random_space(corpus.vocabulary.index[:30_000], dims))
        self.salt = dims
        self.lengths = pd.Series(vectors(self.space.rows, "length", 1)[:, 0], self.space.rows)

    def fold_in(self, numbered):
        known = np.array([len(text) > 0 for text in numbered])[:, None]
        return vectors([crc32(text.tobytes()) for text in numbered], self.salt) * known

    def assign(self, text, seed=0):
        return pd.Series(vectors(text.split(), f"{text} {seed}", 5).argmax(axis=1))


class RandomSenses(senses.Senses):
    def __init__(self, *given, **options):
        super().__init__(*given, **options)
        self.occurrences["sense"] = self.occurrences["sense"].sample(frac=1, random_state=0).array


@pytest.fixture
def nothing_learnt(monkeypatch):
    for model in (ws.Recipe, ws.FirstOrder, ws.Joined):
        monkeypatch.setattr(model, "build", build)
    monkeypatch.setattr(
        ws.Space,
        "reduce",
        lambda space, _, k, **__: random_space(space.rows, space.matrix.sum(), k),
    )
    monkeypatch.setattr(texts, "LSA", RandomTexts)
    monkeypatch.setattr(texts, "Topics", RandomTexts)
    monkeypatch.setattr(senses, "Senses", RandomSenses)
    monkeypatch.setattr(
        senses,
        "with_senses",
        lambda _, __, words, split: random_space([*words, *split[0].names], 0),
    )
    # No claim may escape for want of a parse or a download, and any clustering method will do.
    for need in ("parse", "size", "mcrae", "msrp"):
        monkeypatch.delitem(table.NEEDS, need)
    assign = pool.assign
    monkeypatch.setattr(pool, "assign", lambda block, k, _, seed: assign(block, k, "agglo", seed))


# Barbu has no vectors. Each of his recalls must beat another concept's guesses.
@pytest.mark.parametrize("paper", [name for name in PAPERS if name != "barbu"])
def test_no_claim_holds_beyond_chance(paper, nothing_learnt, monkeypatch):
    if paper in ("versley", "katrenko"):
        monkeypatch.setattr(ws.Corpus, "frequency", lambda *_: 300)
    found = pd.DataFrame(check(paper, ws.load_corpus("english"), other_settings=False))
    found = found.set_index("id").drop(NOT_ABOUT_A_MODEL, errors="ignore")
    assert not found["problem"].str.contains("covered").any()
    assert (found["ours"] != "").sum() >= len(found) - 2
    # Of a dozen claims that each pass one time in forty, two pass one time in thirty.
    assert (found["verdict"] == HOLDS).sum() <= 1, found[found["verdict"] == HOLDS]
