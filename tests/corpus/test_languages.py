"""Languages, phrases and the search for sequences."""

import random

import pytest

import wslab as ws
from wslab._base.errors import WslabWarning

pytestmark = pytest.mark.filterwarnings("error::wslab._base.errors.WslabWarning")
FRENCH = "L'homme boit l’eau aujourd'hui. M. Dupont dit qu'il part."


def test_french_elision_and_stop_words(tmp_path):
    (tmp_path / "a.txt").write_text(FRENCH, "utf-8")
    corpus = ws.load_corpus(tmp_path, language="French")
    for opened in (corpus, ws.load_corpus(corpus.store.folder)):
        counts = [opened.frequency(w) for w in ("homme", "l'", "aujourd'hui", "l'eau", "il")]
        assert counts == [1, 2, 1, 1, 1]
    assert ws.load_corpus(tmp_path).frequency("homme") == 0
    assert corpus.concordance("eau").loc[0, "left"] == "L'homme boit l’"
    for name in ("english", "fr"):
        kept = set(ws.count(corpus, stop_words=name).rows)
        assert {"homme", "eau"} <= kept and not {"l'", "il", "qu'"} & kept


def test_german_abbreviations_and_ordinals_end_no_sentence():
    first = "Am 3. Mai kam Hr. Müller, bzw. seine Frau."
    corpus = ws.load_corpus([f"{first} Das war 1999. Er ging."], language="de")
    assert corpus.paragraphs(0) == [[first, "Das war 1999.", "Er ging."]]


@pytest.mark.parametrize("language", ["tr", "az"])
def test_turkish_has_two_letters_i(language):
    corpus = ws.load_corpus(
        ["KIR kır kir KİR KI\u0307R Ilık su"], language=language, phrases=["ILIK SU"]
    )
    assert corpus.vocabulary.to_dict() == {"kir": 3, "kır": 2, "ılık su": 1}
    assert [corpus.frequency(word) for word in ("KIR", "KİR", "Ilık su")] == [2, 3, 1]
    assert ws.load_corpus(["KIR kır kir"]).vocabulary.to_dict() == {"kir": 2, "kır": 1}


def test_a_language_chooses_its_parser(monkeypatch):
    asked = []

    def edition(model):
        asked.append(model)
        raise ws.WslabError("not installed")

    monkeypatch.setattr("wslab.corpus.annotation.parser.edition", edition)
    with pytest.raises(ws.WslabError):
        ws.load_corpus(["Was ist dies?"], language="de").by("lemma")
    assert asked == ["de_core_news_sm"]


def test_an_unknown_language_is_refused():
    with pytest.raises(ws.WslabError, match="did you mean 'french'"):
        ws.load_corpus(["Oui."], language="frensh")


def test_a_text_that_needs_segmentation_is_refused():
    with pytest.raises(ws.WslabError, match="needs word segmentation"):
        ws.load_corpus(["我喜欢这只猫。它在睡觉。"], language="zh")
    assert ws.load_corpus(["我 喜欢 这 只 猫。"]).frequency("猫") == 1
    assert ws.load_corpus(["我喜欢这只猫。"], tokeniser=list).frequency("猫") == 1


def test_a_phrase_is_one_word():
    text = "I love New York. It is new. York has ice cream, as New  York City has."
    corpus = ws.load_corpus([text], phrases=["New York", "new york city", "Ice-cream"])
    assert [corpus.frequency(w) for w in ("New York", "york", "love New York")] == [1, 1, 1]
    row = ws.count(corpus, ws.Window(1), ["ice cream"]).top_contexts("ice cream")
    assert set(row["context"]) == {"has", "as"} and corpus.vocabulary.min() == 1
    assert corpus.concordance("new york city").loc[0, "word"] == "New York City"
    with pytest.warns(WslabWarning, match="not in the corpus: los angeles"):
        ws.load_corpus([text], phrases=["Los Angeles"])


def test_phrases_are_joined_as_by_a_plain_loop():
    draw, phrases = random.Random(0), ["a b c", "a b", "c a", "b b"]
    sentences = [draw.choices("abcd", k=draw.randint(1, 9)) for _ in range(200)]
    expected = []
    for words in map(list, sentences):
        while words:
            found = next((p for p in phrases if words[: len(p.split())] == p.split()), words[0])
            expected.append(found)
            del words[: len(found.split())]
    corpus = ws.load_corpus([". ".join(map(" ".join, sentences))], phrases=phrases)
    assert list(corpus.view.layer.vocabulary[corpus.view.layer.words]) == expected


LINES = ws.Corpus.from_texts(
    ["A young man sang. The young men left, hearty and glad. One heart broke.", "Our hearts ache."]
)


def test_wildcards():
    counts = [
        LINES.frequency(w) for w in ("Heart*", "*ts", "young m*n", "young * sang", "x*", "(*")
    ]
    assert counts == [3, 1, 2, 1, 0, 0]
    assert list(LINES.concordance("heart*", sort="word")["word"]) == ["heart", "hearts", "hearty"]
    with pytest.raises(ws.WslabError, match="Nothing in the corpus matches"):
        LINES.concordance("x*")


def test_lines_are_sorted_by_a_neighbouring_place():
    assert list(LINES.concordance("heart*", sort="R1")["word"]) == ["hearts", "hearty", "heart"]
    assert list(LINES.concordance("heart*", sort="l1")["word"]) == ["hearty", "heart", "hearts"]
    assert list(LINES.concordance("young m*", sort="R1")["word"]) == ["young men", "young man"]
    with pytest.raises(ws.WslabError, match="cannot be sorted"):
        LINES.concordance("heart", sort="right")


def test_a_line_runs_past_its_sentence_but_not_its_document():
    left, word, right = LINES.concordance("sang", width=200).iloc[0, :3]
    assert f"{left} {word}{right}".endswith("glad. One heart broke.")
    assert LINES.concordance("heart", width=12).loc[0, "left"] == "and glad. One"
    assert len(LINES.concordance("young m*", "left", window=1)) == 1
