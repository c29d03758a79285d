import pandas as pd
import pytest
from openpyxl import load_workbook

from wslab import WslabError
from wslab._base.paths import atomic_write
from wslab.io.tables import write_csv


def test_text_cannot_become_a_formula(tmp_path):
    write_csv(pd.DataFrame({"=name": ["=1+1", "@x", "Łódź"], "n": [-1, 2, 3]}), tmp_path / "t.csv")
    lines = (tmp_path / "t.csv").read_text("utf-8-sig").splitlines()
    assert lines == ["'=name,n", "'=1+1,-1", "'@x,2", "Łódź,3"]


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("old")
    with pytest.raises(KeyError), atomic_write(path) as draft:
        draft.write_text("new")
        raise KeyError
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(WslabError, match=r"absent.*cannot be written"):
        write_csv(pd.DataFrame({"a": [1]}), tmp_path / "absent" / "t.csv")


def test_the_suffix_tells_the_format(tmp_path):
    table = pd.DataFrame({"=name": ["=1+1", None], "n": [-1.5, None], "sides": [(1, 2), True]})
    write_csv(table, tmp_path / "t.tsv")
    assert (tmp_path / "t.tsv").read_text("utf-8-sig").splitlines()[1] == "'=1+1\t-1.5\t(1, 2)"
    write_csv(table, tmp_path / "t.XLSX")
    found = load_workbook(tmp_path / "t.XLSX", data_only=True).active.values  # a formula is None
    assert list(found) == [("=name", "n", "sides"), ("=1+1", -1.5, "(1, 2)"), (None, None, True)]


@pytest.mark.parametrize(
    ("name", "cells", "message"),
    [
        ("t.ods", ["a"], r"no \.ods files"),
        ("t.xlsx", ["a\x07"], "control code"),
        ("t.xlsx", range(2**20), "1,048,575 rows"),
    ],
)
def test_what_a_workbook_cannot_hold(name, cells, message, tmp_path):
    with pytest.raises(WslabError, match=message):
        write_csv(pd.DataFrame({"a": cells}), tmp_path / name)
    assert not list(tmp_path.iterdir())
