"""Parsed sentences on disk: all of a corpus in chunks, or single ones as they are asked for."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import polars as pl
from filelock import FileLock

from wslab._base.arrays import Numbers
from wslab._base.cache import tell_unwritable
from wslab._base.errors import WslabError
from wslab._base.parallel import Executor, cores, in_order, progress
from wslab.corpus.annotation import parser
from wslab.corpus.document import TOKENS
from wslab.corpus.store import disk
from wslab.corpus.store.encoder import GIVEN_TOKENS
from wslab.corpus.store.language import ENGLISH
from wslab.corpus.store.layer import Layer
from wslab.corpus.store.store import Store, shard_folder
from wslab.corpus.store.tokenising import dotless

FORMAT = 1
GIVEN = "CoNLL-U"  # the edition of what a corpus's own files bring, in whichever format
CHUNK = 2_000  # sentences in a file of the full annotation
JOB = 500  # sentences in a file of a sample
WORTH_PROCESSES = 4  # jobs; a worker takes some seconds to load its model
TABLES = "[!.]*.parquet"  # a name with a dot in front is still being written

_temporary: dict[tuple[Path, str], disk.Scratch] = {}  # for the stores that are read-only


class Parses:
    """One model's parses of one store. If that is read-only, new ones go to a temporary folder."""

    def __init__(self, store: Store, model: str | None) -> None:
        self.store, self.model = store, model or parser.DEFAULT_MODEL
        self.is_given = bool(store.about.get("annotated")) and model is None
        self.edition = GIVEN if self.is_given else parser.edition(self.model)
        self.folder = store.folder / "annotation" / f"{FORMAT}-{self.edition}"
        self._key = self.folder, store.fingerprint
        self._sampled: dict[Path, Numbers] = {}

    @property
    def is_full(self) -> bool:
        return self.is_given or any(map(self.find, ("full/done", "full/done-with-gaps")))

    def of(self, sentences: Numbers) -> pl.DataFrame:
        """The tokens of these sentences, in the corpus's order. New ones are parsed and kept."""
        wanted = np.unique(sentences).astype(np.int64)
        if self.is_full:
            numbers, firsts = np.unique(wanted // CHUNK, return_index=True)
            paths = map(self._chunk, numbers)
            by_file = dict(zip(paths, np.split(wanted, firsts[1:]), strict=False))
        else:
            by_file, new = self._in_samples(wanted)
            if len(new):
                self._parse_sample(new)
                by_file, _ = self._in_samples(wanted)
        parts = [
            self.read(path).filter(pl.col("sentence").is_in(pl.Series(sentences).implode()))
            for path, sentences in by_file.items()
        ]
        table = pl.concat([pl.DataFrame(schema=TOKENS), *parts])
        return table.sort("sentence", maintain_order=True)

    def each_chunk(self) -> Iterator[tuple[range, pl.DataFrame]]:
        """The full annotation: each chunk's sentence numbers and tokens."""
        for number, sentences in enumerate(_chunks(self.store).values()):
            yield sentences, self.read(self._chunk(number))

    def complete(
        self, workers: int | None = None, executor: Executor = None, lasting: bool = False
    ) -> None:
        """Parse the chunks that are missing. To be `lasting`, they need a writable store."""
        chunks = _chunks(self.store)
        if self.is_given or all(map(self.find, ["full/done", *chunks])):
            return
        folder = self._writable(lasting)
        with disk.writing(folder), FileLock(folder / "full.lock"):
            (folder / "full").mkdir(exist_ok=True)
            jobs = [
                (self.store.folder, self.model, numbers, folder / name)
                for name, numbers in chunks.items()
                if not self.find(name)
            ]
            in_processes(_parse_into, jobs, "Annotating", workers, executor)
            (folder / "full" / "done").touch()

    def read(self, path: Path) -> pl.DataFrame:
        """A stored table with forms, lemmas and tags."""
        return self.corrected(disk.read_frame(path))

    def corrected(self, tokens: pl.DataFrame) -> pl.DataFrame:
        language = self.store.tokenising.language
        tokens = tokens.with_columns(dotless(tokens["form"], language))
        return parser.corrected(tokens) if language == ENGLISH and not self.is_given else tokens

    def find(self, name: str) -> Path | None:
        """A file or folder of the annotation, if it has been made."""
        return next(filter(Path.exists, (folder / name for folder in self._folders())), None)

    def made(self, name: str, make: Callable[[Path], None]) -> Path:
        """As `find`, but if need be one process makes it, while any others wait."""
        if path := self.find(name):
            return path
        folder = self._writable()
        path = folder / name
        with disk.writing(folder), FileLock(folder / f"{path.stem}.lock"):
            if not path.exists():
                path.parent.mkdir(exist_ok=True)
                make(path)
        return path

    def _folders(self) -> list[Path]:
        scratch = _temporary.get(self._key)
        return [self.folder, scratch.folder] if scratch else [self.folder]

    def _writable(self, lasting: bool = False) -> Path:
        record = self.store.folder / "store.json"
        disk.require(record.exists(), record, "is missing")  # or we would make its folder anew
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            (probe := self.folder / f".{uuid4().hex}").touch()
            probe.unlink()
            return self.folder
        except OSError as error:
            cause = error.strerror or error
        if lasting:
            raise WslabError(
                f"{self.store.folder} cannot be written ({cause}), so the parses would be lost; "
                "annotate a copy that you can write to."
            )
        tell_unwritable(self.store.folder, cause)
        return (
            _temporary.get(self._key) or _temporary.setdefault(self._key, disk.Scratch())
        ).folder

    def _chunk(self, number: int) -> Path:
        """A chunk's file. If it was lost, it is parsed again."""
        name = f"full/{number:06}.parquet"
        if not self.find(name):
            self.complete()
        return self.find(name) or self.folder / name

    def _in_samples(self, wanted: Numbers) -> tuple[dict[Path, Numbers], Numbers]:
        """Which file holds which of the sentences, and those that none holds."""
        by_file, unparsed = {}, np.ones(len(wanted), bool)
        tables = (path for folder in self._folders() for path in folder.glob(f"sampled/{TABLES}"))
        for path in sorted(tables) if len(wanted) else []:
            if path not in self._sampled:
                self._sampled[path] = disk.open_array(path.with_suffix(".bin"), "<i8").copy()
            in_file = self._sampled[path]
            places = np.minimum(np.searchsorted(wanted, in_file), len(wanted) - 1)
            places = places[(wanted[places] == in_file) & unparsed[places]]
            if len(places):
                by_file[path], unparsed[places] = wanted[places], False
        return by_file, wanted[unparsed]

    def _parse_sample(self, sentences: Numbers) -> None:
        folder, jobs = self._writable() / "sampled", []
        with disk.writing(folder):
            folder.mkdir(exist_ok=True)
            for batch in np.array_split(sentences, -(-len(sentences) // JOB)):
                path = folder / f"{uuid4().hex}.parquet"
                disk.write_array(batch, path.with_suffix(".bin"), "<i8")
                jobs.append((self.store.folder, self.model, batch.tolist(), path))
        in_processes(_parse_into, jobs, "Parsing")


def in_processes(
    function: Callable[..., Any],
    jobs: Sequence[tuple[Any, ...]],
    doing: str,
    workers: int | None = None,
    executor: Executor = None,
) -> list[Any]:
    """`function(*job)` for each job. spaCy holds the interpreter's lock, so threads do not help."""
    from joblib import Parallel, delayed

    if executor is None:
        workers = workers or (min(cores(), 4) if len(jobs) >= WORTH_PROCESSES else 1)
        results = Parallel(workers, return_as="generator")(delayed(function)(*job) for job in jobs)
    else:
        results = in_order(function, jobs, executor=executor)
    return list(progress(results, doing=doing, total=len(jobs)))


def _parse_into(store: Path, model: str, numbers: Sequence[int], path: Path) -> None:
    disk.write_table(parser.parse(model, numbers, Store(store).sentences(numbers)), path)


def _chunks(store: Store) -> dict[str, range]:
    """The sentence numbers in each file of a full annotation."""
    numbers = range(store.sentence_count)
    return {f"full/{n // CHUNK:06}.parquet": numbers[n : n + CHUNK] for n in numbers[::CHUNK]}


def keep_given(store: Store) -> None:
    """Move the tokens that came with the corpus's files into chunks, as if they were parsed."""
    folder = store.folder / "annotation" / f"{FORMAT}-{GIVEN}"
    (folder / "full").mkdir(parents=True)
    tokens, shard = pl.DataFrame(schema=TOKENS), 0
    for name, numbers in _chunks(store).items():
        while (first := int(store.shard_starts[shard])) < numbers.stop:
            path = shard_folder(store.folder, shard) / GIVEN_TOKENS
            more = disk.read_frame(path).with_columns(pl.col("sentence") + first)
            tokens, shard = pl.concat([tokens, more]), shard + 1
            path.unlink()
        disk.write_table(tokens.filter(pl.col("sentence") < numbers.stop), folder / name)
        tokens = tokens.filter(pl.col("sentence") >= numbers.stop)
    (folder / "full" / "done").touch()


def copy_parses(old: Path, new: Path) -> None:
    """Give a store the sound parses of another that has the same sentences."""
    for folder in [*old.glob("annotation/*/full"), *old.glob("annotation/*/sampled")]:
        if folder.parent.name == f"{FORMAT}-{GIVEN}":
            continue
        copy = new / folder.relative_to(old)
        copy.mkdir(parents=True, exist_ok=True)
        for table in folder.glob(TABLES):
            if table.stem != "forms" and not (copy / table.name).exists():
                with suppress(disk.Damaged):
                    _check_tables([table])
                    for part in _parts(table):
                        shutil.copyfile(part, copy / part.name)
        if any(folder.glob("done*")):
            (copy / "done").touch()


def check_annotation(store: Store, verify: bool = False) -> None:
    """Raise `Damaged` for the first damaged table or layer, of any model."""
    chunks = _chunks(store)
    for name in chunks if store.about.get("annotated") else ():  # no parser can make these again
        path = store.folder / "annotation" / f"{FORMAT}-{GIVEN}" / name
        disk.require(path.exists(), path, "is missing")
    # A folder at a time, so that a new sample does not have every chunk read again.
    for folder in sorted(store.folder.glob(f"annotation/{FORMAT}-*/*/")):
        tables = sorted(folder.glob(TABLES))
        files = [part for table in tables for part in _parts(table)]
        disk.check_once(files, partial(_check_tables, tables), verify)
        for layer in folder.glob("*/"):
            if not layer.suffix:  # unlike one that is being made
                Layer(layer, store.sentence_count, verify=verify)
        is_whole = chunks.keys() <= {f"{folder.name}/{table.name}" for table in tables}
        if is_whole and not (folder / "done").exists():  # or the quick path would take over
            with disk.writing(folder):
                (folder / "done").touch()


def _check_tables(tables: list[Path]) -> None:
    """Against their manifests or, where there is none, by reading them."""
    for table in tables:
        lists = [table.with_suffix(".bin")] if table.parent.name == "sampled" else []
        if table.with_suffix(".json").exists():
            disk.compare(table.with_suffix(".json"), [table, *lists])
            continue
        tokens = disk.read_frame(table)
        for path in lists:
            is_listed = np.isin(tokens["sentence"], disk.open_array(path, "<i8"))
            disk.require(is_listed.all(), path, "lacks sentences")


def _parts(table: Path) -> list[Path]:
    """The table, its manifest and a sample's list of sentences, as far as they exist."""
    return list(filter(Path.exists, map(table.with_suffix, (".parquet", ".bin", ".json"))))
