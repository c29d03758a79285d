import pytest

import wslab as ws
from wslab._base.cache import in_memory
from wslab.io import nltk_data
from wslab.scoring.datasets import norms

needs_wordnet = pytest.mark.skipif(not nltk_data.find("wordnet"), reason="needs WordNet")


@pytest.fixture(autouse=True)
def forget_tasks():
    in_memory.clear()
    yield
    in_memory.clear()


@pytest.fixture
def mirror(shared, monkeypatch):
    monkeypatch.setenv("WSLAB_DATA", str(shared / "gold"))


@pytest.fixture
def nothing_at_hand(monkeypatch, tmp_path):
    if nltk_data.find("wordnet"):
        nltk_data.wordnet()  # from the usual cache, to spare a copy
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path))


@pytest.mark.parametrize("name", ["mcrae", "battig", "almuhareb-poesio", "men", "rg65"])
def test_an_absent_set_says_how_to_get_it(nothing_at_hand, name):
    with pytest.raises(ws.WslabError, match=f"wslab fetch {name} "):
        ws.load_task(name)


@pytest.mark.parametrize(
    ("name", "kind", "rows", "first"),
    [
        ("battig", "categories", 560, ["diamond", "precious stone"]),
        ("almuhareb-poesio", "clustering", 402, ["acne", "illness"]),
        ("men", "rating", 3000, ["sun", "sunlight", 50, "n", "n"]),
        ("rg65", "rating", 65, ["gem", "jewel", 3.94]),
    ],
)
def test_the_sets_are_read_whole_and_scored(mirror, sample, name, kind, rows, first):
    task = ws.load_task(name)
    assert (task.kind, len(task.table), list(task.table.iloc[0])) == (kind, rows, first)
    assert all(word.isalpha() for word in task.words)
    assert ws.Recipe(dims=300).score(sample, task).summary["coverage"] > 0.3


@needs_wordnet
def test_the_gold_is_each_nouns_ten_most_produced_features(mirror):
    task, every = ws.load_task("properties"), ws.load_task("mcrae").table
    sizes = task.table["word"].value_counts()
    assert set(sizes.index) == set(ws.load_task("nouns").words)
    assert sizes[sizes != 10].to_dict() == {"snail": 9} and "stand-in" not in task.note
    assert every["concept"].nunique() == 541 and every["relation"].nunique() == 27
    for word, gold in task.table.groupby("word"):
        features = every[every["word"] == word]
        order = sorted(zip(-features["production"], features["property"], strict=True))
        assert list(gold["property"]) == [feature for _, feature in order[:10]]
    found = ws.score({"duck": ["feet", "swims", "quacked", "tin"]}, task, missing="skip")
    assert found.summary["precision_10"] == pytest.approx(0.3)


@needs_wordnet
@pytest.mark.parametrize(
    ("feature", "named", "not_named"),
    [
        ("beh_-_flies", "fly flies flew flying", "flied beh"),
        ("has_webbed_feet", "foot feet", "webbed"),
        ("has_wings", "wing wings", "offstage"),
        ("used_for_cutting", "cut cuts cutting", "cuted"),
        ("is_large", "large big", "is"),
        ("causes_crying/tears", "crying tears", "causes"),
        ("made_of_iron", "iron", "fe"),
    ],
)
def test_features_are_widened(feature, named, not_named):
    found = set(norms.answers(feature).split("|"))
    assert found >= set(named.split()) and found.isdisjoint(not_named.split())


def test_the_stand_in_says_so_beside_the_result(nothing_at_hand):
    result = ws.score({"chicken": ["birds", "wing", "meat"], "pear": ["fruit"]}, "properties")
    assert "stand-in" in result._repr_html_()
    assert set(result.task.words) == set(ws.load_task("nouns").words)
    assert result.task.table["word"].value_counts().max() == 10
    found = result.items.set_index("word")["found"]
    assert (found["chicken"], found["pear"]) == ("bird, wing", "fruit")


def test_the_stand_in_needs_no_wordnet(nothing_at_hand, monkeypatch):
    in_memory.clear()
    monkeypatch.setattr(nltk_data, "search_path", list)
    assert len(ws.load_task("properties").words) == 44
