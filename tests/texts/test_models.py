import numpy as np
import pandas as pd
import pytest
from gensim.test.utils import common_texts
from scipy.stats import entropy

import wslab as ws
from wslab import texts
from wslab._base.cache import in_memory
from wslab.texts.trained import _gibbs, jensen_shannon, symmetric_kl

WHOLE = {"passages": ws.Documents(), "min_count": 1}
NINE = [" ".join(words) for words in common_texts]
SEA, FARM = ["ship", "sail", "wave", "port"], ["cow", "barn", "hay", "plough"]


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.fixture(scope="module")
def nine():
    return ws.Corpus.from_texts(NINE)


@pytest.fixture(scope="module")
def two_themes():
    random = np.random.default_rng(0)
    passages = [" ".join(random.choice(words, 30)) for words in [SEA, FARM] * 20]
    return ws.Corpus.from_texts([*passages, "", "the of"])


@pytest.fixture(scope="module")
def topics(two_themes):
    pytest.importorskip("tomotopy")
    return texts.Topics(two_themes, 2, iterations=50, alpha=0.1, **WHOLE)


def test_lsa_gives_deerwesters_singular_values(nine):
    lsa = texts.LSA(nine, 9, weighting="frequency", **WHOLE)
    assert list(lsa.singular_values.round(2)) == [
        3.34,
        2.54,
        2.35,
        1.64,
        1.5,
        1.31,
        0.85,
        0.56,
        0.36,
    ]


@pytest.mark.parametrize("weighting", ["frequency", "log-entropy"])
def test_fold_in_and_the_three_comparisons_follow_numpys_svd(nine, weighting):
    weighted = ws.count(nine, ws.Documents()).weight(weighting).to_frame()
    u, s, vt = np.linalg.svd(weighted.to_numpy(float), full_matrices=False)
    u, s, v = pd.DataFrame(u[:, :3], weighted.index), s[:3], vt[:3].T
    lsa = texts.LSA(nine, 3, weighting=weighting, **WHOLE)
    folded = lsa.vectors(NINE)
    assert folded * np.sign((folded * v).sum(axis=0)) == pytest.approx(v)
    assert lsa.similarity(NINE[0], NINE[4]) == pytest.approx(cosine(v[0] * s, v[4] * s))
    word_to_text = cosine(u.loc["user"] * s**0.5, v[1] * s**0.5)
    assert lsa.keywords(NINE[1])["user"] == pytest.approx(word_to_text)
    word_to_word = cosine(u.loc["user"] * s, u.loc["human"] * s)
    assert 1 - lsa.space.distance("user", "human") == pytest.approx(word_to_word)


def test_topics_find_two_themes_and_give_each_token_one(topics):
    assert {frozenset(t.split()) for t in topics.top_words(4)} == {frozenset(SEA), frozenset(FARM)}
    assigned = topics.assign("The Ship, a cow, the sail.")
    assert list(assigned.isna()) == [True, False, True, False, True, False]
    assert assigned["Ship"] == assigned["sail"] != assigned["cow"]
    assert topics.similarity("ship sail", "wave") > topics.similarity("ship sail", "hay")
    assert topics.keywords(SEA * 50).sum() == pytest.approx(1, abs=0.01)


def test_a_seed_fixes_the_topics_and_a_text_needs_no_company(two_themes, topics):
    def trained(seed):
        in_memory.clear()
        return texts.Topics(two_themes, 5, iterations=5, seed=seed, **WHOLE)

    assert np.array_equal(trained(0).space.matrix, trained(0).space.matrix)
    assert not np.array_equal(trained(0).space.matrix, trained(1).space.matrix)
    assert np.array_equal(
        trained(0).vectors(["hay", "ship cow"])[1], trained(0).vectors("ship cow")[0]
    )


def test_a_fit_is_read_back_from_the_cache(sample, monkeypatch):
    pytest.importorskip("tomotopy")
    first = texts.Topics(sample, 4, iterations=2)
    in_memory.clear()
    monkeypatch.setattr("wslab.texts.trained._train", None)
    assert np.array_equal(texts.Topics(sample, 4, iterations=2).space.matrix, first.space.matrix)


def test_the_sampler_reaches_the_exact_posterior():
    # With alpha = 1, two tokens share a topic with twice the prior weight of differing.
    phi = np.array([[0.8, 0.3], [0.2, 0.7]])
    both_first, both_second, split = 2 * 0.8 * 0.2, 2 * 0.3 * 0.7, 0.8 * 0.7 + 0.3 * 0.2
    exact = (3 * both_first + both_second + 2 * split) / 4 / (both_first + both_second + split)
    random = np.random.default_rng(0)
    found = [_gibbs(np.array([0, 1]), phi, 1.0, random)[0][0] for _ in range(400)]
    assert np.mean(found) == pytest.approx(exact, abs=0.01)


def test_divergences_agree_with_scipy():
    p, q = np.random.default_rng(0).dirichlet(np.ones(5), (2, 1))
    both_ways = (entropy(p[0], q[0], base=2) + entropy(q[0], p[0], base=2)) / 2
    assert symmetric_kl(p, q)[0, 0] == pytest.approx(both_ways)
    mean = (p[0] + q[0]) / 2
    to_mean = (entropy(p[0], mean, base=2) + entropy(q[0], mean, base=2)) / 2
    assert jensen_shannon(p, q)[0, 0] == pytest.approx(to_mean)


def test_a_sum_weighs_common_words_down():
    space = ws.Space(np.eye(2), ["the", "owl"], "xy", frequencies=np.array([999, 1]))
    assert texts.WordSum(space).vectors("the owl")[0] == pytest.approx([0.001, 0.5])


@pytest.mark.parametrize("kind", ["lsa", "topics", "sum"])
def test_an_empty_or_unknown_text_gets_a_message(kind, two_themes, request):
    model = {
        "lsa": lambda: texts.LSA(two_themes, 2, **WHOLE),
        "topics": lambda: request.getfixturevalue("topics"),
        "sum": lambda: texts.WordSum(ws.count(two_themes)),
    }[kind]()
    with pytest.raises(ws.WslabError, match="The first text is empty"):
        model.similarity(" ... ", "ship")
    with pytest.raises(ws.WslabError, match=r"second text has no word that the model knows \(zq\)"):
        model.similarity("ship", "zq")
    pairs = pd.DataFrame(
        {"text1": ["ship", None, "cow", "hay"], "text2": ["sail", "a", "zq", "hay"]}
    )
    result = texts.sentence_similarity(model, pairs)
    assert result.summary["coverage"] == 0.5
    assert result.missing["pair 2"] == "has a text that is empty"


def test_impossible_settings_are_refused(nine):
    for make, cause in [
        (lambda: texts.LSA(nine, 10, **WHOLE), "at most 9 dimensions"),
        (lambda: texts.LSA(nine), "No passage has 50 words"),
        (lambda: texts.Topics(nine, alpha=0), "alpha must be a number above 0"),
        (lambda: texts.Topics(nine, metric="kls"), "no metric 'kls'"),
    ]:
        with pytest.raises(ws.WslabError, match=cause):
            make()
