import pandas as pd
import pytest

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
