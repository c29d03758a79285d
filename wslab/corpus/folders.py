"""Removing and replacing a store's folder, so that half a store is never opened."""

import filecmp
import shutil
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from wslab._base.errors import WslabError
from wslab.corpus import maps
from wslab.corpus.disk import Damaged, read_json


def lock(folder: Path, timeout: float = -1) -> FileLock:
    """What is held while a store of the cache is built, mended or removed."""
    stem = folder.name.removesuffix(".partial").removesuffix(".deleted")
    return FileLock(folder.with_name(f"{stem}.lock"), timeout=timeout)


def remove(folder: Path) -> None:
    shutil.rmtree(_set_aside(folder))


def replace_store(folder: Path, new: Path) -> None:
    """Put the finished store `new` in the place of `folder`. The caller holds its `lock`.

    The old store may be damaged, or open in this process.
    """
    maps.release(new)
    if not folder.exists():
        new.rename(folder)
        return
    carry_parses(folder, new)
    old = _set_aside(folder)
    new.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


def carry_parses(old: Path, new: Path) -> None:
    """Copy the parser's output if the sentences are the same, and its lemmas if the words are."""
    if not _have_same_sentences(old, new):
        return
    derived = [] if _have_same_words(old, new) else ["form*", "lemma*"]
    passed_over = shutil.ignore_patterns(".*", "*.lock", "*.partial", "*.deleted", *derived)
    for edition in old.glob("annotation/*/"):
        copy = new / "annotation" / edition.name
        if not copy.exists():  # as one does that came with the corpus's files
            shutil.copytree(edition, copy, ignore=passed_over)


def are_alike(old: Path, new: Path) -> bool:
    """Whether two stores have the same text, sentences and words."""
    with suppress(Damaged, KeyError):
        before, after = (read_json(store / "store.json")["fingerprint"] for store in (old, new))
        return before == after and _have_same_sentences(old, new) and _have_same_words(old, new)
    return False


def _set_aside(folder: Path) -> Path:
    maps.release(folder)
    aside = folder.with_suffix(".deleted")
    if aside != folder:
        shutil.rmtree(aside, ignore_errors=True)
        try:
            folder.rename(aside)
        except PermissionError as error:
            raise WslabError(
                f"{folder} cannot be removed ({error.strerror}); check its rights, "
                "and shut down any notebook that has this corpus open."
            ) from None
    return aside


# Each asks two witnesses, since one may be the damaged file.
def _have_same_sentences(old: Path, new: Path) -> bool:
    if all(_same(old, new, path.relative_to(new)) for path in new.glob("shards/*/offsets.bin")):
        return True
    with suppress(Damaged, KeyError):
        before, after = (read_json(store / "store.json") for store in (old, new))
        return all(before[key] == after[key] for key in ("shard_starts", "fingerprint", "tokens"))
    return False


def _have_same_words(old: Path, new: Path) -> bool:
    layer = Path("layers", "word")
    streams = (_same(old, new, layer / name) for name in ("words.bin", "positions.bin"))
    return _same(old, new, layer / "vocabulary.parquet") and any(streams)


def _same(old: Path, new: Path, file: Path) -> bool:
    return (old / file).is_file() and filecmp.cmp(old / file, new / file, shallow=False)
