import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab import explore, ui
from wslab._base.errors import WslabError
from wslab.ui.testing import operate
from wslab.ui.widgets.explorer import pages, tabs

CLASSES = {"bird": ["owl", "eagle", "duck"], "tool": ["knife", "spoon", "pen"]}


@pytest.fixture(scope="module")
def corpus():
    frames = {"bird": ["the {} flew away", "a {} sang"], "tool": ["use my {} now", "one {} broke"]}
    texts = [f.format(w) for name, words in CLASSES.items() for w in words for f in frames[name]]
    return ws.Corpus.from_texts([*texts, "the swan flew away", "the owl sang", "use one pen"])


@pytest.fixture
def explorer(corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return explore(corpus, CLASSES)


def open_tab(explorer, title):
    explorer.controls["tab"].selected_index = explorer.controls["tab"].titles.index(title)
    return explorer.tabs[explorer.controls["tab"].selected_index].view.page.text


def test_the_controls_set_the_recipe_and_the_python_rebuilds_the_result(sample):
    explorer = explore(sample, "nouns", ws.Recipe(context=ws.Window((1, 3))))
    explorer.controls["along"].choose("size")
    moves = {"window": 5, "side": "left", "dims": None, "size": 300_000, "ways": 3}
    for name, value in moves.items():
        explorer.controls[name].choose(value)
    recipe = ws.Recipe(context=ws.Window(5, "left"), dims=None)
    expected = recipe.score(sample.subset(size=300_000), "nouns", ways=3)
    assert f"purity {expected.summary['purity']:.2f}" in explorer.headline.value
    names = {}
    exec(explorer.python(), names)
    assert names["result"].summary == explorer.result.summary == expected.summary


@pytest.mark.slow
def test_every_control_can_be_operated_and_leaves_a_still(explorer):
    data, _ = explorer._repr_mimebundle_()
    assert operate(explorer) == len(explorer.controls) > 15
    assert "purity 1.00" in data["text/html"]
    assert data["image/png"] in data["text/html"]


def test_an_impossible_combination_gets_a_sentence_and_no_stale_score(sample):
    explorer = explore(sample, "nouns", ws.Recipe(weighting="pmi", context=ws.Window(10)))
    explorer.controls["metric"].choose("hellinger")
    assert "negative" in explorer.picture.page.text
    assert not (explorer.headline.value or explorer.picture.page.map)
    assert not explorer.tabs[0].view.page.picture
    explorer.controls["metric"].choose("cosine")
    assert "purity" in explorer.headline.value
    assert explorer.tabs[0].view.page.picture


def test_typed_words_join_the_task_or_stand_alone(explorer):
    explorer.controls["words"].value = "Bird: swan, <b>"
    explorer.controls["add words"].value = True
    explorer.controls["use words"].click()
    classes = explorer.result.items.set_index("word")["class"]
    assert (len(classes), classes["swan"]) == (8, "bird")
    assert "Missing: &lt;b&gt;" in explorer.headline.value

    explorer.controls["words"].value = "owl eagle\npen knife"
    explorer.controls["add words"].value = False
    explorer.controls["use words"].click()
    labels = explorer.result.clusters.labels
    assert labels["owl"] == labels["eagle"] != labels["pen"] == labels["knife"]
    assert "no score" in explorer.headline.value


def test_looking_up_a_word(explorer):
    text = open_tab(explorer, "Look up a word")
    assert all(word in text for word in ("eagle", "flew", "3 times"))
    explorer.controls["word"].value = "eagel"
    assert "'eagle'" in open_tab(explorer, "Look up a word")


def test_a_word_is_not_weighted_alone_where_rows_depend_on_each_other(corpus):
    recipe = ws.Recipe(weighting="local-pmi")
    explorer = explore(corpus, CLASSES, recipe)
    explorer.controls["word"].value = "owl"
    strongest = recipe.build(corpus, explorer.result.task.words).vector("owl").max()
    assert strongest > 0.1 and f"{strongest:.3f}" in open_tab(explorer, "Look up a word")


def test_in_a_large_corpus_neighbours_wait_to_be_asked_for(corpus, monkeypatch):
    monkeypatch.setattr(tabs, "LARGE", corpus.size - 1)
    explorer = explore(corpus, CLASSES)
    text = open_tab(explorer, "Look up a word")
    assert "flew" in text
    assert "eagle" not in text
    explorer.controls["find neighbours"].click()
    assert "eagle" in open_tab(explorer, "Look up a word")
    explorer.controls["window"].choose(1)
    assert "eagle" not in open_tab(explorer, "Look up a word")
    explorer.controls["word"].value = "eagel"
    assert "'eagle'" in open_tab(explorer, "Look up a word")


def test_a_pinned_setting_is_compared_with_the_next(explorer, corpus):
    explorer.controls["pin"].value = True
    explorer.controls["dims"].choose(10)
    change = ws.Recipe(dims=10).score(corpus, CLASSES).summary["purity"] - 1
    assert f"({change:+.2f} since the pin)" in explorer.headline.value
    assert "50k → 10" in open_tab(explorer, "Pinned")


def test_the_curve_names_the_pinned_line():
    lines = {"this setting": [0.5, 0.6], "pinned": [0.7, 0.8]}
    legend = pages.curve(lines, "window", [1, 2], 2, "purity", 0.4).axes[0].get_legend()
    assert [text.get_text() for text in legend.get_texts()] == [*lines, "chance"]


def test_the_notice_of_saving_goes_when_the_setting_moves(explorer):
    explorer.controls["save"].click()
    assert "explorer-1.png" in explorer.notice.page.text
    explorer.controls["window"].choose(1)
    assert not explorer.notice.page.text


def test_saving_never_overwrites(explorer, tmp_path):
    (tmp_path / "explorer-1.csv").write_text("mine")
    explorer.controls["save"].click()
    explorer.controls["save"].click()  # a double click saves once
    explorer.controls["window"].choose(3)
    explorer.controls["save"].click()
    assert (tmp_path / "explorer-1.csv").read_text() == "mine"
    assert len(list(tmp_path.iterdir())) == 7
    assert (tmp_path / "explorer-2.png").read_bytes().startswith(b"\x89PNG")
    assert list(pd.read_csv(tmp_path / "explorer-3.csv")["word"]) == list(
        explorer.result.task.words
    )


def test_saving_where_nothing_can_be_written_gets_a_sentence(tmp_path):
    with pytest.raises(WslabError, match="Nothing can be saved"):
        pages.save(ui.figure()[0], pd.DataFrame(), "", tmp_path / "gone")


def test_the_curve_is_the_sweep_and_comes_after_the_picture(explorer, corpus, monkeypatch):
    drawn = []
    monkeypatch.setattr(pages, "curve", lambda lines, *_: drawn.append(lines))
    explorer.controls["dims"].choose(10)
    drawn.clear()
    before = explorer.picture.page
    monkeypatch.setattr(pages, "curve", lambda lines, *_: drawn.append(lines) or check())

    def check():
        assert explorer.picture.page is not before

    explorer.controls["metric"].choose("euclidean")
    windows = explorer.controls["window"].choices
    swept = ws.sweep(corpus, CLASSES, ws.Recipe(dims=10, metric="euclidean"), window=windows)
    np.testing.assert_equal(drawn, [{"this setting": list(swept["purity"])}])


@pytest.mark.parametrize(
    "task", ["nouns", "wordsim353", "synonyms", "distance", "semantic-categories"]
)
def test_each_kind_of_result_has_a_picture(sample, task):
    result = ws.Recipe(dims=1000).score(sample, task)
    ax = ui.plot_result(result).axes[0]
    covered = result.items["covered"].sum()
    if task == "nouns":
        counts = ui.plot_confusion(result).axes[0].collections[0].get_array()
        assert len(ax.texts) == covered == counts[:6].sum()
        assert counts[6:].sum() == len(result.missing)
    elif task == "wordsim353":
        assert len(ax.collections[0].get_offsets()) == covered
    elif task == "distance":
        bars = [bar.get_width() for bar in ax.patches]
        assert bars[0] == (result.items["covered"] & (result.items["correct"] == 1)).sum()
        assert (sum(bars[:-1]), sum(bars)) == (covered, len(result.items))
    elif task == "synonyms":
        right, wrong, missing = (bar.get_width() for bar in ax.patches)
        assert right / (right + wrong + missing) == pytest.approx(result.summary["accuracy"])
    else:
        assert ax.patches[0].get_width() >= result.summary["accuracy"] >= ax.patches[-1].get_width()


def test_the_why_tab_starts_on_a_misplaced_word_and_takes_any_pair(corpus):
    explorer = explore(corpus, {"bird": ["owl", "eagle"], "tool": ["knife", "spoon", "duck"]})
    text = open_tab(explorer, "Why is it here?")
    assert "Misplaced: duck." in text
    assert "Explanation of duck" in text
    view = explorer.tabs[explorer.controls["tab"].selected_index].view
    explorer.controls["why word"].value = "swan"  # not a word of the task
    explorer.controls["why other"].value = "eagle"
    assert "Why is swan near eagle?" in view.page.below
    assert "the <b>swan</b> flew away" in view.page.below
    explorer.controls["why other"].value = "eagel"
    assert "did you mean 'eagle'" in view.page.text
