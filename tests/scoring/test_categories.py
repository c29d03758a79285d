import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import wslab as ws
from wslab.metrics import METRICS, distances


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("metric", METRICS)
def test_each_word_is_left_out_of_its_own_centre(metric, form):
    random = np.random.default_rng(0)
    own = np.repeat(range(3), [5, 7, 9])
    matrix = random.random((21, 6)) * (random.random((21, 6)) < 0.8) + 0.4 * np.eye(6)[own]
    expected = []
    for row in range(21):
        centres = [matrix[(own == c) & (np.arange(21) != row)].mean(axis=0) for c in range(3)]
        to_centres = distances(matrix[[row]], np.array(centres), metric).ravel()
        expected.append(set(map(str, np.flatnonzero(np.isclose(to_centres, to_centres.min())))))
    space = ws.Space(form(matrix), map(str, range(21)), "abcdef")
    result = ws.score(space, pd.DataFrame({"word": space.rows, "category": own}), metric=metric)
    assert all(map(set.__contains__, expected, result.items["nearest"]))
    right = [{str(category)} == nearest for category, nearest in zip(own, expected, strict=True)]
    assert result.summary["accuracy"] == np.mean(right) < 1  # a tie is wrong
    assert result.chance()["accuracy"] == 1 / 3


def test_a_lone_word_and_a_missing_word_are_wrong(space_of, line, table):
    task = table("word category", "a low", "b low", "x low", "c high")
    for model in (space_of(a=[1], b=[2], c=[9]), line(a=1, b=2, c=9)):
        result = ws.score(model, task, metric="euclidean")
        assert result.items["correct"].tolist() == [True, True, False, False]
        assert result.summary == {"accuracy": 0.5, "coverage": 0.75}


def test_a_word_of_two_categories_is_right_in_both(line, table):
    task = table("word category", "a low", "b low", "b middle", "c middle", "d high", "e high")
    items = ws.score(line(a=1, b=2, c=4, d=20, e=21), task).items
    assert items["correct"][items["word"] == "b"].tolist() == [True, True]
