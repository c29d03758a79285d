"""`wslab export`: the notebooks and the manual as web pages, which need no other file."""

import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from nbconvert import HTMLExporter

from wslab._base.errors import WslabError
from wslab._base.paths import atomic_write, bundled
from wslab.cli.classroom import (
    MANUAL,
    is_tagged,
    manual_files,
    notebooks,
    relinked,
    without_solutions,
)

CHECKSUM = '<meta name="generator" content="wslab export"><meta name="sha256" content="{}">'
CONTENTS = f"{MANUAL}/index.html"


def export(folder: Path, student: bool = False, slides: bool = False) -> Iterator[Path]:
    """Write the notebooks, with their stored outputs, and the manual. Yields the notebooks' pages.

    With `slides`, a notebook that has cells tagged `slide` gets a deck too.
    """
    series = {f"{path.stem}.html": path for path in notebooks()}
    chapters = {
        Path(name).with_suffix(".html").as_posix(): path
        for name, path in manual_files(bundled("docs").parent).items()
        if path.suffix in (".md", ".csv")
    }
    decks = {
        f"{path.stem}_slides.html": path
        for path in notebooks()
        if slides and any(is_tagged(cell, "slide") for cell in _as_notebook(path, student).cells)
    }
    sources = series | decks | chapters | {"index.html": notebooks()[0], CONTENTS: bundled("docs")}
    try:
        for name in sources:
            _check_replaceable(folder / name)
        for name in sources:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WslabError(f"Cannot write in {folder} ({error.strerror}); choose another.") from None
    exporter = HTMLExporter(
        exclude_input_prompt=True, exclude_output_prompt=True, embed_images=True
    )
    for name, path in sources.items():
        notebook = _as_notebook(path, student)
        _pare(notebook, name in decks)
        html, _ = exporter.from_notebook_node(notebook, {"metadata": {"path": str(path.parent)}})
        title = notebook.cells[0].source.partition("\n")[0].lstrip("# ")
        page = _page(html, title, "../" * name.count("/"), name in decks)
        with atomic_write(folder / name) as draft:
            draft.write_bytes(page.replace(b"<head>", b"<head>" + _checksum(page), 1))
        if name in series:
            yield folder / name


def _checksum(page: bytes) -> bytes:
    return CHECKSUM.format(sha256(page).hexdigest()).encode()


def _check_replaceable(path: Path) -> None:
    if path.exists():
        page = path.read_bytes()
        if _checksum(re.sub(CHECKSUM.format(r"\w+").encode(), b"", page, count=1)) not in page:
            raise WslabError(
                f"{path} is not a page that wslab exported, or was changed after its export; "
                "move it, or choose another folder."
            )


def _as_notebook(path: Path, student: bool) -> Any:
    """A notebook, a chapter or a table. The manual's folder becomes its table of contents."""
    if path.suffix == ".ipynb":
        content = relinked(path)
        return nbformat.reads((without_solutions(content) if student else content).decode(), 4)
    if path.is_dir():
        titles = {p.name: p.read_text("utf-8").partition("\n")[0] for p in path.glob("[!.]*.md")}
        links = sorted(f"- [{title[2:]}](docs/{name})" for name, title in titles.items())
        text = "# Manual\n\n" + "\n".join(links)
    elif path.suffix == ".md":
        text = relinked(path).decode()
    else:
        text = f"# {path.name}\n\n```\n{path.read_text('utf-8')}\n```"
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text, id="text")])


def _page(html: str, title: str, top: str, as_deck: bool) -> bytes:
    """nbconvert's page with our style and menu. `top` leads from it to the site's folder."""
    page: Any = BeautifulSoup(html, "html.parser")
    for script in page.find_all("script"):  # nbconvert's would be fetched from the network
        script.decompose()
    for text in page.select(".jp-RenderedMarkdown"):
        _typeset_formulas(text)
        _relink(text)
    page.title.string = title
    style = Path(__file__).with_name("pages.css").read_text("utf-8")
    page.head.append(BeautifulSoup(f"<style>{style}</style>", "html.parser"))
    menu = f'<nav><a href="{top}index.html">Notebooks</a><a href="{top}{CONTENTS}">Manual</a></nav>'
    page.body.insert(0, BeautifulSoup(menu, "html.parser"))
    if as_deck:
        page.html["class"] = "deck"
    return str(page).encode()


def _pare(notebook: Any, as_deck: bool) -> None:
    """Leave out folded code and comments; in a deck, also untagged cells and a picture's code."""
    if as_deck:
        notebook.cells = [cell for cell in notebook.cells if is_tagged(cell, "slide")]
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
        if local := re.fullmatch(r"(?:([\w./-]+)\.(?:ipynb|md|csv))?(#.*)?", link["href"]):
            link["href"] = (f"{local[1]}.html" if local[1] else "") + (local[2] or "").lower()


def _typeset_formulas(text: Any) -> None:
    """As MathML, which needs no script."""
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
