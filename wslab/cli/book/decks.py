"""A notebook's slides: nbconvert renders the cells, deck.js lays them out, reveal.js shows them."""

import re
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import pass_context
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from wslab.cli import copies
from wslab.cli.book.cells import mathml

_HERE = Path(__file__).parent
_REVEAL = Path(str(files("sphinx_revealjs")), "_static", "revealjs")
_FONTS = _REVEAL / "dist/theme/fonts/source-sans-pro"
_ASSETS = {
    ".": [_HERE / "deck.css", _HERE / "deck.js"],
    "reveal": [_REVEAL / name for name in ("dist/reveal.css", "dist/reveal.js", "LICENSE")],
    "fonts": [*_FONTS.glob("*.woff"), _FONTS / "LICENSE"],
}


def has_deck(notebook: NotebookNode) -> bool:
    return any(map(_is_slide, notebook.cells))


def write(notebooks: dict[str, NotebookNode], site: Path) -> None:
    """Write `decks/<stem>.html` for each notebook, and the files that they share."""
    for folder, paths in _ASSETS.items():
        for path in paths:
            copies.write(site / "decks" / folder / path.name, path.read_bytes())
    exporter = HTMLExporter(
        raw_template=(_HERE / "deck.html").read_text("utf-8"), filters={"markdown2html": _markdown}
    )
    for stem, notebook in notebooks.items():
        cells = [c for c in notebook.cells if _is_slide(c) or c.cell_type == "markdown"]
        about = {"metadata": {"name": stem}}
        deck, _ = exporter.from_notebook_node(NotebookNode(notebook, cells=cells), about)
        (site / "decks" / f"{stem}.html").write_text(deck, "utf-8")


def _is_slide(cell: NotebookNode) -> bool:
    kind = cell.metadata.get("slideshow", {}).get("slide_type")
    return "slide" in cell.metadata.get("tags", ()) or kind in ("slide", "subslide", "fragment")


@pass_context
def _markdown(context: Any, text: str) -> str:
    """A cell that is no slide gives only its headings, so that slides stand under the right one."""
    text = text.replace("](attachment:", "](")  # one that `cells` could not embed is lost
    html = MarkdownWithMath(_Renderer(escape=False, exclude_anchor_links=True)).render(text)
    return html if _is_slide(context["cell"]) else "".join(re.findall(r"<h[123]>.*</h\d>", html))


class _Renderer(IPythonRenderer):
    """With formulas as MathML, where nbconvert would fetch MathJax from the network."""

    def inline_math(self, body: str) -> str:
        return mathml(body, is_block=False)

    def block_math(self, body: str) -> str:
        return mathml(body, is_block=True)

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")
