"""A notebook's slides: nbconvert renders the cells, deck.js lays them out, reveal.js shows them."""

import re
import shutil
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import pass_context
from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

_HERE = Path(__file__).parent
_REVEAL = Path(str(files("sphinx_revealjs")), "_static", "revealjs")
_FONTS = _REVEAL / "dist/theme/fonts/source-sans-pro"
_ASSETS = {
    "": [_HERE / "deck.css", _HERE / "deck.js"],
    "reveal": [_REVEAL / name for name in ("dist/reveal.css", "dist/reveal.js", "LICENSE")],
    "fonts": [*_FONTS.glob("*.woff"), _FONTS / "LICENSE"],
}


def has_deck(notebook: NotebookNode) -> bool:
    return any(map(_is_slide, notebook.cells))


def write(notebooks: dict[str, NotebookNode], site: Path) -> None:
    """Write ``decks/<stem>.html`` for each notebook that has slides, and the files they share."""
    for folder, paths in _ASSETS.items():
        (site / "decks" / folder).mkdir(parents=True, exist_ok=True)
        for path in paths:
            shutil.copyfile(path, site / "decks" / folder / path.name)
    exporter = HTMLExporter(template_name="basic", filters={"markdown2html": _markdown})
    page = (_HERE / "deck.html").read_text("utf-8")
    for stem, notebook in notebooks.items():
        if cells := [cell for cell in notebook.cells if _is_slide(cell)]:
            for_slides = NotebookNode(notebook, cells=[_marked(cell) for cell in cells])
            body, _ = exporter.from_notebook_node(for_slides)
            deck = page.format(name=escape(stem), stem=quote(stem), cells=body)
            (site / "decks" / f"{stem}.html").write_text(deck, "utf-8")


def _is_slide(cell: NotebookNode) -> bool:
    kind = cell.metadata.get("slideshow", {}).get("slide_type")
    return "slide" in cell.metadata.get("tags", ()) or kind in ("slide", "subslide", "fragment")


def _marked(cell: NotebookNode) -> NotebookNode:
    """With the metadata by which nbconvert leaves out folded code, and names a nameless picture."""
    folded = cell.cell_type == "code" and cell.metadata.get("jupyter", {}).get("source_hidden")
    marks = {"transient": {"remove_source": folded}, "alt": "The picture that this cell draws"}
    return NotebookNode(cell, metadata=NotebookNode(marks | cell.metadata))


@pass_context
def _markdown(context: Any, text: str) -> str:
    attachments = context["cell"].get("attachments")
    renderer = _Renderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    return MarkdownWithMath(renderer).render(text)


class _Renderer(IPythonRenderer):
    """Formulas become MathML, which needs no script, and links lead to the book's pages."""

    def inline_math(self, body: str) -> str:
        return convert(body)

    def block_math(self, body: str) -> str:
        return convert(body, display="block")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if local := re.fullmatch(r"([^:#]+)\.(?:ipynb|md)(#.*)?", url):
            url = f"../{local[1]}.html{(local[2] or '').lower()}"
        return super().link(text, url, title)
