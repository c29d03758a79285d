import itertools
from threading import Event

import pytest

import wslab as ws
from wslab import ui
from wslab._base.parallel import in_order
from wslab.ui.widgets import live
from wslab.ui.widgets.scores import headline


@pytest.fixture
def as_from_a_browser(monkeypatch):
    return lambda: monkeypatch.setattr(live, "moved_in_browser", lambda: True)


def test_a_dropped_step_ends_at_its_next_job(as_from_a_browser):
    begun = Event()

    def work(n):
        if n == 1:
            list(in_order(lambda _: begun.set(), zip(itertools.count())))  # without end
        return f"n is {n}"

    panel = ui.panel(work, n=range(3))
    as_from_a_browser()
    panel.controls["n"].choose(1)
    assert begun.wait(60)
    panel.controls["n"].choose(2)
    panel.settle()
    assert panel.view.page.text == "n is 2"
    assert "wslab-busy" not in panel.view._dom_classes


@pytest.mark.slow
def test_after_hurried_moves_the_explorer_shows_the_last_setting(sample, as_from_a_browser):
    explorer = ws.explore(sample, "nouns")
    as_from_a_browser()
    for name, value in [("window", 10), ("metric", "kl"), ("dims", 100), ("window", 1)]:
        explorer.controls[name].choose(value)
    explorer.settle()
    expected = ws.explore(sample, "nouns", ws.Recipe(context=ws.Window(1), metric="kl", dims=100))
    expected.settle()
    assert explorer.headline.value == headline(expected.result)
    assert explorer.picture.page == expected.picture.page
    assert explorer.tabs[0].view.page == expected.tabs[0].view.page
    for each in (explorer, expected):
        each.controls["tab"].selected_index = 1
        each.settle()
    assert explorer.tabs[1].view.page == expected.tabs[1].view.page
