import re
import subprocess
import sys
from urllib.parse import unquote

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import wslab as ws
from tests.browser import chromium
from wslab._base.paths import bundled
from wslab.cli import classroom, doctor, pages, preparing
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


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert len(list(pages.export(folder, student=True, slides=True))) == 20
    return folder


def test_the_pages_link_to_each_other_and_need_no_network(site):
    written = {page: page.read_text("utf-8") for page in site.rglob("*.html")}
    for page, html in written.items():
        assert "<script" not in html and not re.search(r'<img[^>]* src="(?!data:)', html)
        for address, heading in re.findall(r'<a href="([^":#]*)#?([^":]*)"', html):
            target = (page.parent / address).resolve() if address else page
            assert target in written, f"{page.name} links to {address}"
            assert not heading or f'id="{unquote(heading)}"' in written[target], (
                page.name,
                heading,
            )
    decks = set(site.glob("*_slides.html"))
    assert sorted(deck.name[:2] for deck in decks) == ["00", "01", "02", "03", "05"]
    assert all("Your answer" in written[page] for page in {*site.glob("*.html")} - decks)
    assert all("We found" in written[deck] and "Your answer" not in written[deck] for deck in decks)
    assert "<mfrac>" in written[site / "01_a_word_space_by_hand.html"]
    for chapter in bundled("docs").glob("*.md"):
        assert f'href="docs/{chapter.stem}.html"' in written[site / "manual" / "index.html"]


# Whatever hides a part of its content with no way to scroll to it, or widens the page.
CUT_OFF = """() => [...document.querySelectorAll("html, body, body *")].filter(box => {
    const hides = /hidden|clip/.test(getComputedStyle(box).overflowX) || box.matches("html, body");
    const wide = box.matches("img") && box.getBoundingClientRect().right > innerWidth;
    return box.matches("img") ? wide && !box.closest("table")
        : hides && box.scrollWidth > box.clientWidth + 1;
}).map(box => `${box.tagName}.${box.className}`)"""


@pytest.mark.skipif(not chromium(), reason="needs Playwright and Chromium")
def test_nothing_is_cut_off_on_a_phone(site):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        tab = browser.new_page(viewport={"width": 390, "height": 800}, offline=True)
        for page in sorted(site.rglob("*.html")):
            tab.goto(page.as_uri())
            assert tab.evaluate(CUT_OFF) == [], page.name


@pytest.mark.parametrize("name", ["index.html", "04_hal.html", "manual/docs/glossary.html"])
def test_export_leaves_a_users_page_alone(tmp_path, name):
    (mine := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("my home page")
    with pytest.raises(ws.WslabError, match="not a page that wslab exported"):
        list(pages.export(tmp_path))
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [mine]


def test_export_replaces_its_own_page_unless_it_was_changed(site, tmp_path):
    exported = (site / "index.html").read_bytes()
    page = tmp_path / "00_start_here.html"
    page.write_bytes(exported)
    assert next(pages.export(tmp_path)) == page and page.read_bytes() != exported
    page.write_bytes(exported.replace(b"</body>", b"Room 4</body>"))
    with pytest.raises(ws.WslabError, match="changed after its export"):
        list(pages.export(tmp_path))


@pytest.mark.parametrize(
    "make", [lambda p: (p / "index.html").mkdir(), lambda p: (p / "manual").touch()]
)
def test_export_explains_what_is_in_its_way(tmp_path, make):
    make(tmp_path)
    with pytest.raises(ws.WslabError, match="Cannot write in"):
        list(pages.export(tmp_path))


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
