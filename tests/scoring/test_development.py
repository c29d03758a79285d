import pytest

import wslab as ws
from wslab.io import nltk_data

WORKSHOP = {w for task in ("nouns", "verbs", "concreteness") for w in ws.load_task(task).words}


def pairs(name):
    return {
        frozenset(map(str.lower, p)) for p in ws.load_task(name).table[["word1", "word2"]].values
    }


@pytest.fixture
def gold(shared, monkeypatch):
    monkeypatch.setenv("WSLAB_DATA", str(shared / "gold"))


@pytest.mark.parametrize("name", ["almuhareb-poesio", "battig"])
def test_exactly_the_workshops_words_are_left_out(gold, name):
    whole, kept = (set(ws.load_task(each).words) for each in (name, f"{name}-dev"))
    assert whole - kept == {word for word in whole if word.lower() in WORKSHOP} != set()


def test_no_reported_pair_is_a_development_pair(gold):
    assert (
        pairs("men-dev") == pairs("men") - pairs("wordsim353") - pairs("simlex999") != pairs("men")
    )


@pytest.mark.skipif(not nltk_data.find("verbnet3"), reason="needs NLTK's verbnet3")
def test_verbnet_has_levins_classes_without_the_workshops_verbs():
    classes = ws.load_task("verbnet-dev").table.set_index("word")["class"]
    assert not WORKSHOP & set(classes.index)
    assert list(classes[["throw", "toss", "say", "chew"]]) == [
        f"class {n}" for n in (17, 17, 37, 39)
    ]
    assert classes.value_counts().between(6, 10).all()
