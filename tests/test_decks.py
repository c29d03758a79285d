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

SERIES = Path(__file__).parents[1] / "notebooks"
# How far anything on the slide reaches over its heading, the link below it, or the window's sides.
OVERFLOW = """() => {
    const slide = Reveal.getCurrentSlide(), box = (element) => element.getBoundingClientRect();
    const top = slide.children.length > 1 ? box(slide.firstChild).bottom : 0;
    const bottom = box(document.querySelector(".back")).top;
    const shown = [...slide.querySelectorAll(".body *")].map(box).filter((b) => b.width);
    const beyond = (b) => [top - b.top, b.bottom - bottom, -b.left, b.right - innerWidth];
    return Math.max(0, ...shown.flatMap(beyond));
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
    decks.write({stem: new_notebook(cells=list(cells))}, site, site)
    return site / "decks" / f"{stem}.html"


@pytest.mark.parametrize("number", range(12))
def test_a_lesson_has_a_deck_with_each_question_and_its_answer(number):
    notebook = nbformat.read(next(SERIES.glob(f"{number:02}_*.ipynb")), 4)
    assert decks.has_deck(notebook)
    question = None
    for place, cell in enumerate(notebook.cells):
        for mark in re.findall(r"\*\*(Predict|We found)", cell.source):
            if mark == "Predict":
                question = cell
            elif question:
                assert decks._is_slide(question) == decks._is_slide(cell), f"cell {place}"
                question = None


def test_a_deck_holds_the_cells_that_are_tagged_or_that_jupyter_calls_slides(tmp_path):
    kinds = ["slide", "subslide", "fragment", "skip", "notes", ""]
    cells = [new_markdown_cell(f"[{k}]", metadata={"slideshow": {"slide_type": k}}) for k in kinds]
    folded = code("hidden_code", {"text/plain": "[output]"})
    folded.metadata["jupyter"] = {"source_hidden": True}
    deck = written(tmp_path, text("[tag]"), new_markdown_cell("[no]"), *cells, folded).read_text()
    assert re.findall(r"\[(\w*)\]", deck) == ["tag", "slide", "subslide", "fragment", "output"]
    assert "hidden_code" not in deck
    assert not decks.has_deck(new_notebook(cells=cells[3:]))


def test_formulas_and_pictures_in_the_text_need_no_other_file(tmp_path):
    (tmp_path / "owl.png").write_bytes(base64.b64decode(png(2, 1)))
    source = r"$a_1$ $$b^2$$ `$c$` \$5 or \$6 $\left( <i>$ ![](owl.png) ![](attachment:hawk.png)"
    cell = text(source, attachments={"hawk.png": {"image/png": png(1, 2)}})
    deck = written(tmp_path, cell).read_text()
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
        code("draw()", {"image/png": png(300, 2000)}),
        text(f"**We found** that it is.\n\n## More\n\n{long}\n\n{long}"),
        code("tall()", table(30, 2)),
        code("wide()", table(1, 30)),
        stem="owls & 100%",
    )
    slides = [
        "Owls What is an owl?",
        "Sizes One, two, three. count() hawk hawk hawk hawk",
        "Sizes Predict: is it tall?",
        "Sizes",
        "Sizes We found that it is.",
        *[f"More {long}"] * 2,
        "More" + " hawk" * 60,
        "More" + " hawk" * 30,
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=_OFFLINE)
        for width, height in [(1280, 720), (1920, 1080)]:
            page = browser.new_page(viewport={"width": width, "height": height}, offline=True)
            failures = []
            page.on("requestfailed", lambda request, failures=failures: failures.append(request))
            page.goto(deck.as_uri())
            page.wait_for_selector(".reveal.ready")
            for number, words in enumerate(slides, 1):
                assert page.inner_text("section.present").split() == words.split()
                assert page.inner_text(".slide-number").split() == [str(number), "/", "9"]
                assert page.evaluate(OVERFLOW) == 0
                if number == 4:
                    assert page.locator(".present img").bounding_box()["height"] > 0.75 * height
                page.keyboard.press("ArrowRight")
            page.keyboard.press("ArrowLeft")
            assert page.inner_text(".slide-number-a") == "8"
            assert not failures
        links = page.eval_on_selector_all(".body a, .back", "links => links.map(a => a.href)")
        own = "owls%20%26%20100%25.html"
        pages = ["03_x.html#k", "manual/docs/x.html", f"{own}#sizes", own]
        assert links == [f"{tmp_path.as_uri()}/{name}" for name in pages]
        alts = page.eval_on_selector_all("img", "pictures => pictures.map(p => p.alt)")
        assert alts == ["A picture in the section “Sizes”"] * 2
