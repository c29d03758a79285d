import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab._base.errors import WslabWarning
from wslab.io import nltk_data
from wslab.senses import Senses, senseval, with_senses

pytestmark = pytest.mark.filterwarnings("ignore:.*usable occurrences")

SPACE = ws.Space.from_frame(
    pd.DataFrame([[1, 0], [1, 0.1], [0, 1], [0.1, 1]], ["money", "loan", "river", "mud"])
)
TEXTS = ["money bank", "bank loan", "loan bank money", "river bank", "bank mud", "odd bank"]


@pytest.fixture(scope="module")
def corpus():
    return ws.Corpus.from_texts(TEXTS)


def test_occurrences_with_no_word_in_common_share_a_sense(corpus):
    bank = Senses(corpus, "bank", SPACE)
    assert list(bank.occurrences["sense"].fillna(0)) == [1, 1, 1, 2, 2, 0]
    assert list(bank.table()["occurrences"]) == [3, 2]
    assert set(bank.table(2).loc["bank#2", "contexts"].split(", ")) == {"river", "mud"}
    assert set(bank.lines().loc["bank#2", "left"]) == {"river", ""}


def test_the_senses_rows_are_those_of_a_corpus_with_the_senses_spelt_out(corpus):
    recipe = ws.Recipe(context=ws.Window(1))
    apart = with_senses(corpus, recipe, ["bank", "loan"], [Senses(corpus, "bank", SPACE)])
    assert list(apart.rows) == ["loan", "bank#1", "bank#2"]
    spelt = [text.replace("bank", f"bank{n}") for text, n in zip(TEXTS, "111220", strict=True)]
    expected = recipe.build(ws.Corpus.from_texts(spelt), ["bank1", "bank2"]).to_frame()
    assert np.allclose(apart.to_frame()[SPACE.rows][1:], expected[SPACE.rows])


def test_the_halves_of_a_pseudoword_do_not_give_each_other_away():
    corpus = ws.Corpus.from_texts(["money money", "river river", "loan money", "mud river"])
    found = Senses(corpus, ["money", "river"], SPACE).occurrences
    assert found["sense"].isna().tolist() == [True] * 4 + [False] * 2


@pytest.mark.filterwarnings("error::wslab._base.errors.WslabWarning")
def test_under_twenty_usable_occurrences_a_sense_get_a_warning():
    texts = ["money bank", "river bank"] * 20
    assert Senses(ws.Corpus.from_texts(texts), "bank", SPACE).warning == ""
    with pytest.warns(
        WslabWarning, match="only 39 usable occurrences, and 2 senses need at least 40"
    ):
        few = Senses(ws.Corpus.from_texts([*texts[1:], "odd bank"]), "bank", SPACE)
    assert "only 39" in few._repr_html_()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: Senses(c, "bonk", SPACE), "not in the corpus"),
        (lambda c: Senses(c, "bank", SPACE, 6), "fewer senses"),
        (lambda c: Senses(c, "odd", SPACE), "fewer senses"),
        (lambda c: Senses(c, "bank", SPACE, window=10**6), "too wide"),
        (lambda c: with_senses(c, ws.Recipe().vary(side="left"), [], []), "plain window"),
    ],
)
def test_bad_requests(corpus, call, message):
    with pytest.raises(ws.WslabError, match=message):
        call(corpus)


@pytest.mark.skipif(not nltk_data.find("senseval"), reason="needs NLTK's senseval")
def test_senseval_is_read_as_nltk_reads_it():
    nltk_data.prepare("senseval")
    from nltk.corpus import senseval as theirs

    corpus, target, senses = senseval("interest")
    assert list(senses) == [line.senses[0] for line in theirs.instances("interest.pos")]
    assert corpus.frequency(target) == len(corpus.documents) == 2368
    assert corpus.frequency("amp") == 0  # the file writes & as an entity


def test_bad_arguments_get_a_sentence():
    toy = ws.Corpus.from_texts(["river bank mud", "money bank loan"])
    with pytest.raises(ws.WslabError, match="seed"):
        Senses(toy, "bank", ws.count(toy), seed=-1)
    with pytest.raises(ws.WslabError, match="whole number"):
        Senses(toy, "bank", ws.count(toy), 1).lines(-1)
    with pytest.raises(ws.WslabError, match="list of Senses"):
        with_senses(toy, ws.Recipe(), ["river"], ["bank"])
