import pandas as pd
import pytest

import wslab as ws


class Line:
    """The least that can be scored: words at points on a line."""

    def __init__(self, **points):
        self.points = points

    def __contains__(self, word):
        return word in self.points

    def distances(self, words, candidates, metric):
        return [[abs(self.points[a] - self.points[b]) for b in candidates] for a in words]


@pytest.fixture
def line():
    return Line


@pytest.fixture
def space_of():
    return lambda **rows: ws.Space.from_frame(pd.DataFrame(rows).T)


@pytest.fixture
def table():
    """A table from lines of words, with `-` for an empty cell."""

    def table(header, *lines):
        rows = [["" if cell == "-" else cell for cell in line.split()] for line in lines]
        return pd.DataFrame(rows, columns=header.split())

    return table


@pytest.fixture
def rated():
    """The result of a model that gives these similarities, or None, to pairs with these ratings."""

    def rated(gold, similarities, **options):
        words = [f"w{i}" for i in range(len(gold))]
        known = {w: 100 - s for w, s in zip(words, similarities, strict=True) if s is not None}
        task = pd.DataFrame({"word1": "cue", "word2": words, "score": gold})
        return ws.score(Line(cue=0, **known), task, **options)

    return rated


@pytest.fixture
def answered():
    """The result of a model that is right (1), wrong (0) or ignorant (None) on each question."""

    def answered(answers):
        words = [f"w{i}" for i in range(len(answers))]
        known = {w: a for w, a in zip(words, answers, strict=True) if a is not None}
        task = pd.DataFrame({"word": words, "answer": "one", "distractor1": "zero"})
        return ws.score(Line(one=1, zero=0, **known), task)

    return answered
