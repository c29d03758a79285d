import pytest

import wslab as ws


@pytest.fixture
def space(space_of):
    return space_of(owl=[9, 1, 0], hen=[9, 2, 0], dog=[5, 9, 0], pen=[0, 1, 9], cup=[0, 0, 9])


def test_purity_divides_by_all_the_words(space):
    task = {"bird": ["owl", "hen", "dodo"], "tool": ["pen", "cup", "dog"]}
    result = ws.score(space, task)
    assert result.summary == pytest.approx(
        {"purity": 4 / 6, "entropy": (3 * 0.918296 + 1) / 6, "coverage": 5 / 6}
    )
    assert result.items["correct"].tolist() == [True, True, False, True, True, False]
    assert result.confusion().T.to_dict("list") == {0: [2, 1], 1: [0, 2], "missing": [1, 0]}
    assert result.missing == ["dodo"]
    assert ws.score(space, task, missing="skip").summary["purity"] == 0.8


def test_ways_chooses_the_level(space, table):
    rows = ["owl bird live", "hen bird live", "dog beast live", "pen tool made", "cup tool made"]
    task = table("word class class_2", *rows)
    for ways, classes in [(None, 3), (2, 2), (4, 3)]:
        result = ws.score(space, task, ways=ways)
        assert result.confusion().shape == (ways or 3, classes)
        assert result.summary["purity"] == 1


def test_a_word_without_a_class_at_this_level_joins_afterwards(space, table):
    task = table("word class class_2", "owl a a", "dog b -", "hen c c", "dodo b -")
    result = ws.score(space, task, ways=2)
    assert result.items["cluster"].fillna(-1).tolist() == [0, 1, 1, -1]
    assert result.summary == {"purity": 1, "entropy": 0, "coverage": 1}


def test_words_without_classes_are_clustered_but_not_scored(space):
    task = {"": ["owl", "pen", "hen"]}
    result = ws.score(space, task, ways=2)
    assert result.items["cluster"].tolist() == [0, 1, 0]
    assert result.record["summary"] == {"purity": None, "entropy": None, "coverage": 1}
    with pytest.raises(ws.WslabError, match="how many clusters"):
        ws.score(space, task)


def test_chance_is_the_mean_over_shuffles(space):
    # Two of the six ways to deal two classes into two pairs are pure, and the rest are half so.
    chance = ws.score(space, {"bird": ["owl", "hen"], "tool": ["pen", "cup"]}).chance()
    assert chance.to_dict() == pytest.approx({"purity": 2 / 3, "entropy": 2 / 3}, abs=0.04)
    assert "shuffles" in chance.attrs["method"]


def test_a_model_without_vectors_is_clustered_by_its_distances(line):
    result = ws.score(line(a=0, b=5, c=40, d=44), {"low": ["a", "b"], "high": ["c", "d"]})
    assert result.summary["purity"] == 1
