"""Annotation that came with a corpus's files, laid out as if a parser had made it."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from wslab.corpus.annotation import parser, parses
from wslab.corpus.document import Sentence
from wslab.corpus.store import Store
from wslab.corpus.tokeniser import normalise

IN_A_SHARD = "tokens.parquet"


def write_shard(sentences: Sequence[Sentence], shard: Path) -> None:
    rows = [(n, *token) for n, sentence in enumerate(sentences) for token in sentence.tokens]
    table = pl.DataFrame(rows, parser.TOKENS, orient="row")
    _write(table.with_columns(normalise(table["lemma"])), shard / IN_A_SHARD)


def keep(store: Store, shards: Sequence[Path]) -> None:
    """Move the shards' tokens into the chunks of a full annotation."""
    folder = parses.Parses(store, parser.DEFAULT_MODEL).folder / "full"
    folder.mkdir(parents=True)
    held, chunk = pl.DataFrame(schema=parser.TOKENS), 0
    for shard, first, end in zip(shards, store.shard_starts, store.shard_starts[1:], strict=False):
        with (shard / IN_A_SHARD).open("rb") as file:
            more = pl.read_parquet(file).with_columns(pl.col("sentence") + int(first))
        (shard / IN_A_SHARD).unlink()
        held = pl.concat([held, more])
        while chunk * parses.CHUNK < end:
            limit = min((chunk + 1) * parses.CHUNK, store.sentence_count)
            if limit > end:
                break
            _write(held.filter(pl.col("sentence") < limit), folder / f"{chunk:06}.parquet")
            held, chunk = held.filter(pl.col("sentence") >= limit), chunk + 1
    (folder / "done").touch()


def _write(table: pl.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        table.write_parquet(file)
