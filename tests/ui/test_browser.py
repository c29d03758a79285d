import pytest

import wslab as ws
from tests.browser import chromium, open_notebook

pytestmark = pytest.mark.slow

CELLS = [
    "import wslab as ws\nfrom wslab import ui",
    "ws.explore(ws.load_corpus('sample'), 'nouns', ws.Recipe(context=ws.Window(1)))",
    "calls = []\n"
    "def count_calls(n):\n"
    "    calls.append(n)\n"
    "    fig, ax = ui.figure(size=(2, 1))\n"
    "    ax.set_title(n)\n"
    "    return f'calls: {calls}', fig\n"
    "ui.panel(count_calls, n=range(1, 11))",
    "import pandas as pd\n"
    "ui.mark(pd.DataFrame({'left': ['an'], 'word': ['owl'], 'right': ['hoots']}), 'marks.csv')",
    "import pathlib, time\n"
    "begun = []\n"
    "def slow(n):\n"
    "    begun.append(n)\n"
    "    while n == 'slow' and not pathlib.Path('go').exists():\n"
    "        time.sleep(0.02)\n"
    "    return f'{n} after {begun}'\n"
    "ui.panel(slow, n=['first', 'slow', 'skipped', 'last'])",
]


@pytest.fixture(scope="module")
def lab(sample):
    if chromium() is None:
        pytest.skip("needs Chromium on the path, and the Python package playwright")
    with open_notebook(CELLS, {"WSLAB_OFFLINE": "1", "WSLAB_DATA": ""}) as lab:
        lab.run_all()
        yield lab


def test_dragging_the_window_changes_the_score_and_the_picture(lab, sample):
    def expected(window):
        summary = ws.Recipe(context=ws.Window(window)).score(sample, "nouns").summary
        return f"purity {summary['purity']:.2f} entropy {summary['entropy']:.2f}"

    def shown():
        return " ".join(explorer.locator("p:has(.wslab-score)").inner_text().split()[:4])

    explorer = lab.widgets()[0]
    picture = explorer.locator(".wslab-map svg")
    before = picture.screenshot()
    assert shown() == expected(1)
    lab.drag(explorer, "window", to=1)
    lab.settle()
    assert shown() == expected(50) != expected(1)
    assert picture.screenshot() != before
    assert explorer.locator("img:visible").count() == 1  # the curve


def test_a_drag_from_1_to_10_is_one_computation(lab):
    panel = lab.widgets()[1]
    lab.drag(panel, "n", to=1)
    lab.settle()
    assert panel.locator("p").inner_text() == "calls: [1, 10]"


def test_a_panel_answers_during_a_slow_step_and_draws_only_the_newest(lab):
    panel = lab.widgets()[3]
    menu = lab.control(panel, "n").locator("select")
    menu.select_option(label="slow")
    panel.locator(".wslab-busy").wait_for()
    menu.select_option(label="first")
    panel.locator(".wslab-busy").wait_for(state="detached")  # while the slow step still runs
    for label in ("skipped", "last"):
        menu.select_option(label=label)
        lab.page.wait_for_timeout(500)
    assert panel.locator("p").inner_text() == "first after ['first']"
    (lab.folder / "go").touch()
    lab.settle()
    assert panel.locator("p").inner_text() == "last after ['first', 'slow', 'last']"


def test_a_task_that_cannot_be_loaded_leaves_the_controls_with_the_score(lab):
    explorer = lab.widgets()[0]
    task = lab.control(explorer, "task").locator("select")
    task.select_option(label="men")
    explorer.get_by_text("The control is back where it was").wait_for()
    lab.settle()
    assert task.input_value() == "nouns"


def test_an_upload_gets_its_encoding_in_the_widget(lab):
    explorer = lab.widgets()[0]
    explorer.locator(".lm-TabBar-tab", has_text="Your words").click()
    table = "word,class\nwar,mêlée\nbattle,mêlée\nsea,eau\nriver,eau\n".encode("cp1252")
    with lab.page.expect_file_chooser() as chooser:
        explorer.get_by_text("Upload a task").click()
    chooser.value.set_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": table})
    explorer.get_by_text("The task on show is still nouns").wait_for()
    lab.control(explorer, "encoding").locator("select").select_option("Western (Windows-1252)")
    explorer.get_by_text("coverage 1.00").wait_for()
    lab.settle()
    assert lab.control(explorer, "task").locator("select").input_value() == "mine.csv"


# The last two leave the notebook without its kernel.
def test_after_a_restart_each_widget_says_so_and_is_locked(lab):
    assert lab.page.locator(".wslab-still:visible").count() == 0
    lab.call("context.save")
    lab.call("sessionContext.restartKernel")
    lab.page.locator(".wslab.jupyter-widgets-disconnected").nth(2).wait_for()
    for widget in lab.widgets():
        assert "has stopped" in widget.evaluate("w => getComputedStyle(w, '::before').content")
    slider = lab.control(lab.widgets()[1], "n")
    slider.scroll_into_view_if_needed()
    before, track = slider.inner_text(), slider.locator(".noUi-base").bounding_box()
    lab.page.mouse.click(track["x"] + track["width"] / 2, track["y"] + track["height"] / 2)
    assert slider.inner_text() == before


def test_reopened_in_a_new_server_each_widget_is_a_still(lab):
    lab.call("context.save")
    lab.start()
    lab.page.get_by_text("model not found").nth(2).wait_for(state="attached")
    text = lab.page.locator(".jp-Notebook").inner_text()
    assert "model not found" not in text
    assert text.count("To bring it to life") == 4
    assert lab.page.locator(".wslab-still img:visible").count() == 2
