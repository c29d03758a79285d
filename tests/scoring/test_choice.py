import pandas as pd
import pytest

import wslab as ws


def test_multiple_choice(line, table):
    task = table(
        "word answer distractor1 distractor2",
        "a b c d",
        "a c d b",
        "b a c d",  # a tie
        "a b c unknown",
        "d c a -",
    )
    model = line(a=0, b=1, c=2, d=5)
    result = ws.score(model, task)
    assert result.items["correct"].tolist() == [True, False, False, False, True]
    assert result.items["chosen"].tolist() == ["b", "b", "c", "", "c"]
    assert result.summary == {"accuracy": 0.4, "coverage": 0.8}
    assert result.missing == ["unknown"] and "wrong" in result.rule
    assert result.chance()["accuracy"] == pytest.approx((4 / 3 + 1 / 2) / 5)
    assert ws.score(model, task, missing="skip").summary == {"accuracy": 0.5, "coverage": 0.8}


def test_a_tie_but_for_rounding_is_wrong(line, table):
    task = table("word answer distractor1", "a b c")
    assert ws.score(line(a=0, b=0.3, c=0.1 + 0.2), task).summary["accuracy"] == 0


def test_distances_run_from_the_word_to_the_choices(sample):
    task = ws.load_task("synonyms")
    space = ws.Recipe(dims=500, metric="kl").build(sample, task.words)
    items = ws.score(space, task).items.query("covered").head(60)
    for item in items.itertuples():
        choices = [item.answer, item.distractor1, item.distractor2, item.distractor3]
        assert item.chosen == space.distances([item.word], choices).iloc[0].idxmin()
    assert len(items) == 60


def test_distance_comparison(line, table):
    task = table("word related control1 control2", "a b c d", "a c b d", "d c a -", "a x c d")
    result = ws.score(line(a=0, b=1, c=2, d=5), task)
    assert result.items["correct"].tolist() == [1, 0.5, 1, 0]
    assert result.summary == {"accuracy": 0.625, "coverage": 0.75}
    assert result.chance()["accuracy"] == 0.5


@pytest.mark.parametrize("name", ["synonyms", "distance", "semantic-categories", "wordsim353"])
def test_a_model_that_knows_no_word(name, line):
    result = ws.score(line(), name, missing="skip")
    assert result.summary["coverage"] == 0 and pd.isna(result.summary[result.measure])
    assert result.interval(n=3).isna().all(axis=None)
    assert result.record["summary"][result.measure] is None
