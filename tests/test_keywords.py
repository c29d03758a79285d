import json
import random
from collections import Counter
from math import log2

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import wslab as ws

pytestmark = pytest.mark.filterwarnings("ignore:With under 5 documents")
WORDS = np.array([f"w{n}" for n in range(400)])


def bursty(lengths, seed=0, burst=2.0, boost=1):
    """Texts that each have their own rate of every word. `boost` plants the words w20 to w29."""
    draw, texts = np.random.default_rng(seed), []
    for length in lengths:
        rates = draw.gamma(burst, size=len(WORDS)) / np.arange(5, len(WORDS) + 5)
        rates[20:30] *= boost
        texts.append(" ".join(draw.choice(WORDS, length, p=rates / rates.sum())))
    return texts


def two_sides(first, second):
    genres = ["a"] * len(first) + ["b"] * len(second)
    return ws.Corpus.from_texts(first + second, genres=genres).split("genre").values()


def counted(texts, word):
    return np.array([(text.split().count(word), len(text.split())) for text in texts]).T


def by_word(corpus, reference):
    return ws.keywords(corpus, reference).set_index("word").sort_index()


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
        for word, a, b, documents, score, ratio, *_ in table.itertuples(index=False):
            assert (a, b, documents) == (ours[word], theirs[word], sum(word in t for t in texts[0]))
            cells = [[a, 180 - a], [b, 180 - b]]
            g2 = stats.chi2_contingency(cells, False, "log-likelihood").statistic
            assert score == pytest.approx(g2 * np.sign(a - b))
            assert ratio == pytest.approx(log2((a or 0.5) / (b or 0.5)))


def test_keywords_agree_with_the_ucs_toolkit(shared):
    gold = pd.read_csv(shared / "reference" / "ucs-gold-100.ds", sep="\t", comment="#", quoting=3)
    for row in gold.sample(3, random_state=0).to_dict("records"):
        inside, outside = row["f"], row["f2"] - row["f"]
        texts = ["x " * inside + "y " * (row["f1"] - inside)]
        texts += ["x " * outside + "y " * (row["N"] - row["f1"] - outside)]
        table = ws.keywords(*(ws.Corpus.from_texts([text]) for text in texts)).set_index("word")
        assert table.loc["x", "log_likelihood"] == pytest.approx(row["am.log.likelihood"], 1e-6)


def test_with_documents_of_one_length_p_is_the_largest_of_scipys_three():
    first, second = bursty([300] * 6, boost=3), bursty([300] * 14, 1)
    table, winners = ws.keywords(*two_sides(first, second)).dropna(), set()
    for row in table[::3].itertuples():
        a, b = (counted(texts, row.word)[0] for texts in (first, second))
        moments = [x for counts in (a, b) for x in (counts.mean(), counts.std(ddof=1), len(counts))]
        tests = [stats.ttest_ind_from_stats(*moments, equal_var=pool) for pool in (False, True)]
        ps = [test.pvalue for test in tests] + [stats.chi2.sf(abs(row.log_likelihood), 1)]
        assert row.p == pytest.approx(max(ps))
        winners.add(np.argmax(ps))
    assert winners == {0, 1, 2}
    assert list(table["q"]) == pytest.approx(stats.false_discovery_control(table["p"]))


def test_unequal_documents_against_leaving_each_out():
    sides = bursty([50, 3000, 400, 900, 200, 700]), bursty([100, 2000, 1500, 30, 800, 600, 90], 1)
    table = by_word(*two_sides(*sides))
    for word in WORDS[:30]:
        rates, variances, sizes, ns = [], [], [], []
        for counts, lengths in (counted(texts, word) for texts in sides):
            rates.append(counts.sum() / lengths.sum())
            left_out = (counts.sum() - counts) / (lengths.sum() - lengths)
            variances.append((len(counts) - 1) * np.mean((left_out - rates[-1]) ** 2))
            sizes.append(lengths.sum())
            ns.append(lengths.sum() ** 2 / (lengths**2).sum())
        moments = np.transpose([rates, np.sqrt(np.multiply(variances, ns)), ns]).ravel()
        welch = stats.ttest_ind_from_stats(*moments, equal_var=False).pvalue
        per_token = np.average(np.multiply(variances, sizes), weights=np.subtract(ns, 1))
        t = abs(rates[0] - rates[1]) / np.sqrt(per_token / sizes[0] + per_token / sizes[1])
        tokens = stats.chi2.sf(abs(table.loc[word, "log_likelihood"]), 1)
        slow = max(welch, 2 * stats.t.sf(t, sum(ns) - 2), tokens)
        assert table.loc[word, "p"] == pytest.approx(slow)


@pytest.mark.parametrize(
    ("lengths", "few", "burst", "least"),
    [
        ([2000] * 30, 15, 2, 0.03),
        ([100, 300, 1000, 8000] * 8, 16, 0.5, 0.01),
        ([200] * 305, 5, 0.2, 0),
    ],
)
def test_random_splits_give_few_keywords(lengths, few, burst, least):
    corpus, draw = ws.Corpus.from_texts(bursty(lengths, burst=burst)), np.random.default_rng(0)
    parts = (corpus.where(draw.permutation(len(lengths)) < few) for _ in range(10))
    table = pd.concat(ws.keywords(part, corpus) for part in parts).dropna()
    assert least <= (table["p"] < 0.05).mean() < 0.06
    assert (table["q"] < 0.05).mean() < 0.001
    assert (table["log_likelihood"].abs() > stats.chi2.isf(0.05, 1)).mean() > 0.1


def test_ten_planted_words_are_found():
    corpus, reference = two_sides(bursty([2000] * 40, boost=5), bursty([2000] * 40, 1))
    for table in ws.keywords(corpus, reference), ws.keywords(corpus, reference.vocabulary):
        assert set(table["word"][:10]) == set(WORDS[20:30])
        assert (table["q"][:10] < 0.05).all()


def test_a_word_from_one_book_does_not_lead_even_if_that_book_is_most_of_the_text():
    first, second = bursty([20_000, 2000, 2000], boost=4), bursty([2000] * 3, 1)
    corpus, reference = two_sides([first[0] + " tess" * 2000, *first[1:]], second)
    for other in reference, reference.vocabulary:
        with pytest.warns(UserWarning, match="there is no test"):
            table = ws.keywords(corpus, other)
        assert table.loc[table["log_likelihood"].idxmax(), "word"] == "tess"
        assert "tess" not in set(table["word"][:20])
        assert table[["p", "q"]].isna().all(axis=None)
        assert np.sign(table["log_likelihood"]).is_monotonic_decreasing


def test_one_document_a_side_is_ordered_by_log_likelihood():
    table = ws.keywords(*two_sides(bursty([900]), bursty([500], 1)))
    assert table["log_likelihood"].is_monotonic_decreasing


def test_a_word_in_few_documents_has_no_p():
    table = by_word(*two_sides(["a four five"] * 4 + ["a"], ["a five"] + ["a"] * 4))
    assert table["p"].isna().to_dict() == {"a": False, "five": False, "four": True}


def test_the_corpus_is_left_out_of_its_reference():
    first, second = bursty([500] * 5), bursty([500] * 6, 1)
    ours, rest = two_sides(first, second)
    wanted = by_word(ours, rest)
    loaded_again = ws.Corpus.from_texts(first + second, genres=["a"] * 5 + ["b"] * 6)
    for whole in loaded_again, ws.Corpus.from_texts(second + first):
        pd.testing.assert_frame_equal(table := by_word(ours, whole), wanted)
        assert "less 5 of its documents" in table._repr_html_()
        assert json.loads(json.dumps(table.attrs["record"]))["reference"]["documents"] == 6
    part = ours.subset(0.5)
    assert ws.keywords(part, loaded_again)["reference"].sum() == 500 * (11 - len(part.documents))
    for same in ours, ws.Corpus.from_texts(first):
        with pytest.raises(ws.WslabError, match="nothing is left to compare"):
            ws.keywords(ours, same)


@pytest.mark.slow
def test_lemmas_are_left_out_too():
    pytest.importorskip("en_core_web_sm")
    whole = ws.Corpus.from_texts(["The owls are here.", "The hens were here."])
    table = by_word(whole.without([1]).by("lemma"), whole)
    assert table["reference"].to_dict() == {"be": 1, "hen": 1, "here": 1, "owl": 0, "the": 1}


def test_halves_that_share_documents_but_no_text_are_kept_whole(sample):
    first, second = (sample.subset(0.5, part=part) for part in (0, 1))
    table = by_word(first, second)
    assert table["reference"].sum() == second.size
    assert table.loc["the", "documents"] == len(first.documents)


@pytest.fixture(scope="module")
def toy():
    return ws.Corpus.from_texts([f"the owl {'the lark ' * n}null" for n in range(6)])


COUNTS = {"the": 12_345, "lark": 20, "null": 3, "1990": 1}
TABLE = pd.DataFrame({"Rank": range(4), "Word": list(COUNTS), "Freq": list(COUNTS.values())})


@pytest.mark.parametrize(
    "given",
    [
        pd.Series(COUNTS, dtype=float),
        {"The": 345, "the": 12_000, "LARK": 20, "null": 3, 1990: 1},
        COUNTS | {"Total": 12_369},
        TABLE,
        TABLE.set_index("Word"),
        'word,count\nthe,"12,345"\nlark,20\n\nnull,3\n1990,1\n',
        "My list\nFrequency;Type\n12.345;the\n20;lark\n3;null\n1;1990\n",
        "the\t12 000\nThe\t300\nthe\t45\nlark\t20\nnull\t3\n1990\t1\n",
        "the 12345\nlark 20\nnull 3\n1990 1\n",
        "  12345 the\n     20 lark\n      3 null\n      1 1990\n",
    ],
)
def test_frequency_lists_as_people_keep_them(toy, given, tmp_path):
    if isinstance(given, str):
        (tmp_path / "list.txt").write_text(given)
        given = tmp_path / "list.txt"
    table = by_word(toy, given)
    assert table["reference"].to_dict() == COUNTS | {"owl": 0}
    assert table.loc["owl", "log_ratio"] == pytest.approx(log2(6 / 48 / (0.5 / 12_369)))
    assert table.attrs["record"]["reference"]["tokens"] == 12_369


def test_against_a_huge_list_an_overused_word_has_the_one_sample_test():
    texts = bursty([1000] * 8, boost=4)
    counts = dict.fromkeys(WORDS, 10**10) | {"hapax": 1}
    table = by_word(ws.Corpus.from_texts(texts), counts)
    for word in WORDS[20:30]:
        test = stats.ttest_1samp(counted(texts, word)[0] / 1000, 1 / len(WORDS))
        assert table.loc[word, "p"] == pytest.approx(test.pvalue, 1e-4)


def test_a_list_that_was_cut_short_makes_no_keywords(toy):
    with pytest.warns(UserWarning, match="stops at a count of 1,500.* left out: null, owl"):
        table = by_word(toy, toy.vocabulary[:2] * 100)
    assert table["log_ratio"].to_dict() == pytest.approx({"the": 0, "lark": 0})


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"the": 61_847.3, "owl": 4.2}, "per million"),
        ({"the": -1}, "no whole number"),
        ({"the": 5, "owl": None}, "'owl' no whole number"),
        ({"der": 5}, "counts no word"),
        ({"the": 1, "owl": 2, "lark": 3, "null": 4}, "has ranks"),
        (TABLE["Freq"], "counts no word"),
        ({}, "counts no word"),
        (TABLE[["Rank", "Word"]], "word and frequency"),
        ("Dickens", "is not a corpus"),
        (["the", "owl"], "is not a corpus"),
    ],
)
def test_what_is_no_frequency_list_is_refused(toy, given, message):
    with pytest.raises(ws.WslabError, match=message):
        ws.keywords(toy, given)
