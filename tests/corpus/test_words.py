import random
import sys
import unicodedata

import polars as pl
import pytest

import wslab as ws
from wslab._base.spelling import lower, normal
from wslab.corpus.annotation.annotation import parses_of
from wslab.corpus.store.tokenising import normalise

# As a file has it, and as it is typed.
ALIKE = [
    ("Schnee\u00adeu\u00adle", "schneeeule"),
    ("o\ufb03ce", "office"),
    ("\ufb02ügel", "flügel"),
    ("mu\u0308cke", "mücke"),
    ("Auf\u200clage", "auflage"),
    ("می\u200cروم", "میروم"),
    ("क्\u200dष", "क्ष"),
    ("barn\u2060owl", "barnowl"),
    ("İSTANBUL", "istanbul"),
    ("I\u0307zmit", "izmit"),
    ("ＯＷＬ", "owl"),
    ("𝐎𝐰𝐥", "owl"),
    ("\ufe91\ufeee\ufee1", "بوم"),
    ("ﾌｸﾛｳｶﾞ", "フクロウガ"),
    ("\u00b5m", "\u03bcm"),
    ("donʼt", "don't"),
    ("owl\u200e’s", "owl's"),
    ("ΛΟΓΟ\u00adΣ", "λογος"),
]


@pytest.mark.parametrize(("written", "typed"), ALIKE)
def test_spellings_that_look_alike_are_one_word(written, typed):
    corpus = ws.Corpus.from_texts([f"a {written}, b {typed}"])
    assert corpus.vocabulary.to_dict() == {typed: 2, "a": 1, "b": 1}
    assert corpus.frequency(written) == ws.count(corpus).frequency(written) == 2
    line = corpus.concordance(written).iloc[0]
    assert list(line[:3]) == ["a", unicodedata.normalize("NFC", written), f", b {typed}"]


@pytest.mark.parametrize("word", ["น้ำ", "ㅋㅋ", "nº", "pʰa", "straße", "ışık", "ėglė"])
def test_other_spellings_are_kept(word):
    assert list(ws.Corpus.from_texts([word]).vocabulary.index) == [word]


def test_a_zero_width_space_parts_words_and_an_unseen_mark_is_none():
    corpus = ws.Corpus.from_texts(["นก\u200bฮูก \u200f \u00ad\ufeffowl\u200e."])
    assert set(corpus.vocabulary.index) == {"นก", "ฮูก", "owl"}


@pytest.mark.parametrize(("keep_case", "slowly"), [(False, lower), (True, normal)])
def test_stored_spellings_equal_those_that_are_looked_up(keep_case, slowly):
    draw = random.Random(0)
    old = unicodedata.ucd_3_2_0  # Python and Polars may differ on the newest letters
    letters = [c for c in map(chr, range(33, sys.maxunicode)) if old.category(c)[0] in "LMN"]
    letters = [c for c in letters if not c.islower() or c.isascii() or old.decomposition(c)]
    pools = [draw.sample(letters, 3_000), "".join(a for a, _ in ALIKE), "iIΣ\u0307\u0301\u2011"]
    words = ["".join(draw.choice(draw.choice(pools)) for _ in range(3)) for _ in range(5_000)]
    spelt = normalise(pl.Series(words), keep_case).to_list()
    assert spelt == list(map(slowly, words)) == list(map(slowly, spelt))


def test_symbols_in_a_list_of_tokens_are_words_and_punctuation_is_not():
    family, heart = "👩\u200d👧", "❤"
    tokens = ["``", family, heart + "\ufe0f", heart, "€", "+", "½", "...", "ice\u2011cream", "''"]
    counted = ws.load_corpus([tokens]).vocabulary.to_dict()
    assert counted == {heart: 2, family: 1, "€": 1, "+": 1, "½": 1, "ice-cream": 1}


@pytest.mark.parametrize("stop", ["۔ ", "։ ", "። ", "။ ", "॥ ", "។ ", "‼ ", "｡"])
def test_every_scripts_stop_ends_a_sentence(stop):
    assert len(ws.Corpus.from_texts([f"one{stop}two{stop}"]).paragraphs(0)[0]) == 2


@pytest.fixture(scope="module")
def city():
    texts = ["In New York Mr. Fox sold a T-shirt. It was new. York was not. New", "York, new york"]
    return ws.Corpus.from_texts(texts)


@pytest.mark.parametrize(
    ("text", "times"),
    [
        *[("New York", 2), ("t-shirt", 1), ("Mr.", 1), (" fox\n", 1), ("Mr. Fox sold", 1)],
        *[("new. York was", 1), ("york fox", 0), ("old york", 0), ("", 0), ("?!", 0)],
    ],
)
def test_a_text_is_cut_as_the_corpus_was_and_counted(city, text, times):
    assert city.frequency(text) == times


def test_a_sequence_has_lines_and_counts_in_a_sub_corpus(city):
    line = city.concordance("new york", width=3).iloc[0]
    assert list(line[:3]) == ["In", "New York", "Mr."]
    assert city.without(0).frequency("new york") == 1
    assert "new york" not in city


def test_a_sequence_is_cut_by_the_corpuss_own_tokeniser():
    assert ws.load_corpus(["猫头鹰飞。猫睡。"], tokeniser=list).frequency("猫头鹰") == 1
    tokenised = ws.load_corpus(["tea cup , ice-cream cone"], tokeniser="whitespace")
    assert [tokenised.frequency(t) for t in ("ice-cream cone", "tea-cup", "cup , ice-cream")] == [
        *(1, 0, 1)
    ]


def test_words_are_found_despite_the_white_space_round_them():
    corpus = ws.Corpus.from_texts(["the owl at dusk"])
    assert set(ws.count(corpus, stop_words=["\ufeffthe\r\n", " at\n"]).columns) == {"owl", "dusk"}
    assert "owl\n" in corpus


def test_a_genre_may_be_given_as_a_number():
    corpus = ws.Corpus.from_texts(["owls hoot", "bats"], genres=[1815, 1816])
    assert (corpus.subset(genre=1815).size, corpus.subset(genre=[1816]).size) == (2, 1)


@pytest.mark.parametrize(
    "call",
    [
        lambda c: c.frequency(float("nan")),
        lambda c: c.frequency(["new", "york"]),
        lambda c: c.frequency("fox \ud83d"),
        lambda c: c.concordance(["new", "york"]),
        lambda c: c.concordance("new", 3),
        lambda c: c.concordance("old york"),
        lambda c: c.concordance("new", seed=-1),
        lambda c: c.concordance("new", width="wide"),
        lambda c: c.subset([0.5]),
        lambda c: c.subset(genre=1815),
        lambda c: c.without(None),
        lambda c: ws.count(c, targets=3),
    ],
)
def test_a_wrong_argument_gets_a_sentence(city, call):
    with pytest.raises(ws.WslabError):
        call(city)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Wo ist das?", "German"),
        ("Le hibou dort dans la grange et il ne chante pas.", "French"),
        ("De uil is in de schuur en hij slaapt. " * 200, "Dutch"),
        ("Сова спит, и она не поёт.", "Russian"),
        ("猫头鹰 在 谷仓 里 睡觉。", "another script"),
    ],
)
def test_the_english_parser_refuses_another_language(text, language):
    with pytest.raises(ws.WslabError, match=f"{language}.*parser="):
        ws.Corpus.from_texts([text]).by("lemma")


@pytest.mark.slow
@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("text", "parser"),
    [
        ("An owl was in a barn, so I die.", None),
        ("owls hoot, bats fly, 1 2 3", None),
        ("Wo ist das?", "en_core_web_sm"),
    ],
)
def test_english_and_a_chosen_parser_are_not_refused(text, parser):
    assert parses_of(ws.Corpus.from_texts([text]).store, parser).model == "en_core_web_sm"
