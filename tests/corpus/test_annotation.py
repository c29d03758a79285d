import itertools
from importlib.util import find_spec

import numpy as np
import pandas as pd
import polars as pl
import pytest
from typer.testing import CliRunner

import wslab as ws
from wslab import cli
from wslab.corpus.annotation import parser, parses, usual

needs_model = pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="needs en_core_web_sm")
STORY = [
    "The owls were chasing mice. An owl chased the mouse!",
    "",
    "They drink water. We drink tea. I had a drink. She doesn't own scissors.",
]


@pytest.fixture(scope="module")
def story():
    return ws.Corpus.from_texts(STORY, genres=list("aab"))


@pytest.fixture
def sampled(monkeypatch):
    """A corpus too large for its background sample, so that it takes the quick path."""
    monkeypatch.setattr(usual, "BACKGROUND", 2)
    monkeypatch.setattr(usual, "LEAST_FREQUENCY", 2)
    monkeypatch.setattr(parses, "CHUNK", 3)
    return ws.Corpus.from_texts([*STORY, *STORY, "Zebras ran."])


def words(corpus):
    layer = corpus.view.layer
    return " ".join(layer.vocabulary[layer.words])


@needs_model
def test_lemmas_have_the_parsers_tokens_without_punctuation(story):
    assert words(story.by("lemma")) == (
        "the owl be chase mouse an owl chase the mouse "
        "they drink water we drink tea i have a drink she do not own scissor"
    )
    assert story.by("lemma").by("word") is story


@needs_model
def test_counting_lemmas_equals_counting_a_text_of_lemmas(story):
    by_hand = ws.Corpus.from_texts(["the owl be chase mouse an owl chase the mouse"])
    lemmas = ws.count(story.subset(genre="a"), unit="lemma")
    assert lemmas.to_frame().equals(ws.count(by_hand).to_frame())


@needs_model
def test_a_word_is_found_with_its_commonest_tag_or_as_its_lemma(story):
    tagged = story.by("lemma/tag")
    asked = ["drink", "Drink/noun", "drink/NOUN", "mice", "scissors", "drink/ADJ"]
    assert [tagged.frequency(word) for word in asked] == [2, 1, 1, 2, 1, 0]
    for space in (ws.count(tagged), ws.count(tagged, targets=["drink/NOUN", "drink", "mice"])):
        assert list(space.select(["drink", "mice"]).rows) == ["drink/VERB", "mouse/NOUN"]


@needs_model
def test_a_rare_reading_as_a_name_does_not_hide_a_forms_usual_lemma(tmp_path):
    def corpus(*readings):
        rows = (
            f"1\t{form}\t{lemma}\t{tag}\t_\t_\t0\troot\t_\t_\n" for form, lemma, tag in readings
        )
        (path := tmp_path / f"{len(readings)}.conllu").write_text("\n".join(rows))
        return ws.load_corpus(path).by("lemma/tag")

    plural, name = ("teeth", "tooth", "NOUN"), ("Teeth", "Teeth", "PROPN")
    assert corpus(plural, plural, name).label("teeth") == "tooth/NOUN"
    assert corpus(plural, plural, name).label("teeth/PROPN") == "teeth/PROPN"
    assert corpus(plural, name, name, name).label("teeth") == "teeth/PROPN"


def test_stop_words_match_under_every_tag(story):
    columns = ws.count(story, unit="lemma/tag", stop_words=["drink", "the"]).columns
    assert "tea/NOUN" in columns
    assert not {"drink/NOUN", "drink/VERB", "the/DET"} & set(columns)


@needs_model
def test_lines_show_the_forms_as_written(story):
    assert story.by("lemma").concordance("mouse")["word"].tolist() == ["mice", "mouse"]
    assert story.by("lemma").concordance("not")["word"].tolist() == ["n't"]


@needs_model
def test_the_quick_path_gives_each_form_one_lemma_and_tag(sampled):
    tagged = sampled.by("lemma/tag")
    assert tagged.size == sampled.size
    assert (tagged.frequency("owl/NOUN"), tagged.frequency("chase/VERB")) == (4, 4)
    assert tagged.frequency("drink") == sampled.frequency("drink") == 6
    assert tagged.concordance("do")["word"].tolist() == ["doesn't"] * 2
    assert "zebras/X" in tagged.vocabulary  # too rare to be tagged by itself


@needs_model
def test_a_result_says_which_annotation_it_used(sampled):
    recipe = ws.Recipe(unit="lemma/tag")
    task = {"animal": ["owl", "mouse"], "drink": ["tea", "water"]}
    quick = recipe.score(sampled, task)
    assert quick.record["corpus"]["annotation"].startswith("quick")
    assert quick.interval(n=2).shape == (2, 2)
    sampled.annotation.parses.complete(workers=1)
    assert recipe.score(sampled, task).record["corpus"]["annotation"].startswith("full")
    assert recipe.build(sampled).frequency("drink/NOUN") == 2


@needs_model
def test_sentences_are_parsed_once_and_alike_on_both_paths(sampled, monkeypatch):
    store = sampled.annotation.parses
    store.of(np.array([5, 1]))
    some = store.of(np.array([7, 1, 5, 1]))
    assert some["sentence"].unique(maintain_order=True).to_list() == [1, 5, 7]
    with monkeypatch.context() as patch:
        patch.setattr(parser, "parse", None)
        assert store.of(np.array([1, 5, 7])).equals(some)
    store.complete(workers=1)
    assert store.of(np.array([1, 5, 7])).equals(some)
    owl = some.row(1, named=True)
    assert (owl["form"], owl["relation"], some["form"][owl["head"]]) == ("owl", "nsubj", "chased")


@needs_model
def test_an_interrupted_annotation_goes_on_where_it_stopped(sampled, monkeypatch):
    real, calls, firsts = parser.parse, itertools.count(), []

    def parse(model, numbers, sentences):
        if next(calls) == 2:
            raise KeyboardInterrupt
        firsts.append(numbers[0])
        return real(model, numbers, sentences)

    monkeypatch.setattr(parser, "parse", parse)
    with pytest.raises(KeyboardInterrupt):
        sampled.annotation.parses.complete(workers=1)
    assert not sampled.annotation.full
    sampled.annotation.parses.complete(workers=1)
    assert firsts == list(range(0, sampled.store.sentence_count, 3))
    assert sampled.annotation.full


@needs_model
@pytest.mark.slow
def test_the_command_annotates_in_processes(tmp_path, monkeypatch):
    monkeypatch.setattr(usual, "BACKGROUND", 2)
    monkeypatch.setattr(parses, "CHUNK", 3)
    (tmp_path / "a.txt").write_text("\n".join(STORY))
    done = CliRunner().invoke(cli.app, ["annotate", str(tmp_path), "--workers", "2"])
    assert "full (every sentence parsed" in done.output
    assert ws.load_corpus(tmp_path).by("lemma/tag").frequency("drink/NOUN") == 1


def test_without_the_model_the_message_says_how_to_install_it():
    with pytest.raises(ws.WslabError, match="python -m spacy download xx_absent_sm"):
        ws.load_corpus("sample", parser="xx_absent_sm").by("lemma")


def test_other_lemmas_have_another_fingerprint(monkeypatch):
    def fingerprint(lemmas):
        rows = [(0, lemma, lemma, "NOUN", "NN", 0, "") for lemma in lemmas.split()]
        table = pl.DataFrame(rows, parser.TOKENS, orient="row")
        monkeypatch.setattr(parser, "parse", lambda *_: table)
        return ws.Corpus.from_texts(["Two words"]).by("lemma").fingerprint

    monkeypatch.setattr(parser, "edition", lambda model: "test")
    found = list(map(fingerprint, ["a datum", "a data", "data a", "a datum"]))
    assert len(set(found)) == 3 and found[0] == found[3]


def test_an_unknown_unit():
    with pytest.raises(ws.WslabError, match="did you mean 'lemma'"):
        ws.Recipe(unit="lemmas")


@needs_model
def test_a_prediction_ranks_lemmas_and_its_display_names_the_annotation():
    corpus = ws.Corpus.from_texts(["The owls chased mice.", "An owl chases a mouse."])
    task = pd.DataFrame({"cue": ["owl"], "response": ["chased"]})
    result = ws.FirstOrder(context=ws.Window(1), measure="frequency", unit="lemma").score(
        corpus, task
    )
    assert (result.summary["mean_rank"], result.summary["coverage"]) == (1, 1)
    assert "every sentence parsed" in result._repr_html_()


@needs_model
def test_a_noun_that_is_its_own_singular_keeps_its_form():
    toy = ws.Corpus.from_texts(["Many species use other means, and he means it."])
    lemmas = toy.by("lemma/tag").vocabulary.index
    assert {"species/NOUN", "means/NOUN", "mean/VERB"} <= set(lemmas)
