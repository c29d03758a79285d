import json

import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab import ui
from wslab.ui.checks import UNANSWERED, attempt, judge, plain

TABLE = pd.DataFrame([[731, 2], [3, np.nan]], ["owl", "hen"], ["flies", "pecks"])


@pytest.mark.parametrize(
    ("answer", "expected", "passed"),
    [
        ({"b": 2.00001, "a": 1}, {"a": 1, "b": 2}, True),
        ({"b": 2.001, "a": 1}, {"a": 1, "b": 2}, False),
        (["b", "a"], {"a", "b"}, True),
        (pd.Series(["b", "a", "a"]), {"a", "b"}, True),
        ({"b": 1, "a": 1}, {"a", "b"}, True),
        (["b"], {"a", "b"}, False),
        (["b", "a"], ["a", "b"], False),
        ([1], [1, 2], False),
        ("1", 2, False),
        (np.bool_(True), 1, True),
        (np.array([1, 2]), pd.Series([1, 2]), True),
        (pd.Series([4, 9], [0.025, 0.975]), [4, 9], True),
        (pd.Series({np.int64(1): 5, np.int64(0): 6}), {0: 6, 1.0: 5}, True),
        (TABLE.iloc[::-1, ::-1], TABLE, True),
        (pd.concat([TABLE, TABLE]), TABLE, False),
        (TABLE.stack().iloc[::-1], TABLE.stack(), True),
        ([TABLE.fillna(0)], [TABLE], False),
    ],
)
def test_a_check_compares_by_place_or_by_label_also_after_json(answer, expected, passed):
    verdict = ui.check(lambda: answer, expected, "Look again.")
    sent = json.loads(json.dumps([attempt(lambda: answer), plain(expected)]))
    assert verdict.passed == passed and judge(*sent, "Look again.", 1e-4) == verdict


def forgetful():
    TABLE.sum()


@pytest.mark.parametrize(
    ("answer", "cause", "advised"),
    [
        (lambda: [...], UNANSWERED, False),
        (lambda: ws.load_task(...).kind, UNANSWERED, False),
        (lambda: pd.DataFrame(...), UNANSWERED, False),
        (lambda: np.exp(...), UNANSWERED, False),
        (lambda: [forgetful()], "`return`", False),
        (lambda: forgetful().loc["owl"], "`return`", False),
        (lambda: [TABLE.to_numpy()], "no labels; a DataFrame", False),
        (lambda: [TABLE.T], "wrong labels", True),
        (lambda: [TABLE[["flies"]]], "too few", True),
        (lambda: [5], "a single value where a DataFrame", True),
        (lambda: [TABLE + 1], "Look", True),
        (lambda: unheard_of, "`unheard_of` is not defined", False),  # noqa: F821
        (lambda: 1 / 0, "ZeroDivisionError: division by zero", False),
    ],
)
def test_a_check_names_the_cause_and_never_the_expected_value(answer, cause, advised):
    verdict = ui.check(answer, [TABLE], "Look {again}.")
    assert not verdict.passed and cause in verdict.message and "731" not in verdict.message
    assert ("Look {again}." in verdict.message) == advised


def test_advice_stays_text():
    assert "&lt;b&gt;" in ui.check(lambda: 2, 1, "<b>Look</b>")._repr_mimebundle_()["text/html"]
