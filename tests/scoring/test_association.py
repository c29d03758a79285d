import json
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest
from scipy.stats import kendalltau, pearsonr

import wslab as ws
from wslab.scoring import candidates
from wslab.scoring.kinds.discrimination import TYPES, thresholds

POINTS = {"cue": 0} | {f"w{i}": i for i in range(1, 130)}


@pytest.fixture
def pairs(table):
    return table(
        "cue response type part",
        *("cue w1 FIRST train", "cue w3 first train", "cue w5 HAPAX train", "cue w7 HAPAX train"),
        *("cue w11 RANDOM train", "cue absent RANDOM train"),
        *("cue w2 FIRST test", "cue w6 FIRST test", "cue w8 HAPAX test", "cue w10 HAPAX Test"),
        *("cue w12 RANDOM test", "cue absent RANDOM test"),
    )


@pytest.fixture(scope="module")
def text():
    random = np.random.default_rng(0)
    shares = 1 / np.arange(1, 61)
    words = random.choice(
        [f"w{chr(97 + i // 8)}{chr(97 + i % 8)}" for i in range(60)],
        (20, 150),
        p=shares / shares.sum(),
    )
    return ws.Corpus.from_texts([" ".join(row) for row in words])


def test_discrimination_by_hand(line, pairs):
    result = ws.score(line(**POINTS), pairs, metric="euclidean")
    assert result.details == {"thresholds": {"hapax": -9, "first": -4, "first_or_rest": -4}}
    assert list(result.items["chosen"]) == ["FIRST", "HAPAX", "HAPAX", "RANDOM", "RANDOM", ""]
    assert result.summary == {"accuracy": 3 / 6, "first_or_rest": 4 / 6, "coverage": 5 / 6}
    assert result.chance().to_dict() == pytest.approx({"accuracy": 1 / 3, "first_or_rest": 2 / 3})
    assert ws.score(line(**POINTS), pairs, missing="skip").summary["accuracy"] == 3 / 5


def test_test_items_do_not_move_the_thresholds(line, pairs):
    other = pairs.assign(type=pairs["type"].where(pairs["part"] == "train", "FIRST"))
    assert ws.score(line(**POINTS), other).details == ws.score(line(**POINTS), pairs).details


@pytest.mark.parametrize("seed", range(20))
def test_thresholds_are_the_best_of_all(seed):
    random = np.random.default_rng(seed)
    values, level = random.integers(8, size=15).astype(float), random.integers(3, size=15)

    def right(low, high):
        return ((values > low).astype(int) + (values > high) == level).sum()

    def right_two_ways(cut):
        return ((values > cut) == (level == 2)).sum()

    found, cuts = thresholds(values, pd.Series(np.array(TYPES)[level])), range(-1, 8)
    best = max(right(*two) for two in combinations_with_replacement(cuts, 2))
    assert right(found["hapax"], found["first"]) == best
    assert right_two_ways(found["first_or_rest"]) == max(map(right_two_ways, cuts))


def test_correlation_scores_the_test_part(line, table):
    rows = ("cue w1 .8 test", "cue w2 .3 test", "cue w9 .4 test", "cue w20 .1 test")
    result = ws.score(line(**POINTS), table("cue response strength part", *rows, "cue w50 1 train"))
    values = [0.8, 0.3, 0.4, 0.1], [-1, -2, -9, -20]
    assert result.measure == "spearman"
    assert result.summary["pearson"] == pytest.approx(pearsonr(*values).statistic)
    assert result.summary["kendall"] == pytest.approx(kendalltau(*values).statistic)


@pytest.mark.parametrize(("ranking", "last"), [(None, 101), ("wandmacher", 100)])
def test_prediction_by_hand(line, table, ranking, last):
    # From w5, w3 ties with w7 and has w4 and w6 before it.
    rows = ("cue w1", "w5 w3", "cue w100", "cue w120", "absent w1", "w9 w9")
    task = table("cue response", *rows)
    result = ws.score(line(**POINTS), task, ranking=ranking, candidates=POINTS)
    assert list(result.items["rank"]) == [1, 4, 100, last, last, last]
    assert result.summary["mean_rank"] == (105 + 3 * last) / 6
    assert result.summary["top_10"] == 2 / 6
    record = json.loads(json.dumps(result.record))
    assert record["options"]["ranking"] == (ranking or "peirsman")
    assert record["details"] == {"candidates": 130, "last_rank": last}
    chance = (sum(range(1, 101)) + 29 * last) / 129
    assert result.chance()["mean_rank"] == pytest.approx(chance)


def test_only_wandmacher_searches_past_the_commonest_and_the_responses(table):
    places = np.r_[1, 1000 + np.arange(9_999), 2, 3, 4]
    space = ws.Space(places[:, None], [f"w{i}" for i in range(len(places))], ["x"])
    task = table("cue response", "w0 w10002", "w0 w10001")
    for ranking, ranks in (("peirsman", [2, 1]), ("wandmacher", [3, 2])):
        result = ws.score(space, task, metric="euclidean", ranking=ranking)
        assert list(result.items["rank"]) == ranks


@pytest.mark.parametrize(
    "system",
    [ws.Recipe(), ws.Recipe(metric="kl").vary(window=1), ws.Recipe().vary(rank=5), ws.FirstOrder()],
)
def test_search_in_blocks_equals_a_whole_table(text, monkeypatch, system):
    monkeypatch.setattr(candidates, "BLOCK", 7)
    monkeypatch.setattr(candidates, "CUES_AT_A_TIME", 4)
    words = list(text.vocabulary.index)
    cues, responses = words[::6], words[3::6]
    whole = system.build(text).distances(words, words).round(10)
    ranks = [
        (whole.loc[c].drop(c) <= whole.loc[c, r]).sum()
        for c, r in zip(cues, responses, strict=True)
    ]
    task = pd.DataFrame({"cue": [cue.upper() for cue in cues], "response": responses})
    result = system.score(text, task)
    assert list(result.items["rank"]) == ranks
    assert list(result.items["nearest"]) == [whole.loc[cue].drop(cue).idxmin() for cue in cues]


def test_whole_vocabulary_is_the_recipes_and_the_commonest_are_the_corpus(text, table):
    recipe, task = ws.Recipe(stop_words=10), table("cue response", "wda wdb")
    found = recipe.score(text, task, ranking="wandmacher").details["candidates"]
    assert (found, recipe.score(text, task).details["candidates"]) == (50, 60)


def test_prediction_has_an_interval_over_documents(text, table):
    result = ws.Recipe().score(text, table("cue response", "waa wab", "wac wad", "wba wbb"))
    low, high = result.interval("documents", n=4).loc["mean_rank"]
    assert 1 <= low < high < 60


def test_compare(line, table, pairs):
    task = table("cue response", *(f"cue w{i}" for i in range(1, 9)))
    few, more = (ws.score(line(**POINTS, x=0.5), task, candidates=c) for c in (["w1"], ["x"]))
    found = ws.compare(few, more)
    assert (found.value, found.low, found.high) == (-1, -1, -1)
    assert found.p < 0.03  # 2 of the 256 swaps
    with pytest.raises(ws.WslabError, match="different rules"):
        ws.compare(few, ws.score(few.model, task, candidates=["w1"], ranking="wandmacher"))
    moved = ws.score(line(**POINTS | {"w6": 1}), pairs)
    assert ws.compare(moved, ws.score(line(**POINTS), pairs)).value == pytest.approx(1 / 5)


@pytest.mark.parametrize(
    ("kind", "scored"), [("discrimination", 900), ("correlation", 720), ("prediction", 600)]
)
def test_training_part_has_no_test_cue(kind, scored):
    task = ws.load_task(f"association-{kind}")
    training = task.training()
    assert (task.kind, training.kind, len(training.table)) == (kind, kind, scored)
    assert not set(training.table["cue"]) & set(task.table.query("part == 'test'")["cue"])


def test_bad_input_is_named(line, pairs, table):
    model, cues = line(**POINTS), table("cue response", "cue w1")
    for message, attempt in {
        "'STRONG' as its type": lambda: ws.load_task(pairs.assign(type="STRONG")),
        "'dev' as its part": lambda: ws.load_task(pairs.assign(part="dev")),
        "part 'train'": lambda: ws.load_task(pairs.assign(part="test")),
        "part 'test'": lambda: ws.load_task(pairs.assign(part="train")),
        "no training pair": lambda: ws.score(line(cue=0, w2=1), pairs),
        "no training part": lambda: ws.load_task("nouns").training(),
        "does not list its words": lambda: ws.score(model, cues),
        "peirsman": lambda: ws.score(model, cues, ranking="piersman"),
        "leave out ranking": lambda: ws.score(model, pairs, ranking="peirsman"),
        "leave out candidates": lambda: ws.score(model, pairs, candidates=["w1"]),
    }.items():
        with pytest.raises(ws.WslabError, match=message):
            attempt()
