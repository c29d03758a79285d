import numpy as np
import pytest
from recording.standings import ENTERED

import wslab as ws
from wslab import shared_task, ui
from wslab.recorded import recorded


@pytest.fixture(scope="module")
def table():
    systems, tests = ["hal", "versley-verbs"], ["nouns 6", "FIRST", "association 3"]
    return shared_task.results(ws.load_corpus("sample"), systems, tests)


def test_a_row_is_the_recipes_own_score_beside_the_papers(table):
    rows = table.set_index(["system", "test"])
    result = ws.load_recipe("hal").score(ws.load_corpus("sample"), "association-discrimination")
    row = rows.loc["hal", "FIRST"]
    assert row["value"] == result.summary["first_or_rest"]
    assert row["coverage"] == result.summary["coverage"]
    assert [row["low"], row["high"]] == result.interval().loc["first_or_rest"].tolist()
    assert rows.loc["hal", "nouns 6"]["published"] == 0.409
    refused = rows.loc["versley-verbs"]
    assert refused["value"].isna().all() and refused["problem"].notna().all()
    assert "other words" in refused["problem"]["nouns 6"]


def test_a_purity_is_the_mean_over_ten_seeds(table):
    row = table.set_index(["system", "test"]).loc["hal", "nouns 6"]
    space = ws.load_recipe("hal").build(ws.load_corpus("sample"), ws.load_task("nouns").words)
    runs = [ws.score(space, "nouns", seed=seed).summary["purity"] for seed in range(10)]
    assert [row["value"], row["low"], row["high"]] == pytest.approx(
        [np.mean(runs), min(runs), max(runs)]
    )


def test_the_picture_has_a_panel_for_each_test(table):
    axes = ui.plot_standings(table).axes
    assert [ax.get_title() or ax.get_title("left") for ax in axes] == list(table["test"].unique())
    np.testing.assert_array_equal(axes[0].lines[0].get_xdata(), table["value"][::3])


def test_every_system_is_recorded_on_its_tests_or_says_why_not():
    rows = recorded("shared-task")
    wanted = [(system, test) for system, tests in ENTERED.items() for test in tests]
    assert list(zip(rows["system"], rows["test"], strict=True)) == wanted
    assert (rows["value"].notna() | rows["problem"].notna()).all()


def test_the_frozen_recipes_are_those_that_the_searches_found():
    joins = recorded("development").set_index("idea").loc[["rbr", "direct", "rb", "agglo"]]
    assert eval(joins["recipe"][joins["mean"].idxmax()]) == ws.load_recipe("best")
    assert eval(recorded("development-3")["recipe"].iloc[-1]) == ws.load_recipe("best-2")
    assert eval(recorded("development-parsed")["recipe"].iloc[-1]) == ws.load_recipe("best-parsed")
    trained = recorded("word2vec-search")
    assert eval(trained["recipe"][trained["mean"].idxmax()]) == ws.load_recipe("word2vec-tuned")
    rankers = recorded("ranker")
    found = eval(rankers["recipe"][rankers["mean_rank"].idxmin()])
    assert found == ws.load_recipe("best-association")


@pytest.mark.filterwarnings("error")
def test_the_picture_is_laid_out_where_a_test_has_no_published_score():
    fig = ui.plot_standings(recorded("shared-task"))
    fig.draw_without_rendering()
    assert min(label.get_window_extent().x0 for label in fig.axes[0].get_yticklabels()) >= 0
