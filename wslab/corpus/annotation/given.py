"""Annotation that came with a corpus's files, laid out as if a parser had made it."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from wslab.corpus.annotation import parser, parses
from wslab.corpus.disk import read_frame, write_frame
from wslab.corpus.document import Sentence
from wslab.corpus.store import Store
from wslab.corpus.tokeniser import normalise

IN_A_SHARD = "tokens.parquet"
PLACE = pl.int_range(pl.len()).over("sentence")


def write_shard(sentences: Sequence[Sentence], shard: Path) -> bool:
    """Also says whether any token has a head."""
    rows = [(n, *token) for n, sentence in enumerate(sentences) for token in sentence.tokens]
    table = pl.DataFrame(rows, parser.TOKENS, orient="row")
    write_frame(table.with_columns(normalise(table["lemma"])), shard / IN_A_SHARD)
    return bool((table["head"] != table.select(PLACE).to_series()).any())


def keep(store: Store, shards: Sequence[Path]) -> None:
    """Move the shards' tokens into the chunks of a full annotation."""
    folder = parses.Parses(store, None).folder / "full"
    folder.mkdir(parents=True)
    held, chunk = pl.DataFrame(schema=parser.TOKENS), 0
    for shard, first, end in zip(shards, store.shard_starts, store.shard_starts[1:], strict=False):
        more = read_frame(shard / IN_A_SHARD).with_columns(pl.col("sentence") + int(first))
        (shard / IN_A_SHARD).unlink()
        held = pl.concat([held, more])
        while chunk * parses.CHUNK < end:
            limit = min((chunk + 1) * parses.CHUNK, store.sentence_count)
            if limit > end:
                break
            write_frame(held.filter(pl.col("sentence") < limit), folder / f"{chunk:06}.parquet")
            held, chunk = held.filter(pl.col("sentence") >= limit), chunk + 1
    (folder / "done").touch()
