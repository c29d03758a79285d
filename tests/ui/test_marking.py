import pandas as pd
import pytest

import wslab as ws
from wslab import ui
from wslab.ui.testing import operate
from wslab.ui.widgets.mark_file import MarkFile


@pytest.fixture
def path(tmp_path):
    return tmp_path / "marks.csv"


def extractions(n=6, **cells):
    table = {"kind": ["stuff", "part"] * (n // 2), "property": [f"p{i}" for i in range(n)]}
    return pd.DataFrame(table | {"left": 'a "tin",', "word": "cup", "right": "fell"} | cells)


def test_fifty_are_shown_and_nothing_is_written_before_a_mark(path):
    widget = ui.mark(extractions(140), path, by="kind")
    operate(widget)
    assert len(widget.buttons) == 50
    assert widget.marks().empty
    assert not path.exists()


def test_marks_are_saved_at_once_and_come_back(path):
    widget = ui.mark(extractions(), path)
    for buttons, mark in zip(widget.buttons, ["hit", "miss", "hit"], strict=False):
        buttons.value = mark
    assert "3 of 6 marked, precision 67%" in widget.status.value
    widget.buttons[0].value = "?"
    again = ui.mark(extractions().iloc[::-1], path)
    assert [buttons.value for buttons in again.buttons] == ["?", "miss", "hit", "?", "?", "?"]
    assert again.marks()["hit"].tolist() == [False, True]


def test_each_group_has_its_own_marks(path):
    widget = ui.mark(extractions(), path, by="kind")
    widget.buttons[0].value = "hit"
    widget.controls["kind"].value = "part"
    assert widget.buttons[0].value == "?"
    widget.buttons[0].value = "miss"
    assert widget.marks()[["kind", "hit"]].to_numpy().tolist() == [["stuff", True], ["part", False]]


def test_two_widgets_and_a_spreadsheet_lose_no_marks(path):
    first, second = ui.mark(extractions(), path), ui.mark(extractions(word="pot"), path)
    first.buttons[0].value = "hit"
    pd.read_csv(path).assign(note="sure").to_csv(path, sep=";", index=False)
    second.buttons[0].value = "miss"
    first.buttons[1].value = "hit"
    saved = pd.read_csv(path)
    assert saved["mark"].tolist() == ["hit", "miss", "hit"]
    assert saved.loc[0, ["left", "note"]].tolist() == ['a "tin",', "sure"]


def test_text_stays_text(path):
    widget = ui.mark(extractions(left="=1+1", right="<i>"), path)
    widget.buttons[0].value = widget.buttons[1].value = "hit"
    assert pd.read_csv(path)["left"].tolist() == ["'=1+1"] * 2
    assert "&lt;i&gt;" in widget._repr_mimebundle_()[0]["text/html"]


def test_another_file_is_never_overwritten(path):
    widget = ui.mark(extractions(), path)
    path.write_text("my,own\n1,2\n")
    widget.buttons[0].value = "hit"
    assert "Not saved" in widget.status.value
    assert (widget.buttons[0].value, path.read_text()) == ("?", "my,own\n1,2\n")
    with pytest.raises(ws.WslabError, match="choose another file"):
        ui.mark(extractions(), path)


def test_no_extractions_make_an_empty_list_and_no_context_is_refused(path):
    widget = ui.mark(extractions().head(0), path, by="kind")
    operate(widget)
    assert "0 of 0" in widget.status.value
    with pytest.raises(ws.WslabError, match="left"):
        ui.mark(extractions().drop(columns="left"), path)


def test_a_file_cut_anywhere_gives_the_marks_that_it_still_has(path):
    cells = {"left": 'é "tin",\nx'}
    for key, mark in (("x" + "a" * 16, "hit"), ("x" + "b" * 16, "miss")):
        MarkFile(path).save(key, mark, cells)
    whole, marks = path.read_bytes(), MarkFile(path).marks()
    for size in range(len(whole)):
        path.write_bytes(whole[:size])
        left = {
            key: mark for key, mark in marks.items() if f"{key},{mark}".encode() in whole[:size]
        }
        assert MarkFile(path).marks() == left
    path.write_bytes(whole[:-4])
    MarkFile(path).save("x" + "c" * 16, "hit", cells)
    assert list(MarkFile(path).marks().values()) == ["hit", "miss", "hit"]


@pytest.mark.parametrize("size", [0, 20, 60, None])
def test_an_open_widget_writes_lost_marks_back(path, size):
    widget = ui.mark(extractions(), path)
    widget.buttons[0].value, widget.buttons[1].value = "hit", "miss"
    path.unlink() if size is None else path.write_bytes(path.read_bytes()[:size])
    assert widget.marks()["hit"].tolist() == [True, False]
    widget.buttons[2].value = "hit"
    assert ui.mark(extractions(), path).marks()["hit"].tolist() == [True, False, True]


def test_marks_on_corpus_lines_do_not_depend_on_the_columns_that_cite_them(path):
    lines = ws.Corpus.from_texts(["The owl sleeps.", "An owl hoots."]).concordance("owl")
    ui.mark(lines[["left", "word", "right", "title", "genre"]], path).buttons[0].value = "hit"
    assert [buttons.value for buttons in ui.mark(lines, path).buttons] == ["hit", "?"]
