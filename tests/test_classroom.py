import os
import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import wslab as ws
from wslab._base.paths import bundled
from wslab.cli import classroom, doctor
from wslab.cli.lab import copy_notebooks

pytestmark = pytest.mark.slow


def test_students_get_all_but_the_solutions_and_keep_their_edits(tmp_path):
    copy_notebooks(bundled("notebooks"), tmp_path)
    (edited := tmp_path / "04_hal.ipynb").write_text("mine")
    copy_notebooks(bundled("notebooks"), tmp_path, student=True)
    assert edited.read_text() == "mine"
    for path in classroom.notebooks(["00", "03", "14"]):
        original, copy = (nbformat.read(p, 4) for p in (path, tmp_path / path.name))
        nbformat.validate(copy)
        changed = [(a, b) for a, b in zip(original.cells, copy.cells, strict=True) if a != b]
        assert [a for a, _ in changed] == [
            cell for cell in original.cells if "solution" in cell.metadata.get("tags", [])
        ]
        assert changed and all(b.source == classroom.BLANK and not b.outputs for _, b in changed)


def test_the_originals_are_never_stripped():
    with pytest.raises(ws.WslabError, match="originals"):
        copy_notebooks(bundled("notebooks"), bundled("notebooks"), student=True)


def test_the_pages_link_to_each_other_and_need_no_network(tmp_path):
    pages = list(classroom.export(tmp_path / "site", student=True))
    assert len(pages) == 15 and (tmp_path / "site" / "index.html").exists()
    for page in pages:
        html = page.read_text("utf-8")
        links = set(re.findall(r'href="(\w+\.(?:html|ipynb))', html))
        assert links and links <= {other.name for other in pages}
        assert "<script" not in html and not re.search(r'src="https?:', html)
        assert "Your answer" in html
    assert "<mfrac>" in pages[1].read_text("utf-8")


def test_export_leaves_a_users_page_alone(tmp_path):
    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(ws.WslabError, match="not a page that wslab exported"):
        list(classroom.export(tmp_path))
    assert os.listdir(tmp_path) == ["index.html"]


def test_a_rehearsal_fills_the_cache_and_names_a_failure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(bundled("notebooks").parent))
    (tmp_path / "mine.txt").write_text("An owl.")
    cells = ["import wslab as ws; ws.load_corpus()", "ws.load_task('nuons')"]
    nbformat.write(new_notebook(cells=list(map(new_code_cell, cells))), tmp_path / "a.ipynb")
    with pytest.raises(ws.WslabError, match="no task or file 'nuons'"):
        classroom.rehearse(tmp_path / "a.ipynb", "mine.txt")
    assert len(list(tmp_path.glob("cache/corpora/mine-*/store.json"))) == 1


def test_the_doctor_names_what_is_missing_and_its_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr(doctor.nltk_data, "search_path", list)
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path))
    missing = {f.what: f.detail for f in doctor.findings() if not f.present}
    assert missing["wordnet"].endswith("nltk.downloader wordnet")
    assert missing["mcrae"].endswith("wslab fetch mcrae")
    assert missing["cache"].endswith("wslab prepare") and "numba" not in missing
    done = subprocess.run([sys.executable, "-m", "wslab", "doctor"], capture_output=True, text=True)
    assert done.returncode == 0 and re.search(r"ok +numba +\d", done.stdout)
