import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import wslab as ws
from wslab.cli import classroom
from wslab.cli.marking import mark

CHECKS = ["ui.check(lambda: double(2), 4, 'Try 2.')", "ui.check(lambda: half, 0.5, 'Halve 1.')"]


def write(path, *sources, checks=CHECKS):
    cells = [new_code_cell(source) for source in ("from wslab import ui", *sources)]
    cells += [new_code_cell(source, metadata={"tags": ["check"]}) for source in checks]
    path.parent.mkdir(exist_ok=True, parents=True)
    nbformat.write(new_notebook(cells=cells), path)


@pytest.mark.slow
def test_a_folder_is_marked_with_our_own_checks(tmp_path, monkeypatch):
    write(tmp_path / "C.ipynb")
    monkeypatch.setattr(classroom, "notebooks", lambda _: [tmp_path / "C.ipynb"])
    folder, out = tmp_path / "in", tmp_path / "marks.csv"
    write(folder / "=a.ipynb", "1 / 0", "double = lambda x: 2 * x", "half = 0.5")
    write(folder / "b" / "work.ipynb", "half = 0.5", checks=["ui.check(lambda: 1, 1, '')"] * 2)
    (folder / "c.ipynb").write_text("not a notebook")
    table = mark(folder, "C", out, 60)
    assert table.iloc[:, :4].values.tolist() == [
        ["=a.ipynb", 1, 1, 2],
        ["b/work.ipynb", 0, 1, 1],
        ["c.ipynb", 0, 0, 0],
    ]
    assert "ZeroDivisionError" in table["note"][0] and "'=a.ipynb" in out.read_text()
    with pytest.raises(ws.WslabError, match="exists already"):
        mark(folder, "C", out, 60)
