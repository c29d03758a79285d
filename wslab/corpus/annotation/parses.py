"""Parsed sentences on disk: all of a corpus in chunks, or single ones as they are asked for."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import polars as pl
from filelock import FileLock

from wslab._base.arrays import Numbers
from wslab._base.parallel import Executor, cores, in_order, progress
from wslab._base.paths import atomic_write
from wslab.corpus.annotation import parser
from wslab.corpus.disk import read_frame, write_array, write_frame
from wslab.corpus.document import Sentence
from wslab.corpus.store import Store
from wslab.corpus.tokeniser import normalise

FORMAT = 1
GIVEN = "CoNLL-U"  # the edition of what a corpus's own files bring, in whichever format
CHUNK = 2_000  # sentences in a file of the full annotation
JOB = 500  # sentences in a file of a sample
WORTH_PROCESSES = 4  # jobs; a worker takes some seconds to load its model
IN_A_SHARD = "tokens.parquet"  # given annotation, until the shards are linked


def in_processes(
    function: Callable[..., Any], jobs: Sequence[tuple[Any, ...]], doing: str, workers: int | None
) -> list[Any]:
    """`function(*job)` for each job. spaCy holds the interpreter's lock, so threads do not help."""
    from joblib import Parallel, delayed

    workers = workers or (min(cores(), 4) if len(jobs) >= WORTH_PROCESSES else 1)
    results = Parallel(workers, return_as="generator")(delayed(function)(*job) for job in jobs)
    return list(progress(results, doing=doing, total=len(jobs)))


class Parses:
    """One model's parses of one store."""

    def __init__(self, store: Store, model: str | None) -> None:
        self.store, self.model = store, model or parser.DEFAULT_MODEL
        self.is_given = bool(store.about.get("annotated")) and model is None
        self.edition = GIVEN if self.is_given else parser.edition(self.model)
        self.folder = store.folder / "annotation" / f"{FORMAT}-{self.edition}"
        self._sampled: dict[Path, Numbers] = {}

    @property
    def is_full(self) -> bool:
        return (self.folder / "full" / "done").exists()

    def complete(self, workers: int | None = None, executor: Executor = None) -> None:
        """Parse every sentence. Finished chunks are kept, so an interrupted run goes on."""
        with self.lock("full"):
            if self.is_full:
                return
            (self.folder / "full").mkdir(exist_ok=True)
            jobs = [
                (self.store.folder, self.model, numbers, path)
                for numbers, path in self._chunks()
                if not path.exists()
            ]
            if executor is None:
                in_processes(_parse_into, jobs, "Annotating", workers)
            else:
                results = in_order(_parse_into, jobs, executor=executor)
                list(progress(results, doing="Annotating", total=len(jobs)))
            (self.folder / "full" / "done").touch()

    def of(self, sentences: Numbers) -> pl.DataFrame:
        """The tokens of these sentences, in the corpus's order. New ones are parsed and kept."""
        wanted = np.unique(sentences).astype(np.int64)
        if self.is_full:
            chunks, firsts = np.unique(wanted // CHUNK, return_index=True)
            by_file = dict(
                zip(map(self._chunk, chunks), np.split(wanted, firsts[1:]), strict=False)
            )
        else:
            by_file, new = self._find(wanted)
            if len(new):
                self._parse(new)
                by_file, _ = self._find(wanted)
        parts = [
            read_frame(path).filter(pl.col("sentence").is_in(pl.Series(sentences).implode()))
            for path, sentences in by_file.items()
        ]
        table = pl.concat([pl.DataFrame(schema=parser.TOKENS), *parts])
        return table.sort("sentence", maintain_order=True)

    def each_chunk(self) -> Iterator[tuple[range, pl.DataFrame]]:
        """The full annotation: each chunk's sentence numbers and tokens."""
        return ((numbers, read_frame(path)) for numbers, path in self._chunks())

    def keep_given(self, shards: Sequence[Path]) -> None:
        """Move the tokens that came with the corpus's files into chunks, as if they were parsed."""
        (self.folder / "full").mkdir(parents=True)
        tokens, chunks = pl.DataFrame(schema=parser.TOKENS), deque(self._chunks())
        for shard, (first, end) in zip(shards, pairwise(self.store.shard_starts), strict=True):
            given = read_frame(shard / IN_A_SHARD).with_columns(pl.col("sentence") + int(first))
            (shard / IN_A_SHARD).unlink()
            tokens = pl.concat([tokens, given])
            while chunks and chunks[0][0].stop <= end:
                numbers, path = chunks.popleft()
                write_frame(tokens.filter(pl.col("sentence") < numbers.stop), path)
                tokens = tokens.filter(pl.col("sentence") >= numbers.stop)
        (self.folder / "full" / "done").touch()

    def lock(self, name: str) -> FileLock:
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / f"{name}.lock")

    def _chunk(self, number: int) -> Path:
        return self.folder / "full" / f"{number:06}.parquet"

    def _chunks(self) -> Iterator[tuple[range, Path]]:
        """Each chunk's sentence numbers and file."""
        sentences = range(self.store.sentence_count)
        return ((sentences[n : n + CHUNK], self._chunk(n // CHUNK)) for n in sentences[::CHUNK])

    def _find(self, wanted: Numbers) -> tuple[dict[Path, Numbers], Numbers]:
        """Which file holds which of the sentences, and those that none holds."""
        by_file, unparsed = {}, np.ones(len(wanted), bool)
        for path in sorted((self.folder / "sampled").glob("[!.]*.parquet")) if len(wanted) else []:
            if path not in self._sampled:
                self._sampled[path] = np.fromfile(path.with_suffix(".bin"), "<i8")
            in_file = self._sampled[path]
            places = np.minimum(np.searchsorted(wanted, in_file), len(wanted) - 1)
            places = places[(wanted[places] == in_file) & unparsed[places]]
            if len(places):
                by_file[path], unparsed[places] = wanted[places], False
        return by_file, wanted[unparsed]

    def _parse(self, sentences: Numbers) -> None:
        folder = self.folder / "sampled"
        folder.mkdir(parents=True, exist_ok=True)
        jobs = []
        for batch in np.array_split(sentences, -(-len(sentences) // JOB)):
            path = folder / f"{uuid4().hex}.parquet"
            write_array(batch, path.with_suffix(".bin"), "<i8")
            jobs.append((self.store.folder, self.model, batch.tolist(), path))
        in_processes(_parse_into, jobs, "Parsing", None)


def _parse_into(store: Path, model: str, numbers: Sequence[int], path: Path) -> None:
    tokens = parser.parse(model, numbers, Store(store).sentences(numbers))
    with atomic_write(path) as draft:
        write_frame(tokens, draft)


def write_given(sentences: Sequence[Sentence], shard: Path) -> bool:
    """Keep a shard's own annotation for `keep_given`, and say whether any token has a head."""
    rows = [(n, *token) for n, sentence in enumerate(sentences) for token in sentence.tokens]
    table = pl.DataFrame(rows, parser.TOKENS, orient="row")
    write_frame(table.with_columns(normalise(table["lemma"])), shard / IN_A_SHARD)
    places = table.select(pl.int_range(pl.len()).over("sentence")).to_series()
    return bool((table["head"] != places).any())
