from datetime import UTC, datetime

import wslab as ws
from wslab.ui.testing import operate

TABLE = "Word;Class\nwar;strife\nbattle;strife\nsea;water\nriver;water\n"


def upload(widget, text):
    file = {
        "name": "mine.csv",
        "type": "",
        "size": 1,
        "last_modified": datetime(2020, 1, 1, tzinfo=UTC),
    }
    widget.controls["upload"].value = [file | {"content": memoryview(text.encode())}]


def test_an_uploaded_table_becomes_the_explorers_task(sample):
    explorer = ws.explore(sample, "wordsim353")
    upload(explorer, "<b>no header")
    assert "mine.csv has no header" in explorer.tabs[4].view.page.text
    upload(explorer, TABLE)
    assert explorer.result.task.words == ["war", "battle", "sea", "river"]
    explorer.controls["task"].choose("nouns")
    upload(explorer, TABLE)  # the same file again
    assert explorer.result.task.name == "mine.csv"


def test_loaded_vectors_are_explored(sample):
    space = ws.count(sample, dims=200, min_count=3)
    panel = ws.explore(space, "wordsim353")
    expected = ws.score(space.weight("ppmi"), "wordsim353").summary["spearman"]
    assert f"{expected:.2f}" in panel.view.page.above
    operate(panel)
    upload(panel, TABLE)
    assert "purity" in panel.view.page.above
