"""The exported book, built from a teacher's small course and from the series."""

import base64
import io
import posixpath
import re
import shutil
import sys
import tomllib
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup, SoupStrainer
from myst_parser.mdit_to_docutils.base import default_slugify
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

import wslab as ws
from tests.browser import chromium
from wslab import ui
from wslab._base.errors import WslabWarning
from wslab._base.paths import bundled
from wslab.cli import book, classroom
from wslab.cli.book import building, cells, front
from wslab.ui.widgets import still

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.*Sphinx API modifications")]

LESSON, ASSIGNMENT = "Wörter _und_ #1", "My Assignment"
PAGE = "Wörter _und_ _1.html"
Image.new("RGB", (900, 20), "teal").save(_picture := io.BytesIO(), "png")
PNG = base64.b64encode(_picture.getvalue()).decode()


def exercise(answer):
    return [
        new_markdown_cell("Find it.\n\n<details><summary>Hint</summary>\n\nLook up.\n\n</details>"),
        new_code_cell(f"found = {answer!r}", metadata={"tags": ["solution"]}),
        new_code_cell(f"ui.check(lambda: found, {answer!r}, 'No.')", metadata={"tags": ["check"]}),
        new_markdown_cell(f"It is {answer}.", metadata={"tags": ["solution"]}),
    ]


def shown(data, **metadata):
    return new_output("display_data", data, metadata=metadata)


def write_course(folder):
    text = (
        "## What's PPMI?\n\n`purity` is code. Type the first purity, and purity again: "
        r"$\frac{1}{2}$, but not $x^1^2$.<!--aside--> "
        "[Up](#What's-PPMI?), [home](index.ipynb), [nouns](data/nouns.csv), [lost](lost.ipynb), "
        "[task](<My Assignment.ipynb#The-task>), [pools](manual/docs/scoring.md#pools), "
        "[HAL](04_hal.ipynb).\n\n"
        '![An owl](<an owl.png>) <img src="an owl.png"> ![image.png](attachment:a%20b.png)'
    )
    outputs = [
        shown({"image/png": PNG}, **{"image/png": {"alt": 'Purity by "window"'}}),
        shown({"image/png": PNG, "text/plain": "<Figure>"}),
        shown({"text/html": still.html("a", f"<table><tr>{'<td>wide</td>' * 40}</tr></table>")}),
        shown({"text/html": f'<img src="data:image/png;base64,{PNG}" {cells.WIDGET_ALT}>'}),
        shown({still.WIDGET_VIEW: {"model_id": "a"}, "text/plain": "A slider"}),
    ]
    lesson = [
        new_markdown_cell(text, attachments={"a b.png": {"image/png": PNG}}),
        new_code_cell("draw()", outputs=outputs, metadata={"tags": ["slide"]}),
        new_markdown_cell("Press Shift+Enter.", metadata={"tags": ["remove-cell", "slide"]}),
        *exercise("kestrel"),
    ]
    notebooks = {
        LESSON: lesson,
        ASSIGNMENT: [new_markdown_cell("# Homework\n\n## The task"), *exercise("wombat.csv")],
        "index": [new_code_cell("1 + 1")],
    }
    for name, content in notebooks.items():
        notebook = new_notebook(cells=content, metadata={"mystnb": {"execution_mode": "force"}})
        nbformat.write(notebook, folder / f"{name}.ipynb")
    (folder / "data").mkdir()
    (folder / "data" / "nouns.csv").write_text("word\nowl\n")
    for name in ("marks.csv", "wombat.csv"):
        (folder / name).write_text("wombat")
    (folder / "an owl.png").write_bytes(base64.b64decode(PNG))


def export(*arguments, **options):
    with pytest.MonkeyPatch.context() as patch:
        # The map takes a minute, and has tests of its own.
        patch.setattr(front, "write", lambda static: "<p>The map</p>")
        return book.export(*arguments, **options)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    write_course(course)
    with pytest.warns(WslabWarning, match="lost.ipynb") as caught:
        said = export(course / "site", course)
    assert [w.category for w in caught].count(WslabWarning) == 1
    assert "every solution but those of My Assignment.ipynb" in said
    return course / "site"


def article(path):
    return BeautifulSoup(path.read_bytes(), "html.parser", parse_only=SoupStrainer("article"))


def holding(site, *texts):
    files = filter(lambda path: path.is_file(), site.rglob("*"))
    return {path.name for path in files if any(t.encode() in path.read_bytes() for t in texts)}


def broken_links(site):
    pages = {path: path.read_text("utf-8") for path in site.rglob("*.html")}
    for page, html in pages.items():
        for kind, address in {*re.findall(r'<(\w+)\b[^<>]*? (?:href|src)="(?!data:)([^"]*)', html)}:
            scheme, host, name, _, anchor = urlsplit(address)
            target = (page.parent / unquote(name)).resolve() if name else page
            if scheme or host:
                is_sound = kind == "a"
            else:
                is_sound = f'id="{unquote(anchor)}"' in pages[target] if anchor else target.exists()
            if not is_sound:
                yield page.name, address


def test_an_assignments_solutions_are_nowhere_and_a_lessons_are_folded(site):
    assert holding(site, "wombat") == set()
    assert holding(site, "kestrel") == {PAGE, f"{LESSON}.ipynb", "searchindex.js"}
    page = article(site / PAGE)
    assert page.select_one("details.solution").text.count("kestrel") == 2
    assert "Your answer" not in article(site / f"{ASSIGNMENT}.html").text


def test_a_downloaded_check_works_with_no_other_file(site):
    link = article(site / f"{ASSIGNMENT}.html").select_one("a[download]")
    check = nbformat.read(site / unquote(link["href"]), 4).cells[3].source
    assert eval(check, {"ui": ui, "found": "wombat.csv"}).passed
    assert not eval(check, {"ui": ui, "found": "owl"}).passed


def test_a_page_has_nothing_that_only_jupyter_could_use(site):
    page = article(site / PAGE)
    assert page.h1.text == f"{LESSON}#" and "A slider" in page.text
    assert not re.search(r"Run All|Shift\+Enter|ui\.check|aside", str(page))
    assert "Shift+Enter" not in (site / "decks" / PAGE).read_text("utf-8")
    assert page.select("math mfrac") and page.find("code", string="x^1^2")
    assert not article(site / "_index.html").select(".cell_output")


def test_every_picture_has_alt_text(site):
    unnamed = "A picture in the section “What's PPMI?”"
    pictures = article(site / PAGE).select("img")
    assert {picture["src"] for picture in pictures} == {f"data:image/png;base64,{PNG}"}
    alts = [picture["alt"] for picture in pictures]
    assert alts == ["An owl", unnamed, unnamed, 'Purity by "window"', unnamed, unnamed]


def test_the_first_use_of_a_term_in_running_text_leads_to_the_glossary(site):
    (link,) = article(site / PAGE).select("a.term")
    assert link.previous_sibling.endswith("Type the first ")
    assert (link.text, link["href"]) == ("purity", "manual/docs/glossary.html#purity")
    assert link["title"].startswith("The share of words")


def test_links_lead_to_pages_headings_decks_and_data(site):
    links = {link.text: unquote(link["href"]) for link in article(site / PAGE).select("a")}
    assert (links["Up"], links["home"]) == ("#what-s-ppmi", "_index.html")
    assert (links["task"], links["Slides"]) == ("My Assignment.html#the-task", f"decks/{PAGE}")
    assert (site / links["nouns"]).read_text() == "word\nowl\n"
    assert {"lost", "HAL"}.isdisjoint(links) and list(broken_links(site)) == []


@pytest.mark.skipif(not chromium(), reason="needs Playwright and Chromium")
def test_it_is_searched_and_read_from_a_file_on_a_phone(site):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        tab, faults = browser.new_page(viewport={"width": 390, "height": 800}, offline=True), []
        tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
        tab.on("pageerror", faults.append)
        tab.goto((site / "index.html").as_uri())
        tab.click("text=Go to the notebooks")
        assert tab.url.endswith("#notebooks") and tab.is_visible("#notebooks :text('Homework')")
        tab.goto(f"{(site / 'search.html').as_uri()}?q=kestrel")
        tab.click("ul.search a")
        tab.click("summary:text('Hint')")
        assert tab.is_visible("text=Look up.")
        assert tab.evaluate("document.documentElement.scrollWidth") <= 390
        scroll = "box => (box.scrollLeft = 100, box.scrollLeft)"
        assert tab.locator(".output:has(table)").evaluate(scroll) == 100
    assert faults == []


@pytest.mark.filterwarnings("error::wslab._base.errors.WslabWarning")
def test_a_book_for_students_takes_the_place_of_an_earlier_one(site, tmp_path):
    stems = ["01_a_word_space_by_hand", "C_assignment"]
    course, site = tmp_path / "course", shutil.copytree(site, tmp_path / "site")
    course.mkdir()
    for stem in stems:
        shutil.copy(bundled("notebooks") / f"{stem}.ipynb", course)
    (site / "CNAME").write_text("mine")
    assert "no solutions" in export(site, course, student=True, slides=False)
    assert (site / "CNAME").read_text() == "mine"
    assert not [*site.glob("decks/*.html"), *site.rglob("*.pickle")]
    private = "kestrel", 'class="solution"', '"solution"\n', str(bundled("docs").parent)
    assert holding(site, *private) == set()
    assert holding(site, cells.WIDGET_ALT) == set()
    index = article(site / "index.html")
    listed = {link["href"].removesuffix(".html") for link in index.select(".toctree-l1 a")}
    assert listed == {*stems, *(f"manual/docs/{p.stem}" for p in bundled("docs").glob("*.md"))}
    assert "The map" in index.text and "Notebooks" not in index.text


def test_each_notebook_of_the_series_has_a_part_and_its_links_and_formulas_are_sound():
    files = classroom.handout(None, student=False)
    texts = {name: files[name].decode() for name in files if name.endswith(".md")}
    for path in classroom.notebooks():
        page = cells.for_reading(path.name, files)
        texts[path.name] = "\n\n".join(c.source for c in page.cells if c.cell_type == "markdown")
    parts = tomllib.loads((building.HERE / "settings.toml").read_text("utf-8"))["parts"].values()
    assert sorted(n for part in parts for n in part) == [p.stem for p in classroom.notebooks()]
    for name, text in texts.items():
        for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([^)]+))?\)", text):
            target = posixpath.normpath(f"{name}/../{target}") if target else name
            headings = re.findall(r"(?m)^#+ (.+)", texts.get(target, ""))
            assert target in files and anchor in ("", *map(default_slugify, headings)), name
        for _, formula in re.findall(r"(\$\$?)([^$]+)\1", text * name.endswith(".ipynb")):
            assert cells.mathml(formula, is_block=False).startswith("<math"), name


@pytest.mark.parametrize("name", ["changed.html", "stale.html", "mine.html"])
def test_nothing_is_written_if_a_users_file_is_in_the_way(tmp_path, name):
    book._replace(tmp_path, dict.fromkeys(["a.html", "changed.html", "stale.html"], b"1"))
    (tmp_path / name).write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ws.WslabError, match=f"{name} .* choose a new folder"):
        book._replace(tmp_path, dict.fromkeys(["a.html", "changed.html", "mine.html"], b"2"))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_export_says_why_it_cannot_start(tmp_path, monkeypatch):
    nbformat.write(new_notebook(), tmp_path / "first.ipynb")
    with pytest.raises(ws.WslabError, match="Cannot write"):
        export(tmp_path / "first.ipynb", tmp_path)
    with pytest.raises(ws.WslabError, match="give one"):
        export(tmp_path, student=True, solutions=True)
    monkeypatch.setitem(sys.modules, "myst_nb", None)
    with pytest.raises(ws.WslabError, match=r'pip install "\.\[book\]"'):
        export(tmp_path)
