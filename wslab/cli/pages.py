"""A notebook as one web page, which needs no other file and reads on a phone."""

import re
from pathlib import Path
from typing import Any

_STYLE = Path(__file__).with_name("pages.css")
_LOCAL_LINK = re.compile(r"^([\w./-]+)\.(?:ipynb|md|csv)(?=#|$)")


def render(
    exporter: Any, notebook: Any, pictures: Path, menu: dict[str, str], as_deck: bool = False
) -> str:
    """The page, under a `menu` of titles and addresses. Its pictures are read from `pictures`."""
    from bs4 import BeautifulSoup

    _pare(notebook, as_deck)
    html, _ = exporter.from_notebook_node(notebook, {"metadata": {"path": str(pictures)}})
    page: Any = BeautifulSoup(html, "html.parser")
    for script in page.find_all("script"):  # nbconvert's would be fetched from the network
        script.decompose()
    for text in page.select(".jp-RenderedMarkdown"):
        _typeset_formulas(text)
        _relink(text)
    page.title.string = notebook.cells[0].source.partition("\n")[0].lstrip("# ")
    page.head.append(style := page.new_tag("style"))
    style.string = _STYLE.read_text("utf-8")
    if as_deck:
        page.html["class"] = "deck"
    page.body.insert(0, bar := page.new_tag("nav"))
    for title, address in menu.items():
        bar.append(link := page.new_tag("a", href=address))
        link.string = title
    return str(page)


def _pare(notebook: Any, as_deck: bool) -> None:
    """Leave out folded code and comments; in a deck, also untagged cells and a picture's code."""
    if as_deck:
        notebook.cells = [c for c in notebook.cells if "slide" in c.metadata.get("tags", ())]
    for cell in notebook.cells:
        is_picture = any("image/png" in o.get("data", ()) for o in cell.get("outputs", ()))
        if cell.metadata.get("jupyter", {}).get("source_hidden") or (as_deck and is_picture):
            cell.metadata["transient"] = {"remove_source": True}
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"(?<!`)<!--.*?-->(?!`)", "", cell.source)


def _relink(text: Any) -> None:
    """Links lead to pages, and to headings by the names that a forge gives them."""
    for mark in text.select("a.anchor-link"):
        heading = mark.parent
        mark.decompose()
        heading["id"] = re.sub(r"[^\w -]", "", heading.get_text().lower()).replace(" ", "-")
    for link in text.select("a[href]"):
        address, sign, heading = _LOCAL_LINK.sub(r"\1.html", link["href"]).partition("#")
        link["href"] = address + sign + (heading if ":" in address else heading.lower())


def _typeset_formulas(text: Any) -> None:
    """As MathML, which needs no script."""
    from bs4 import BeautifulSoup
    from latex2mathml.converter import convert

    for piece in text.find_all(string=re.compile(r"\$")):
        if not piece.find_parent(["code", "pre"]):
            parts: list[Any] = re.split(r"(?s)(\$\$.+?\$\$|\$.+?\$)", str(piece))
            parts[1::2] = [
                BeautifulSoup(
                    convert(part.strip("$"), display="block" if "$$" in part else "inline"),
                    "html.parser",
                )
                for part in parts[1::2]
            ]
            piece.replace_with(*parts)
