import pytest

import wslab as ws
from wslab import ui
from wslab.ui.widgets.typed import typed_words


@pytest.fixture(scope="module")
def corpus():
    return ws.Corpus.from_texts(["the heron and the Heron saw a badger", "one hereon"])


@pytest.mark.parametrize(
    "text",
    [
        "heron, sea lion; otter.",
        'Heron heron  "sea lion" otter',
        "heron\tsea\N{NO-BREAK SPACE}lion\totter\r\n",
        "['heron', 'sea lion', 'otter']",
        "- heron\n- “sea lion”\n3. otter",
        "heron、sea lion，otter",
    ],
)
def test_a_list_is_the_same_however_it_is_typed(text):
    assert [word.lower() for word in typed_words(text)] == ["heron", "sea lion", "otter"]


def test_lines_become_classes():
    table = ui.typed_task("\n Bird : owl,eagle; nan\r\nbird: Owl\ntool:\npen\nsaw\n\ncup\n").table
    assert list(table["word"]) == ["owl", "eagle", "nan", "pen", "saw", "cup"]
    assert list(table["class"]) == ["Bird", "Bird", "Bird", "tool", "tool", ""]


def test_a_corpus_that_keeps_case_keeps_two_words_apart():
    assert typed_words("Rose rose", ws.load_corpus(["Rose saw a rose"], keep_case=True)) == [
        "Rose",
        "rose",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "three or more"), ("a: x y b: z", "two colons"), ("a: x y\nb: X z", "both a and b")],
)
def test_lines_that_make_no_task_get_a_sentence(text, message):
    with pytest.raises(ws.WslabError, match=message):
        ui.typed_task(text)


def test_unknown_words_and_phrases_are_named(corpus):
    note = ui.typed_task("beast: heron, bagder, sea lion", corpus).note
    assert "'bagder' is not in the corpus; did you mean 'badger'?" in note
    assert "'sea lion' is not one word" in note


def test_one_word(corpus):
    assert ui.typed_word(" “heron”, ", corpus) == "heron"
    for text, message in [("", "one word"), ("a b", "one word"), ("hereon", "once.*'heron'")]:
        with pytest.raises(ws.WslabError, match=message):
            ui.typed_word(text, corpus, min_count=2)


def test_a_space_takes_a_typed_word_as_a_corpus_does():
    space = ws.count(ws.Corpus.from_texts(["an eagle flies"]))
    assert ui.typed_word(" eagle, ", space) == "eagle"
    with pytest.raises(ws.WslabError, match="not in the space; did you mean 'eagle'"):
        ui.typed_word("eagel", space)
