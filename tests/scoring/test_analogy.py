import numpy as np
import pandas as pd

import wslab as ws


def test_choices_agree_with_the_arithmetic_one_question_at_a_time():
    random, words = np.random.default_rng(0), [f"w{i}" for i in range(12)]
    space = ws.Space.from_frame(pd.DataFrame(random.normal(size=(12, 4)), words))
    rows = [random.choice(words, 4, replace=False).tolist() for _ in range(600)]
    task = pd.DataFrame([*rows, ["w0", "w1", "wug", "w2"]], columns=["a", "b", "c", "answer"])
    result = ws.score(space, task)
    unit = space.to_frame().apply(lambda row: row / np.linalg.norm(row), axis=1)
    for item in result.items[:-1:10].itertuples():
        assert item.chosen == space.analogy(item.a, item.b, item.c)["word"][0]
        assert item.correct == (item.chosen == item.answer)
        assert (
            item.with_given
            == (unit @ (unit.loc[item.b] - unit.loc[item.a] + unit.loc[item.c])).idxmax()
        )
        assert item.nearest == (unit @ unit.loc[item.c]).drop([item.a, item.b, item.c]).idxmax()
    assert result.items.iloc[-1][["correct", "covered"]].tolist() == [False, False]
    assert 0.05 < result.summary["accuracy"] < 0.18 and result.chance()["accuracy"] == 1 / 9


def test_a_tie_is_wrong():
    rows = {"a": [1, 0], "b": [0, 1], "c": [1, 1], "d": [1, 3], "e": [2, 6]}
    task = pd.DataFrame([list("abcd")], columns=["a", "b", "c", "answer"])
    space = ws.Space.from_frame(pd.DataFrame(rows).T)
    assert ws.score(space, task).summary["accuracy"] == 0
    assert ws.score(space, task, candidates=list("abcd")).summary["accuracy"] == 1


def test_googles_set_and_its_stand_in(monkeypatch):
    table = ws.load_task("analogies").table
    assert (len(table), table["section"].nunique()) == (19_544, 14)
    monkeypatch.setattr("wslab._base.paths.find_spec", lambda _: None)
    stand_in = ws.load_task("analogies")
    assert "stand-in" in stand_in.note and len(stand_in.table) == 600


def test_a_word_in_other_capitals_is_the_same_word():
    rows = {"up": [1, 0, 0], "down": [0, 1, 0], "rise": [1, 0, 1], "Rise": [0, 1, 1]}
    rows |= {"FALL": [0, 1, 0.9], "sink": [0, 1, 0.5], "fall": [0.5, 1, 0]}
    space = ws.Space.from_frame(pd.DataFrame(rows).T)
    task = pd.DataFrame([["up", "rise", "down", "fall"]], columns=["a", "b", "c", "answer"])
    assert ws.score(space, task).items.loc[0, ["chosen", "correct"]].tolist() == ["FALL", True]
    assert space.analogy("up", "rise", "down")["word"].tolist() == ["FALL", "sink", "fall"]
    ranked = ws.score(space, pd.DataFrame({"cue": ["fall"], "response": ["rise"]}))
    assert ranked.items["rank"].tolist() == [4]  # after down, sink and up; not after FALL or Rise
