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
]


@pytest.fixture(scope="module")
def lab(sample):
    if chromium() is None:
        pytest.skip("needs Chromium on the path, and the Python package playwright")
    with open_notebook(CELLS) as lab:
        lab.run_all()
        yield lab


def test_dragging_the_window_changes_the_score_and_the_picture(lab, sample):
    def expected(window):
        summary = ws.Recipe(context=ws.Window(window)).score(sample, "nouns").summary
        return f"purity {summary['purity']:.2f} entropy {summary['entropy']:.2f}"

    def shown():
        return " ".join(explorer.locator("p:has(.wslab-score)").inner_text().split()[:4])

    explorer = lab.widgets()[0]
    picture = explorer.locator(".wslab-picture img")
    before = picture.screenshot()
    assert shown() == expected(1)
    lab.drag(explorer, "window", to=1)
    lab.settle()
    assert shown() == expected(50) != expected(1)
    assert picture.screenshot() != before
    assert explorer.locator("img:visible").count() == 2  # the map and the curve


def test_a_drag_from_1_to_10_is_one_computation(lab):
    panel = lab.widgets()[1]
    lab.drag(panel, "n", to=1)
    lab.settle()
    assert panel.locator("p").inner_text() == "calls: [1, 10]"
