import pytest
from openpyxl import Workbook

import wslab as ws


def book(path, *sheets):
    workbook = Workbook()
    for rows in sheets:
        page = workbook.create_sheet()
        for row in rows:
            page.append(row)
    workbook.save(path)
    return workbook


def test_a_sheet_as_people_lay_it_out(tmp_path):
    rows = [["My words"], [], [None, "Class", "Word"], [None, "odd", True], [None, None, 1990]]
    workbook = book(tmp_path / "t.xlsx", [["notes"]], [*rows, [], [None, "nil", "nan"]])
    workbook.worksheets[-1].merge_cells("B4:B5")
    workbook.save(tmp_path / "t.xlsx")
    table = ws.load_task(tmp_path / "t.xlsx").table
    assert table.to_dict("list") == {
        "class": ["odd", "odd", "nil"],
        "word": ["true", "1990", "nan"],
    }


def test_two_tables_need_a_choice_and_other_files_a_conversion(tmp_path):
    book(
        tmp_path / "t.xlsx",
        [["word", "class"], ["a", "b"]],
        [["word1", "word2", "score"], ["a", "b", 1.5]],
    )
    with pytest.raises(ws.WslabError, match="sheets Sheet1, Sheet2"):
        ws.load_task(tmp_path / "t.xlsx")
    assert ws.load_task(tmp_path / "t.xlsx", sheet="Sheet2").table["score"].item() == 1.5
    (tmp_path / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0")
    with pytest.raises(ws.WslabError, match="save it as xlsx"):
        ws.load_task(tmp_path / "old.xls")
