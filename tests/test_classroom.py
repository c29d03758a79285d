import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import wslab as ws
from wslab._base.paths import bundled
from wslab.cli import classroom, doctor, preparing
from wslab.cli.lab import copy_notebooks

pytestmark = pytest.mark.slow


def test_students_get_all_but_the_solutions_and_keep_their_edits(tmp_path):
    copy_notebooks(bundled("notebooks"), tmp_path)
    (edited := tmp_path / "04_hal.ipynb").write_text("mine")
    copy_notebooks(bundled("notebooks"), tmp_path, student=True)
    assert edited.read_text() == "mine"
    for path in classroom.notebooks(["00", "03", "14"]):
        original = nbformat.reads(classroom.relinked(path).decode(), 4)
        copy = nbformat.read(tmp_path / path.name, 4)
        nbformat.validate(copy)
        changed = [(a, b) for a, b in zip(original.cells, copy.cells, strict=True) if a != b]
        assert [a for a, _ in changed] == [
            cell
            for cell in original.cells
            if {"solution", "check"} & {*cell.metadata.get("tags", [])}
        ]
        for before, after in changed:
            assert not after.get("outputs")
            if classroom.is_tagged(before, "check"):
                assert after.source == before.source
            else:
                assert "mistake" not in after.metadata
                assert after.source == classroom.BLANK_SENTENCE or "..." in after.source
        assert changed


def test_the_originals_are_never_stripped():
    with pytest.raises(ws.WslabError, match="originals"):
        copy_notebooks(bundled("notebooks"), bundled("notebooks"), student=True)


def test_a_rehearsal_fills_the_cache_and_names_a_failure(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(bundled("notebooks").parent))
    (tmp_path / "mine.txt").write_text("An owl.")
    cells = ["import wslab as ws; ws.load_corpus()", "ws.load_task('nuons')"]
    nbformat.write(new_notebook(cells=list(map(new_code_cell, cells))), tmp_path / "a.ipynb")
    monkeypatch.setattr(classroom, "notebooks", lambda _: [tmp_path / "a.ipynb"])
    with pytest.raises(ws.WslabError, match="1 of 1 notebooks failed"):
        preparing.prepare(None, "mine.txt")
    assert "no task or file 'nuons'" in capsys.readouterr().out
    assert len(list(tmp_path.glob("cache/corpora/mine-*/store.json"))) == 1


def test_the_doctor_names_what_is_missing_and_its_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr(doctor.nltk_data, "search_path", list)
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path))
    missing = {f.what: f.detail for f in doctor.findings() if not f.present}
    assert missing["wordnet"].endswith("wslab fetch wordnet")
    assert missing["mcrae"].endswith("wslab fetch mcrae")
    assert missing["cache"].endswith("wslab prepare") and "numba" not in missing
    done = subprocess.run([sys.executable, "-m", "wslab", "doctor"], capture_output=True, text=True)
    assert done.returncode == 0 and re.search(r"ok +numba +\d", done.stdout)
