from itertools import combinations, permutations

import numpy as np
import pytest

import wslab as ws
from wslab.scoring.kinds.properties import _by_chance, credited


@pytest.fixture
def gold(table):
    return table(
        "word property answers",
        "duck flies fly|flies",
        "duck swims swim|swims",
        "duck bird -",
        "pen writes write|writes",
    )


def test_lists_are_scored_as_worked_by_hand(gold):
    filler = [f"w{i}" for i in range(40)]
    # A repeat takes no place, so `swim` is tenth, and `bird` eleventh. `write` is 31st.
    duck = ["Fly/VERB", "fly", "flies", *filler[:7], "swim", "bird"]
    result = ws.score({"Duck": duck, "pen": [*filler[:30], "write"]}, gold)
    assert result.summary == pytest.approx(
        {"precision_10": 2 / 20, "precision_20": 3 / 40, "precision_30": 3 / 60, "coverage": 1}
    )
    assert list(result.items["found"]) == ["flies, swims, bird", ""]


def test_a_concept_with_no_list_is_missing(gold):
    lists = {"duck": ["bird"], "pen": []}
    result = ws.score(lists, gold)
    assert (result.summary["precision_10"], result.summary["coverage"]) == (0.05, 0.5)
    assert result.missing == ["pen"]
    assert ws.score(lists, gold, missing="skip").summary["precision_10"] == 0.1


def test_a_models_guesses_are_its_nearest_neighbours(gold, line):
    points = {"duck": 0, "swim": 1, **{f"w{i}": i for i in range(2, 11)}, "bird": 11}
    result = ws.score(line(**points), gold, candidates=list(points), missing="skip")
    assert (result.summary["precision_10"], result.summary["precision_20"]) == (0.1, 0.1)


def test_a_recipe_searches_the_corpus_as_its_whole_space_does(gold):
    random = np.random.default_rng(0)
    words = ["duck", "pen", "fly", "swim", "bird", "write", *(f"w{i}" for i in range(40))]
    corpus = ws.Corpus.from_texts([" ".join(random.choice(words, 3000))])
    space, result = ws.Recipe().build(corpus), ws.Recipe().score(corpus, gold)
    lists = {word: space.neighbours(word, 30)["word"] for word in ("duck", "pen")}
    assert result.summary["precision_30"] > 0
    for other in (space, lists):
        assert list(ws.score(other, gold).items["guesses"]) == list(result.items["guesses"])
        assert ws.compare(result, ws.score(other, gold), n=20).value == 0


@pytest.mark.parametrize("seed", range(20))
def test_credit_is_the_best_pairing_of_guesses_with_features(seed):
    random = np.random.default_rng(seed)
    features = {name: set(random.choice(list("abcdef"), 2)) for name in "wxyz"}
    best = max(
        sum(guess in names for guess, names in zip(order, features.values(), strict=True))
        for order in permutations("abcd")
    )
    assert len(credited(list("abcd"), features)) == best


def test_chance_is_the_mean_over_all_draws():
    features, pool = {"x": {"a", "b"}, "y": {"c"}, "z": {"unlisted"}}, set("abcdefg")
    draws = [len(credited(draw, features)) for draw in combinations(pool, 3)]
    assert _by_chance(3, features, pool) == pytest.approx(np.mean(draws))


@pytest.mark.parametrize("listed", ["bird", {"bird"}, {"bird": 3}, 3, [("bird", 3)]])
def test_what_is_no_ranked_list_is_refused(gold, listed):
    with pytest.raises(ws.WslabError, match=r"not ranked|not a word"):
        ws.score({"duck": listed}, gold)


def test_lists_fit_no_other_task():
    with pytest.raises(ws.WslabError, match="not a model for nouns"):
        ws.score({"duck": ["bird"]}, "nouns")
