"""`wslab export`: the notebooks and the manual as a book of web pages, which needs no network."""

from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from wslab._base.errors import WslabError
from wslab.cli import classroom, copies

RECORD = ".wslab-export.json"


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
    from wslab.cli.book import building

    names = [path.name for path in classroom.notebooks(source=source)]
    hidden = [name for name in names if "assignment" in name.lower() and not (student or solutions)]
    files = classroom.handout(source, student, hidden)
    try:
        _last_export(folder, ["index.html"])  # before the wait for the build
        with TemporaryDirectory() as scratch:
            _replace(folder, building.build(files, Path(scratch).resolve(), slides))
    except OSError as error:
        raise WslabError(
            f"Cannot write the book in {folder} ({error}); choose another place."
        ) from None
    edition = "no solutions" if student else "every solution"
    exceptions = f" but those of {', '.join(hidden)}" if hidden else ""
    return f"Wrote the book with {edition}{exceptions}. Open {folder / 'index.html'}"


def _last_export(folder: Path, needed: list[str]) -> list[str]:
    """The names of its files. It raises if one was changed, or a user's has a needed name."""
    checksums = copies.read_record(folder / RECORD).get("sha256", {})
    for name in [*checksums, *needed]:
        if not copies.is_replaceable(folder / name, checksums.get(name)):
            raise WslabError(
                f"{folder / name} is your own, or was changed, or is from an older wslab; "
                "move it, or choose a new folder."
            )
    return list(checksums)


def _replace(folder: Path, site: dict[str, bytes]) -> None:
    """In this order, the record lists all that an interrupted export leaves behind."""
    for name in _last_export(folder, list(site)):
        (folder / name).unlink(missing_ok=True)
    checksums = {name: copies.checksum(content) for name, content in site.items()}
    copies.write_record(folder / RECORD, {"sha256": checksums})
    for name, content in site.items():
        copies.write(folder / name, content)
