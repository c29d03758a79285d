"""Building the site with Sphinx. `settings.toml`, `templates/` and `static/` give it its form."""

import re
import tomllib
from io import StringIO
from pathlib import Path

import nbformat
from jinja2 import Template
from sphinx.application import Sphinx
from sphinx.util.console import strip_escape_sequences
from sphinx.util.docutils import docutils_namespace

from wslab._base.errors import warn
from wslab.cli import copies
from wslab.cli.book import cells, decks, front

HERE = Path(__file__).parent


def build(files: dict[str, bytes], scratch: Path, slides: bool) -> dict[str, bytes]:
    """The site's files, from those of a working folder."""
    settings = tomllib.loads((HERE / "settings.toml").read_text("utf-8"))
    source, site, log = scratch / "source", scratch / "site", StringIO()
    names = {Path(cells.page_name(name)).stem: name for name in files if name.endswith(".ipynb")}
    pages = {page: cells.for_reading(name, files) for page, name in names.items()}
    with_deck = {page: pages[page] for page in pages if slides and decks.has_deck(pages[page])}
    if with_deck:
        decks.write(with_deck, site)

    index = Template((HERE / "templates" / "index.md").read_text("utf-8")).render(
        settings, pages=pages, live_map=front.write(site / "_static" / "front")
    )
    sources = {name: files[name] for name in files if name not in names.values()}
    for page, notebook in pages.items():
        notebook.cells = list(cells.folded(notebook.cells))
        sources[f"{page}.ipynb"] = nbformat.writes(notebook).encode()
    for name, content in (sources | {"index.md": index.encode()}).items():
        copies.write(source / name, content)

    # Our notebooks and manual link to the whole series, of which a course may keep only a part.
    absent = [name for part in settings["parts"].values() for name in part if name not in pages]
    options = settings["sphinx"] | {
        "nitpick_ignore_regex": [("myst", rf"(\.\./)*{name}\.ipynb.*") for name in absent],
        "templates_path": [str(HERE / "templates")],
        "html_static_path": [str(HERE / "static")],
        "html_context": {"notebooks": names, "decks": list(with_deck), "default_mode": "auto"},
        "nb_mime_priority_overrides": [("html", kind, None) for kind in settings["need_jupyter"]],
    }
    with docutils_namespace():
        Sphinx(source, None, site, scratch / "trees", "html", options, None, log).build()
    for fault in strip_escape_sequences(log.getvalue()).splitlines():  # such as a broken link
        # Sphinx's line numbers mean nothing in a notebook.
        warn(re.sub(r":\d*: WARNING", "", fault.replace(str(source), ".")))
    return {
        path.relative_to(site).as_posix(): path.read_bytes()
        for path in sorted(site.rglob("*"))
        if path.is_file() and not any(map(path.match, settings["not_published"]))
    } | {f"notebooks/{name}": files[name] for name in names.values()}
