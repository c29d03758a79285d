"""`wslab export`: the notebooks and the manual as a book of web pages, which needs no network."""

import re
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from wslab._base.errors import WslabError
from wslab.cli.classroom import handout
from wslab.cli.solutions import without_solutions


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

    files = handout(source, student)
    hidden = [
        n
        for n in files
        if re.fullmatch(r"(?i).*assignment.*\.ipynb", n) and not (student or solutions)
    ]
    files |= {name: without_solutions(files[name]) for name in hidden}
    try:
        manifest.replaceable(folder, ["index.html"])  # before the wait for the build
        with TemporaryDirectory() as scratch:
            manifest.replace_site(folder, building.build(files, Path(scratch).resolve(), slides))
    except OSError as error:
        raise WslabError(
            f"Cannot write the book in {folder} ({error}); choose another place."
        ) from None
    edition = "no solutions" if student else "every solution"
    exceptions = f" but those of {', '.join(hidden)}" if hidden else ""
    return f"Wrote the book with {edition}{exceptions}. Open {folder / 'index.html'}"
