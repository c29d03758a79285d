"""A notebook's cells as someone reads them who cannot run them."""

import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import Any
from urllib.parse import quote, unquote

from latex2mathml.converter import convert
from myst_parser.mdit_to_docutils.base import default_slugify
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from wslab.cli.solutions import BLANK, BLANK_SENTENCE, is_tagged, parse
from wslab.ui.widgets.still import NOTE

COMMENT = re.compile(r"(?s)(?<!`)<!--.*?-->(?!`)")
LINK = re.compile(r"\]\((?!\))<?(?:\./)?([^:#\]\n]+\.(?:ipynb|md))?(?:#([^\s>)]+))?>?\)")
PICTURE = re.compile(
    r"""(?i)(!\[[^]]*\]\(|src=["'])<?(?:\./)?([^"<>\]\n]+?\.(png|jpe?g|gif|svg|webp))>?(?=[ "')])"""
)
KINDS = {"jpg": "jpeg", "svg": "svg+xml"}  # where a picture's type is not its suffix
WIDGET_ALT = 'alt="The widget at its first setting"'  # without it, the picture's section is named
STILL = "A still picture of a widget, whose controls work in JupyterLab."


def for_reading(name: str, files: dict[str, bytes]) -> Any:
    """With a title, and with no comments, checks, blanks or cells tagged `remove-cell`."""
    kept = filter(_is_for_readers, parse(files[name]).cells)
    cells = [NotebookNode(cell, id=f"cell-{n}") for n, cell in enumerate(kept)]  # old ones lack it
    texts = [cell for cell in cells if cell.cell_type == "markdown"]
    for cell in texts:
        cell.source = LINK.sub(_relink, COMMENT.sub("", _with_pictures(cell, files)))
    if not (texts and texts[0].source.lstrip().startswith("# ")):
        title = re.sub(r"([*_`$<&\[])", r"\\\1", name.removesuffix(".ipynb"))
        cells.insert(0, new_markdown_cell(f"# {title}"))
    for data in (out.get("data", {}) for cell in cells for out in cell.get("outputs", ())):
        for kind in data.keys() & {"text/html", "text/plain"}:
            data[kind] = data[kind].replace(NOTE, STILL).replace(WIDGET_ALT, 'alt=""')
    # The notebook's own metadata is left behind, since it can tell myst-nb to run the cells.
    language = {"name": "python", "pygments_lexer": "ipython3"}
    return new_notebook(cells=cells, metadata={"language_info": language})


def _is_for_readers(cell: Any) -> bool:
    is_blank = cell.source.startswith((BLANK, BLANK_SENTENCE)) and not is_tagged(cell, "solution")
    return not (is_blank or is_tagged(cell, "check") or is_tagged(cell, "remove-cell"))


def page_name(name: str) -> str:
    """A file's name, changed if Sphinx has a page of that name, or it would break an address."""
    return re.sub(r"(?i)^(?=(?:index|search|genindex|self)\.ipynb$)|[#?%<>]", "_", name)


def _relink(link: re.Match[str]) -> str:
    """Jupyter's anchors keep a heading's capitals and punctuation, and Sphinx's do not."""
    name, anchor = page_name(unquote(link[1] or "")), default_slugify(unquote(link[2] or ""))
    return f"]({quote(name)}{anchor and '#'}{anchor})"


def _with_pictures(cell: Any, files: dict[str, bytes]) -> str:
    """A cell's text, with the pictures in it that are attached or lie beside the notebook."""

    def embed(picture: re.Match[str]) -> str:
        name, suffix = unquote(picture[2]), picture[3].lower()
        kind = f"image/{KINDS.get(suffix, suffix)}"
        attached = cell.get("attachments", {}).get(name.removeprefix("attachment:"), {})
        content = b64encode(files.get(name, b"")).decode() or "".join(
            attached.get(kind, "").split()
        )
        return f"{picture[1]}data:{kind};base64,{content}" if content else picture[0]

    return PICTURE.sub(embed, cell.source)


def mathml(formula: str, is_block: bool) -> str:
    """A formula as a browser can set it with no script, or else as its LaTeX."""
    try:
        # latex2mathml knows `aligned` only by its other name.
        formula = formula.replace("{aligned}", "{align*}")
        return convert(formula, display="block" if is_block else "inline")
    except Exception:  # latex2mathml's errors have no base class of their own
        return f"<code>{escape(formula)}</code>"


def folded(cells: list[Any]) -> Iterator[Any]:
    """The cells for myst-nb, with each solution inside a fold."""
    for is_solution, run in groupby(cells, lambda cell: is_tagged(cell, "solution")):
        opening = new_markdown_cell('<details class="solution"><summary>Solution</summary>')
        shown = map(_for_myst, run)
        yield from [opening, *shown, new_markdown_cell("</details>")] if is_solution else shown


def _for_myst(cell: Any) -> Any:
    """myst-nb reads neither an output's alt text nor Jupyter's folding."""
    for output in cell.get("outputs", ()):
        if png := output.get("data", {}).get("image/png"):
            about = output.metadata.get("image/png", {}).items()
            given = " ".join(f'{key}="{escape(str(value))}"' for key, value in about)
            output.data.setdefault("text/html", f'<img src="data:image/png;base64,{png}" {given}>')
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        cell.metadata.tags = [*{*cell.metadata.get("tags", ()), "hide-input"}]
    return cell
