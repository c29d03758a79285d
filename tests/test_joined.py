import json

import numpy as np
import pandas as pd
import pytest

import wslab as ws

TOY = ws.Corpus.from_texts(
    ["the owl hoots"] * 3 + ["the bat flies"] * 2 + ["a owl flies", "a cup", "pen writes", "alone"]
)
COUNTS = ws.Recipe(context=ws.Window(1), weighting="frequency")
LEFT, RIGHT = COUNTS.vary(side="left"), COUNTS.vary(side="right")
TASK = {"animal": ["owl", "bat"], "thing": ["cup", "pen"]}


def test_a_row_worked_by_hand():
    row = ws.Joined(LEFT, RIGHT, weights=[1, 2]).build(TOY, ["owl"]).to_frame().loc["owl"]
    norm = (3**1.5 + 1) ** (2 / 3)
    by_hand = {"1: the": 3, "1: a": 1, "2: hoots": 6, "2: flies": 2}
    assert (row[row != 0] * norm).to_dict() == pytest.approx(by_hand)


def test_under_the_euclidean_norm_the_cosine_is_a_weighted_mean():
    def distance(system):
        return system.build(TOY, ["owl", "bat"]).distance("owl", "bat")

    mean = (distance(LEFT) + 9 * distance(RIGHT)) / 10
    assert distance(ws.Joined(LEFT, RIGHT, p=2, weights=(1, 3))) == pytest.approx(mean)


def test_a_word_is_missing_only_if_every_part_misses_it():
    task = TASK | {"other": ["alone", "unseen"]}
    assert "pen" in LEFT.score(TOY, task).missing
    assert "cup" in RIGHT.score(TOY, task).missing
    result = ws.Joined(LEFT, RIGHT).score(TOY, task)
    assert result.missing == ["alone", "unseen"]
    assert result.words["frequency"].tolist() == [4, 2, 1, 1, 1, 0]
    record = json.loads(json.dumps(result.record))
    assert [part["type"] for part in record["recipe"]["recipes"]] == ["Recipe", "Recipe"]


def test_rows_do_not_depend_on_the_targets_or_their_spelling():
    joined = ws.Joined(LEFT, RIGHT.vary(weighting="ppmi", rank=2))
    some = joined.build(TOY, ["Bat", "owl", "bat"]).to_frame()
    pd.testing.assert_frame_equal(some, joined.build(TOY).to_frame().loc[["bat", "owl"]])


def test_the_whole_has_the_words_of_every_part():
    space = ws.Joined(LEFT.vary(min_count=4), RIGHT).build(TOY)
    assert set(space.rows) == set(TOY.vocabulary.index)
    assert space.top_contexts("bat").to_numpy().tolist() == [["2: flies", 1]]


def test_parts_in_different_units_keep_forms_apart():
    pytest.importorskip("en_core_web_sm")
    corpus = ws.Corpus.from_texts(["The owl sleeps.", "Some owls sleep."])
    frame = ws.Joined(LEFT.vary(unit="lemma/tag"), LEFT).build(corpus, ["owl", "owls"]).to_frame()
    assert frame.loc["owl"].filter(like="1: ").equals(frame.loc["owls"].filter(like="1: "))
    assert frame[["2: the", "2: some"]].to_numpy().tolist() == [[1, 0], [0, 1]]


def test_an_explanation_leads_to_the_lines_of_the_right_part():
    space = ws.Joined(LEFT, RIGHT).build(TOY)
    why = ws.explain(space, "owl", "bat")
    assert why.contexts["context"].tolist() == ["1: the", "2: flies"]
    assert why.similarity == pytest.approx(1 - space.distance("owl", "bat"))
    assert len(why.lines("1: the", n=None)) == 3
    assert why.lines("2: flies")["left"].tolist() == ["a"]


def test_a_reduced_part_says_why_it_has_no_lines():
    why = ws.explain(ws.Joined(LEFT, RIGHT.vary(rank=2)).build(TOY), "owl", "bat")
    with pytest.raises(ws.WslabError, match="Part 2 is reduced"):
        why.lines("2: svd1")


def test_neighbours_and_candidates_are_those_of_the_whole_space():
    joined = ws.Joined(LEFT, RIGHT)
    pd.testing.assert_frame_equal(
        joined.neighbours(TOY, "Owl"), joined.build(TOY).neighbours("owl")
    )
    task = pd.DataFrame({"cue": ["owl"], "response": ["bat"]})
    assert joined.score(TOY, task).summary["mean_rank"] == 1


def test_vary_changes_the_whole_or_its_parts():
    joined = ws.Joined(LEFT, RIGHT, method="rb")
    wide = ws.Joined(LEFT.vary(window=3), RIGHT.vary(window=3), p=2, metric="kl")
    assert joined.vary(window=3, p=2, metric="kl") == wide
    assert joined.vary(recipes=[RIGHT]) == ws.Joined(RIGHT, method="rb")
    with pytest.raises(ws.WslabError, match="weights"):
        joined.vary(wieghts=(1, 2))


def test_a_sweep_gives_each_setting_its_own_score():
    joined = ws.Joined(LEFT, RIGHT)
    table = ws.sweep(TOY, TASK, joined, weights=[(1, 0), (1, 1)], p=[1, 2])
    assert table["coverage"].tolist() == [0.75, 0.75, 1, 1]


def test_it_is_a_value_that_prints_as_its_code():
    joined = ws.Joined(LEFT, RIGHT, p=2, weights=np.array([1, 2]), method="rb")
    assert {eval(repr(joined))} == {joined}
    with pytest.raises(AttributeError):
        joined.p = 1


@pytest.mark.parametrize(
    ("parts", "options", "message"),
    [
        ([], {}, "nothing to join"),
        ([[LEFT, RIGHT]], {}, "not a model"),
        ([LEFT], {"p": 0}, "norm p"),
        ([LEFT], {"p": float("nan")}, "norm p"),
        ([LEFT], {"metric": "cosin"}, "cosine"),
        *(([LEFT, RIGHT], {"weights": w}, "weights") for w in (2, [1], [0, 0], [1, -1], "ab")),
    ],
)
def test_bad_settings_are_refused(parts, options, message):
    with pytest.raises(ws.WslabError, match=message):
        ws.Joined(*parts, **options)
