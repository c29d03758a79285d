"""`wslab export`: the notebooks and the manual as a book of web pages, which needs no network."""

import re
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from wslab._base.errors import WslabError
from wslab.cli import classroom


def export(
    folder: Path,
    source: Path | None = None,
    student: bool = False,
    solutions: bool = False,
    slides: bool = True,
) -> str:
    """Write the book from the notebooks' stored outputs, and say which edition it is."""
    if not all(map(find_spec, ("latex2mathml", "myst_nb", "sphinx_book_theme", "sphinx_revealjs"))):
        raise WslabError(
            'The book needs Sphinx; in your clone of wslab, run: python -m pip install ".[book]"'
        )
    if student and solutions:
        raise WslabError("--student leaves solutions out, and --solutions keeps them; give one.")
    from wslab.cli.book import building, manifest

    files = classroom.handout(source, student)
    hidden = [
        n
        for n in files
        if re.fullmatch(r"(?i).*assignment.*\.ipynb", n) and not (student or solutions)
    ]
    files |= {name: classroom.without_solutions(files[name]) for name in hidden}
    with TemporaryDirectory() as scratch:
        manifest.replace_site(folder, building.build(files, Path(scratch).resolve(), slides))
    edition = "no solutions" if student else "every solution"
    exceptions = f" but those of {', '.join(hidden)}" if hidden else ""
    return f"Wrote the book with {edition}{exceptions}. Open {folder / 'index.html'}"
