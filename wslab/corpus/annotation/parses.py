"""Parsed sentences on disk: all of a corpus in chunks, or single ones as they are asked for."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import gettempdir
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
from wslab.corpus.document import Sentence
from wslab.corpus.store.checksums import write_table
from wslab.corpus.store.disk import (
    open_array,
    read_frame,
    require,
    write_array,
    write_frame,
    writing,
)
from wslab.corpus.store.language import ENGLISH
from wslab.corpus.store.maps import Scratch
from wslab.corpus.store.store import Store
from wslab.corpus.store.tokenising import dotless, normalise

FORMAT = 1
GIVEN = "CoNLL-U"  # the edition of what a corpus's own files bring, in whichever format
CHUNK = 2_000  # sentences in a file of the full annotation
JOB = 500  # sentences in a file of a sample
WORTH_PROCESSES = 4  # jobs; a worker takes some seconds to load its model
IN_A_SHARD = "tokens.parquet"  # given annotation, until the shards are linked
WITH_GAPS = "done-with-gaps"  # takes the place of "done" when a damaged chunk is discarded

_stand_ins: dict[tuple[Path, str], Scratch] = {}  # for the annotations that we may not add to


def in_processes(
    function: Callable[..., Any], jobs: Sequence[tuple[Any, ...]], doing: str, workers: int | None
) -> list[Any]:
    """`function(*job)` for each job. spaCy holds the interpreter's lock, so threads do not help."""
    from joblib import Parallel, delayed

    workers = workers or (min(cores(), 4) if len(jobs) >= WORTH_PROCESSES else 1)
    results = Parallel(workers, return_as="generator")(delayed(function)(*job) for job in jobs)
    return list(progress(results, doing=doing, total=len(jobs)))


def chunks(folder: Path, sentence_count: int) -> Iterator[tuple[range, Path]]:
    """The sentence numbers and the file of each chunk of a full annotation."""
    sentences = range(sentence_count)
    return ((sentences[n : n + CHUNK], folder / _chunk(n // CHUNK)) for n in sentences[::CHUNK])


def _chunk(number: int) -> str:
    return f"full/{number:06}.parquet"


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
        return self.is_given or any(self.find(f"full/{mark}") for mark in ("done", WITH_GAPS))

    def find(self, name: str | Path) -> Path | None:
        """A file or folder of the annotation, if it has been made."""
        return next(filter(Path.exists, (folder / name for folder in self._folders())), None)

    def read(self, path: Path) -> pl.DataFrame:
        """A stored table with forms, lemmas and tags."""
        return self.corrected(read_frame(path))

    def corrected(self, tokens: pl.DataFrame) -> pl.DataFrame:
        language = self.store.tokenising.language
        tokens = tokens.with_columns(dotless(tokens["form"], language))
        return parser.corrected(tokens) if language == ENGLISH and not self.is_given else tokens

    @contextmanager
    def adding(self, what: str) -> Iterator[Path]:
        """The folder to write in, where one process at a time makes `what`."""
        folder = self._writable()
        with writing(folder), FileLock(folder / f"{what}.lock"):
            yield folder

    def complete(
        self, workers: int | None = None, executor: Executor = None, lasting: bool = False
    ) -> None:
        """Parse every sentence. Finished chunks are kept, so an interrupted run goes on.

        If they are to be `lasting`, a read-only store is refused.
        """
        if self.is_given or self.find("full/done"):
            return
        if lasting and (cause := self._why_unwritable()):
            raise WslabError(
                f"{self.store.folder} cannot be written ({cause}), so the parses would be lost; "
                "annotate a copy that you can write to."
            )
        with self.adding("full") as folder:
            (folder / "full").mkdir(exist_ok=True)
            jobs = [
                (self.store.folder, self.model, numbers, path)
                for numbers, path in chunks(folder, self.store.sentence_count)
                if not self.find(path.relative_to(folder))
            ]
            if executor is None:
                in_processes(_parse_into, jobs, "Annotating", workers)
            else:
                results = in_order(_parse_into, jobs, executor=executor)
                list(progress(results, doing="Annotating", total=len(jobs)))
            (folder / "full" / "done").touch()
            (folder / "full" / WITH_GAPS).unlink(missing_ok=True)

    def of(self, sentences: Numbers) -> pl.DataFrame:
        """The tokens of these sentences, in the corpus's order. New ones are parsed and kept."""
        wanted = np.unique(sentences).astype(np.int64)
        if self.is_full:
            numbers, firsts = np.unique(wanted // CHUNK, return_index=True)
            by_file = dict(
                zip(map(self._chunk, numbers), np.split(wanted, firsts[1:]), strict=False)
            )
        else:
            by_file, new = self._find(wanted)
            if len(new):
                self._parse(new)
                by_file, _ = self._find(wanted)
        parts = [
            self.read(path).filter(pl.col("sentence").is_in(pl.Series(sentences).implode()))
            for path, sentences in by_file.items()
        ]
        table = pl.concat([pl.DataFrame(schema=parser.TOKENS), *parts])
        return table.sort("sentence", maintain_order=True)

    def each_chunk(self) -> Iterator[tuple[range, pl.DataFrame]]:
        """The full annotation: each chunk's sentence numbers and tokens."""
        for number, (sentences, _) in enumerate(chunks(self.folder, self.store.sentence_count)):
            yield sentences, self.read(self._chunk(number))

    def keep_given(self, shards: Sequence[Path]) -> None:
        """Move the tokens that came with the corpus's files into chunks, as if they were parsed."""
        (self.folder / "full").mkdir(parents=True)
        tokens = pl.DataFrame(schema=parser.TOKENS)
        to_write = deque(chunks(self.folder, self.store.sentence_count))
        for shard, (first, end) in zip(shards, pairwise(self.store.shard_starts), strict=True):
            given = read_frame(shard / IN_A_SHARD).with_columns(pl.col("sentence") + int(first))
            (shard / IN_A_SHARD).unlink()
            tokens = pl.concat([tokens, given])
            while to_write and to_write[0][0].stop <= end:
                numbers, path = to_write.popleft()
                write_table(tokens.filter(pl.col("sentence") < numbers.stop), path)
                tokens = tokens.filter(pl.col("sentence") >= numbers.stop)
        (self.folder / "full" / "done").touch()

    def _folders(self) -> list[Path]:
        stand_in = _stand_ins.get(self._key)
        return [self.folder, stand_in.folder] if stand_in else [self.folder]

    def _writable(self) -> Path:
        if cause := self._why_unwritable():
            tell_unwritable(self.store.folder, cause)
            with writing(Path(gettempdir())):
                stand_in = _stand_ins.get(self._key) or _stand_ins.setdefault(self._key, Scratch())
            return stand_in.folder
        return self.folder

    def _why_unwritable(self) -> str | None:
        record = self.store.folder / "store.json"
        require(record.exists(), record, "is missing")  # or we would make its folder anew
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            (probe := self.folder / f".{uuid4().hex}").touch()
            probe.unlink()
        except OSError as error:
            return error.strerror or str(error)
        return None

    def _chunk(self, number: int) -> Path:
        """A chunk's file. If it was discarded as damaged, it is parsed again."""
        if not self.find(_chunk(number)):
            self.complete()
        return self.find(_chunk(number)) or self.folder / _chunk(number)

    def _find(self, wanted: Numbers) -> tuple[dict[Path, Numbers], Numbers]:
        """Which file holds which of the sentences, and those that none holds."""
        by_file, unparsed = {}, np.ones(len(wanted), bool)
        tables = (
            path for folder in self._folders() for path in folder.glob("sampled/[!.]*.parquet")
        )
        for path in sorted(tables) if len(wanted) else []:
            if path not in self._sampled:
                self._sampled[path] = open_array(path.with_suffix(".bin"), "<i8").copy()
            in_file = self._sampled[path]
            places = np.minimum(np.searchsorted(wanted, in_file), len(wanted) - 1)
            places = places[(wanted[places] == in_file) & unparsed[places]]
            if len(places):
                by_file[path], unparsed[places] = wanted[places], False
        return by_file, wanted[unparsed]

    def _parse(self, sentences: Numbers) -> None:
        folder, jobs = self._writable() / "sampled", []
        with writing(folder):
            folder.mkdir(exist_ok=True)
            for batch in np.array_split(sentences, -(-len(sentences) // JOB)):
                path = folder / f"{uuid4().hex}.parquet"
                write_array(batch, path.with_suffix(".bin"), "<i8")
                jobs.append((self.store.folder, self.model, batch.tolist(), path))
        in_processes(_parse_into, jobs, "Parsing", None)


def _parse_into(store: Path, model: str, numbers: Sequence[int], path: Path) -> None:
    write_table(parser.parse(model, numbers, Store(store).sentences(numbers)), path)


def write_given(sentences: Sequence[Sentence], shard: Path, language: str) -> bool:
    """Keep a shard's own annotation for `keep_given`, and say whether any token has a head."""
    rows = [(n, *token) for n, sentence in enumerate(sentences) for token in sentence.tokens]
    table = pl.DataFrame(rows, parser.TOKENS, orient="row")
    write_frame(
        table.with_columns(normalise(table["lemma"], language=language)), shard / IN_A_SHARD
    )
    places = table.select(pl.int_range(pl.len()).over("sentence")).to_series()
    return bool((table["head"] != places).any())
