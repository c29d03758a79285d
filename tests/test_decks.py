"""Decks: what each holds, and how a browser lays it out."""

import base64
import io
import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from tests.browser import _OFFLINE, chromium

pytest.importorskip("sphinx_revealjs")
from wslab.cli.book import decks
from wslab.cli.book.cells import for_reading

SERIES = Path(__file__).parents[1] / "notebooks"
SMALL, LARGE = {"width": 1280, "height": 720}, {"width": 1920, "height": 1080}
# Overflow is how far anything reaches over the heading, the link below, or the window's sides.
SEEN = """() => {
    const slide = Reveal.getCurrentSlide(), box = (element) => element.getBoundingClientRect();
    const top = slide.children.length > 1 ? box(slide.firstChild).bottom : 0;
    const bottom = box(document.querySelector(".back")).top;
    const shown = [...slide.querySelectorAll(".body *")].map(box).filter((b) => b.width);
    const beyond = (b) => [top - b.top, b.bottom - bottom, -b.left, b.right - innerWidth];
    return {
        words: slide.innerText.trim().split(/\\s+/),
        number: document.querySelector(".slide-number").textContent.replace(/\\s/g, ""),
        overflow: Math.max(0, ...shown.flatMap(beyond)),
        is_tall: slide.querySelector("img")?.offsetHeight > 0.75 * slide.offsetHeight,
    };
}"""


def png(width, height):
    Image.new("RGB", (width, height), "teal").save(file := io.BytesIO(), "png")
    return base64.b64encode(file.getvalue()).decode()


def text(source, **fields):
    return new_markdown_cell(source, metadata={"tags": ["slide"]}, **fields)


def code(source, data):
    outputs = [new_output("display_data", data)]
    return new_code_cell(source, metadata={"tags": ["slide"]}, outputs=outputs)


def table(rows, columns):
    return {"text/html": f"<table>{('<tr>' + '<td>hawk</td>' * columns + '</tr>') * rows}</table>"}


def written(site, *cells, stem="first"):
    decks.write({stem: new_notebook(cells=list(cells))}, site)
    return site / "decks" / f"{stem}.html"


@pytest.mark.parametrize("number", range(12))
def test_a_lesson_has_a_deck_with_each_question_and_its_answer(number):
    notebook = nbformat.read(next(SERIES.glob(f"{number:02}_*.ipynb")), 4)
    assert decks.has_deck(notebook)
    question = None
    for place, cell in enumerate(notebook.cells):
        for mark in re.findall(r"\*\*(Predict|We found)\b", cell.source):
            if mark == "Predict":
                question = cell
            elif question:
                assert decks._is_slide(question) == decks._is_slide(cell), f"cell {place}"
                question = None


def test_a_deck_holds_the_cells_that_are_tagged_or_that_jupyter_calls_slides(tmp_path):
    kinds = ["slide", "subslide", "fragment", "skip", "notes", ""]
    cells = [new_markdown_cell(f"[{k}]", metadata={"slideshow": {"slide_type": k}}) for k in kinds]
    plain = new_markdown_cell("[no]\n\n## [h]\n\n```\n# [comment]\n```")
    folded = code("hidden_code", {"text/plain": "[output]"})
    folded.metadata["jupyter"] = {"source_hidden": True}
    deck = written(tmp_path, text("[tag]"), plain, *cells, folded).read_text("utf-8")
    assert re.findall(r"\[(\w*)\]", deck) == ["tag", "h", *kinds[:3], "output"]
    assert "hidden_code" not in deck
    assert not decks.has_deck(new_notebook(cells=cells[3:]))


def test_formulas_and_pictures_in_the_text_need_no_other_file(tmp_path):
    source = r"$a_1$ $$b^2$$ `$c$` \$5 or \$6 $\left( <i>$ ![](o.png) ![](attachment:a%20b.png)"
    source += " ![lost](attachment:lark.png) ![](<my pic (1).svg>)"
    cell = text(source, attachments={"a b.png": {"image/png": png(1, 2)}})
    files = {"o.png": base64.b64decode(png(2, 1)), "my pic (1).svg": b"<svg/>"}
    files["first.ipynb"] = nbformat.writes(new_notebook(cells=[cell])).encode()
    deck = written(tmp_path, *for_reading("first.ipynb", files).cells).read_text("utf-8")
    assert 'src="data:image/svg+xml;base64,PHN2Zy8+"' in deck
    assert re.findall(r'<math display="(\w+)"', deck) == ["inline", "block"]
    assert r"<code>$c$</code> $5 or $6 <code>\left( &lt;i&gt;</code>" in deck
    assert re.findall(r'src="data:image/png;base64,(.*?)"', deck) == [png(2, 1), png(1, 2)]


@pytest.mark.slow
@pytest.mark.skipif(not chromium(), reason="needs Playwright and Chromium")
def test_arrow_keys_turn_slides_on_which_everything_fits(tmp_path):
    from playwright.sync_api import sync_playwright

    long = "An owl hunts mice at night. " * 22
    deck = written(
        tmp_path,
        text("# Owls\n\n[← Hawks](hawks.ipynb)\n\n**What is an owl?**"),
        text("## Sizes\n\n[One](03_x.ipynb#k), [two](manual/docs/x.md), [three](#sizes)."),
        code("count()", table(2, 2)),
        text("**Predict:** is it tall?"),
        new_markdown_cell("This is for the page."),
        code("draw()", {"image/png": png(300, 2000)}),
        text(f"**We found** that it is.\n\n## More\n\n{long}\n\n{long}"),
        new_markdown_cell("## Tables\n\nThis is for the page."),
        code("tall()", table(30, 2)),
        code("wide()", table(1, 30)),
        code("fixed()", {"text/html": '<div style="width: 2000px; height: 900px">box</div>'}),
        stem="owls & 100%",
    )
    slides = [
        "Owls What is an owl?",
        "Sizes One, two, three. count() hawk hawk hawk hawk",
        "Sizes Predict: is it tall?",
        "Sizes",
        "Sizes We found that it is.",
        *[f"More {long}"] * 2,
        "Tables" + " hawk" * 60,
        "Tables" + " hawk" * 30,
        "Tables box",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=_OFFLINE)
        page, failures = browser.new_page(viewport=SMALL, offline=True), []
        page.on("requestfailed", lambda request: failures.append(request.url))
        page.goto(deck.as_uri())
        page.wait_for_selector(".reveal.ready")
        seen = []
        for _ in slides:
            seen.append(page.evaluate(SEEN))
            page.keyboard.press("ArrowRight")
        page.set_viewport_size(LARGE)
        page.wait_for_function("Reveal.getScale() === 1.5")
        for _ in slides:
            seen.append(page.evaluate(SEEN))
            page.keyboard.press("ArrowLeft")
        expected = [
            {"words": words.split(), "number": f"{n}/10", "overflow": 0, "is_tall": n == 4}
            for n, words in enumerate(slides, 1)
        ]
        assert seen == expected + expected[::-1]
        assert not failures
        links = page.eval_on_selector_all(".body a, .back", "links => links.map(a => a.href)")
        own = "owls%20%26%20100%25.html"
        pages = ["03_x.html#k", "manual/docs/x.html", f"{own}#sizes", own]
        assert links == [f"{tmp_path.as_uri()}/{name}" for name in pages]
        alts = page.eval_on_selector_all("img", "pictures => pictures.map(p => p.alt)")
        assert alts == ["A picture in the section “Sizes”"] * 2
