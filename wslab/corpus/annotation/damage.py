"""Finding what is damaged in a store's annotation, and discarding what can be made again."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from wslab.corpus.annotation import parses
from wslab.corpus.store import checksums, folders
from wslab.corpus.store.disk import Damaged, open_array, read_frame, require
from wslab.corpus.store.layer import Layer
from wslab.corpus.store.store import Store

GIVEN = f"{parses.FORMAT}-{parses.GIVEN}"


def damage_in(store: Store, verify: bool = False) -> list[Damaged]:
    """An error for each damaged table or layer, of any model."""
    editions = set(store.folder.glob(f"annotation/{parses.FORMAT}-*/"))
    if store.about.get("annotated"):
        editions.add(store.folder / "annotation" / GIVEN)
    return [error for edition in sorted(editions) for error in _damage(store, edition, verify)]


def is_given(path: Path) -> bool:
    """Whether this came with the corpus's own files, so that no parser can make it again."""
    return path.parent.parent.name == GIVEN and path.stem.isdigit()


def discard(path: Path) -> None:
    """Remove the table or layer that has this damaged file. It is made again when it is needed."""
    if path.parent.name not in ("full", "quick", "sampled"):
        folders.remove(path.parent)
        return
    if path.parent.name == "full" and path.stem.isdigit():
        with suppress(FileNotFoundError):
            path.with_name("done").replace(path.with_name(parses.WITH_GAPS))
    for part in _parts(path):
        part.unlink()


def _damage(store: Store, edition: Path, verify: bool) -> Iterator[Damaged]:
    done = edition / "full" / "done"
    must_be_whole = done.exists() or edition.name == GIVEN
    present = set(edition.glob("full/[0-9]*.parquet"))
    chunks = [path for _, path in parses.chunks(edition, store.sentence_count if present else 1)]
    lacking = [path for path in chunks if path not in present]
    if must_be_whole:
        yield from (Damaged(path, "is missing") for path in lacking)
    if not lacking and not done.exists():  # or the quick path would take over, in silence
        try:
            done.touch()
        except OSError:
            yield Damaged(done, "is missing")
    # In groups, so that a new sample does not have every chunk read again.
    for tables in (present, edition.glob("sampled/[!.]*.parquet"), edition.glob("*/forms.parquet")):
        yield from _in_tables(sorted(tables), verify)
    for folder in sorted(edition.glob("*/*/")):
        if not folder.suffix:  # unlike a layer that is being made or removed
            try:
                Layer(folder, store.sentence_count, verify=verify)
            except Damaged as error:
                yield Damaged(error.path, error.how)  # with no traceback to keep its maps open


def _in_tables(tables: list[Path], verify: bool) -> list[Damaged]:
    found = []

    def check() -> None:
        for table in tables:
            try:
                _check(table)
            except Damaged as error:
                found.append(Damaged(error.path, error.how))
        require(not found, Path())

    with suppress(Damaged):
        checksums.check_once([part for table in tables for part in _parts(table)], check, verify)
    return found


def _check(table: Path) -> None:
    """Against its checksums, or else by reading it. A sample has a list of its sentences."""
    lists = [table.with_suffix(".bin")] if table.parent.name == "sampled" else []
    if table.with_suffix(".json").exists():
        return checksums.compare(table.with_suffix(".json"), [table, *lists])
    tokens = read_frame(table)
    for path in lists:
        require(set(tokens["sentence"]) <= set(open_array(path, "<i8")), path, "lacks sentences")


def _parts(table: Path) -> list[Path]:
    """The table and the files that go with it, as far as they exist."""
    return list(filter(Path.exists, map(table.with_suffix, (".parquet", ".bin", ".json"))))
