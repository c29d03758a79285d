"""All that the explorer shows and saves belongs to one setting."""

import runpy
from datetime import UTC, datetime
from html import unescape
from io import BytesIO

import pandas as pd
import pytest
import seaborn as sns
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg

import wslab as ws
from wslab.ui.widgets.explorer import pages, setting

CLASSES = {"fish": ["cod", "eel", "carp"], "tree": ["oak", "elm", "ash"]}
TEXTS = [
    *(f"a {word} swam by" for word in [*CLASSES["fish"], "salmon"]),
    *(f"that {word} grew tall" for word in CLASSES["tree"]),
    "cod swam off",
    "some granite fell by",
]


def opened(corpus, task=CLASSES):
    explorer = ws.explore(corpus, task)
    explorer.controls["along"].choose(None)  # the curve would take most of the time
    return explorer


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": TEXTS}).to_csv("wood.csv", index=False)
    return ws.load_corpus("wood.csv")


@pytest.fixture
def explorer(corpus):
    return opened(corpus)


def use(explorer, text, add=True):
    explorer.controls["words"].value, explorer.controls["add words"].value = text, add
    explorer.controls["use words"].click()
    return explorer.result.task.words


def test_a_task_that_fails_to_load_is_taken_back(explorer, monkeypatch):
    def refuse(source):
        if source == "men":
            raise ws.WslabError("It is not here.")
        return source

    monkeypatch.setattr("wslab.ui.widgets.explorer.widget.load_task", refuse)
    explorer.controls["task"].choose("men")
    assert explorer.controls["task"].chosen == "your words"
    assert "It is not here" in explorer.notice.page.text
    explorer.controls["window"].choose(1)
    assert "Window(1)" in explorer.python()
    assert not explorer.notice.page.text


def test_an_interruption_leaves_no_old_score(explorer, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(ws.Recipe, "score", interrupt)
    with pytest.raises(KeyboardInterrupt):
        explorer.controls["dims"].choose(10)
    assert "interrupted" in explorer.picture.page.text
    assert not (explorer.headline.value or explorer.tabs[0].view.page.text)


def test_a_pin_is_not_compared_across_answer_keys(explorer):
    explorer.controls["pin"].value = True
    explorer.controls["ways"].choose(3)
    assert "since the pin" not in explorer.headline.value
    assert "do not compare" in explorer.tabs[5].output()[0]
    explorer.controls["ways"].choose(2)
    assert "+0.00 since the pin" in explorer.headline.value


def test_the_task_follows_the_box_and_the_why_word_goes_with_its_task(explorer):
    explorer.controls["why word"].value = "oak"
    assert use(explorer, "fish: samon")[6:] == ["samon"]
    assert "lacks 1 of 7 words, and a missing word counts as misplaced" in explorer.headline.value
    assert "did you mean 'salmon'" in unescape(explorer.tabs[4].view.page.above)
    assert explorer.controls["why word"].value == ""
    assert use(explorer, "fish: salmon, Cod")[6:] == ["salmon"]
    assert explorer.result.summary["purity"] == 1


def test_a_word_with_no_class_takes_no_cluster(explorer):
    use(explorer, "granite")
    labels = explorer.result.clusters.labels
    assert labels["granite"] == labels["cod"] != labels["oak"]
    assert explorer.result.summary["purity"] == 1


@pytest.mark.parametrize(("most", "plot"), [(6, "plot_tree"), (5, "plot_confusion")])
def test_the_saved_script_gives_the_score_and_the_picture(
    explorer, most, plot, monkeypatch, capsys, tmp_path
):
    monkeypatch.setattr(pages, "MOST_WORDS", most)
    explorer.controls["view"].value = "tree"
    explorer.controls["save"].click()
    assert (pages.TOO_MANY in explorer.picture.page.text) == (most == 5)
    assert f"ui.{plot}(result)" in (tmp_path / "explorer-1.py").read_text()
    runpy.run_path("explorer-1.py", run_name="__main__")
    assert "purity 1.000" in capsys.readouterr().out
    assert (tmp_path / "explorer-1.py.png").read_bytes().startswith(b"\x89PNG")


def test_the_program_names_what_only_the_notebook_has():
    assert opened(ws.Corpus.from_texts(TEXTS)).python().startswith("# First define texts,")


def test_the_program_loads_a_task_from_its_file_until_a_word_is_added(corpus):
    ws.load_task(CLASSES).table.to_csv("kinds.csv", index=False)
    explorer = opened(corpus, "kinds.csv")
    assert "my_task = ws.load_task('kinds.csv')" in explorer.python()
    explorer.controls["added"].value = "salmon"
    assert "'salmon'" in explorer.python() and "kinds.csv" not in explorer.python()


def test_a_fault_behind_a_button_is_raised(explorer, monkeypatch):
    monkeypatch.setattr(pages, "save", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        explorer.controls["save"].click()


def test_a_corpus_without_the_tasks_words_opens_on_its_own(corpus):
    explorer = ws.explore(corpus)
    assert "0 of the 44 words" in explorer.notice.page.text
    assert explorer.picture.page.map and not explorer.result.missing
    assert "neighbour" in explorer.tabs[explorer.controls["tab"].selected_index].view.page.text
    assert "Nearest to" in ws.explore(ws.count(corpus)).view.page.text


@pytest.mark.parametrize("of_space", [False, True])
def test_a_workbooks_sheet_is_chosen_in_the_widget(corpus, of_space):
    with pd.ExcelWriter(book := BytesIO()) as writer:
        for name, fish in (("first", "cod"), ("second", "pike")):
            table = pd.DataFrame({"word": [fish, "eel", "oak", "elm"], "class": list("aabb")})
            table.to_excel(writer, sheet_name=name, index=False)
    widget = ws.explore(ws.count(corpus), CLASSES) if of_space else opened(corpus)
    file = {"name": "two.xlsx", "type": "", "size": 1, "last_modified": datetime.now(UTC)}
    widget.controls["upload"].value = [file | {"content": book.getbuffer()}]
    assert widget.controls["sheet"].layout.display is None
    widget.controls["sheet"].choose("second")
    assert "Missing: pike" in widget.snapshot().above


def test_large_fonts_are_not_clipped(corpus):
    result = ws.Recipe().score(corpus, CLASSES)
    with rc_context(sns.plotting_context("talk")):
        figures = [pages.picture(result, view) for view in ("map", "tree")]
        figures.append(pages.curve({"a": [0.5, 1]}, "metric", ["kl", "cosine"], "kl", "purity", 0))
    for fig in figures:
        FigureCanvasAgg(fig).draw()
        ink = fig.get_tightbbox()
        assert min(ink.min) >= 0 and all(ink.max <= fig.get_size_inches())


def test_items_that_are_partly_right_can_be_compared_with_the_pin(corpus):
    task = pd.DataFrame([("cod", "eel", "oak", "carp")])
    task.columns = ["word", "related", "control1", "control2"]
    pinned = setting.Setting(corpus, ws.load_task(task), ws.Recipe())
    text, *_ = pages.comparison(pinned, pinned.vary(window=1), "map")
    assert "window 2 → 1" in text
