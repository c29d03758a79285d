import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2, friedmanchisquare, norm

import wslab as ws


def ranked(line, ranks):
    """The result of a model that gives each cue's response this rank."""
    points = {}
    for item, rank in enumerate(ranks):
        points |= {f"c{item}": 100 * item, f"r{item}": 100 * item + rank - 0.5}
        points |= {f"x{item}-{i}": 100 * item + i for i in range(1, 10)}
    task = pd.DataFrame([(f"c{i}", f"r{i}") for i in range(len(ranks))], None, ["cue", "response"])
    return ws.score(line(**points), task, candidates=points)


def test_by_hand(line):
    # The places sum to 5, 8 and 11: 12 / (4 * 3 * 4) * (25 + 64 + 121) - 3 * 4 * 4 = 4.5.
    ranks = {"c": [3, 9, 3, 5], "a": [1, 1, 2, 1], "b": [2, 4, 1, 7]}
    found = ws.friedman({name: ranked(line, r) for name, r in ranks.items()})
    assert (found.statistic, found.p, found.n) == pytest.approx((4.5, np.exp(-2.25), 4))
    assert found.places.to_dict() == {"a": 1.25, "b": 2, "c": 2.75}
    assert list(found.pairs["better"] + found.pairs["worse"]) == ["ab", "ac", "bc"]
    z = np.array([0.75, 1.5, 0.75]) / np.sqrt(3 * 4 / (6 * 4))
    assert list(found.pairs["z"]) == pytest.approx(z)
    assert list(found.pairs["p"]) == pytest.approx(2 * norm.sf(z) * [2, 3, 2])


@pytest.mark.parametrize("seed", range(5))
def test_equals_scipy_with_ties(line, seed):
    ranks = np.random.default_rng(seed).integers(1, 4, size=(4, 12))
    found = ws.friedman({i: ranked(line, r) for i, r in enumerate(ranks)})
    assert (found.statistic, found.p) == pytest.approx(tuple(friedmanchisquare(*ranks)))


def test_two_models_give_mcnemars_chi_squared_on_shared_items(answered):
    found = ws.friedman({"<a>": answered([1, 1, 1, 0, 1, 0]), "b": answered([0, 0, 0, 1, 1, None])})
    assert (found.n, found.statistic) == pytest.approx((5, (3 - 1) ** 2 / 4))
    assert found.pairs["p"][0] == pytest.approx(chi2.sf(1, 1))
    assert "<a>" not in found._repr_html_()


def test_ratings_go_by_the_error_in_rank(rated):
    gold = [1, 2, 3, 4]
    found = ws.friedman({"right": rated(gold, gold), "swapped": rated(gold, [2, 1, 3, 4])})
    assert list(found.places) == [1.25, 1.75]


def test_equal_models_do_not_differ(answered):
    found = ws.friedman(dict.fromkeys("abc", answered([1, 0, 1])))
    assert (found.statistic, found.p, *found.pairs["p"]) == (0, 1, 1, 1, 1)


def test_bad_input_is_named(answered, line):
    one = answered([1, 0])
    clustered = ws.score(line(a=0, b=1, c=5, d=6), {"x": ["a", "b"], "y": ["c", "d"]})
    for message, results in {
        "two or more": [one, one],
        "different items": {"a": one, "b": answered([1, 0, 1])},
        "Fewer than two": {"a": one, "b": answered([1, None])},
        "not independent": {"a": clustered, "b": clustered},
    }.items():
        with pytest.raises(ws.WslabError, match=message):
            ws.friedman(results)
