"""The tables of an annotation, each with its checksum beside it."""

import json
from pathlib import Path

import polars as pl

from wslab._base.paths import atomic_writes
from wslab.corpus import checksums
from wslab.corpus.disk import check_frame, write_frame


def write_table(table: pl.DataFrame, path: Path) -> None:
    """A sample's list of sentences, in the `.bin` of the same name, is recorded with it."""
    with atomic_writes(path.with_suffix(".json"), path) as (sidecar, draft):
        write_frame(table, draft)
        files = checksums.record(
            path.parent, filter(Path.exists, [draft, path.with_suffix(".bin")])
        )
        files[path.name] = files.pop(draft.name)
        sidecar.write_text(json.dumps({"files": files}), "utf-8")


def check_table(path: Path, read: bool) -> None:
    sidecar = path.with_suffix(".json")
    if sidecar.exists():
        listed = [path.with_suffix(".bin")] if path.parent.name == "sampled" else []
        checksums.compare(sidecar, [path, *listed])
    else:
        check_frame(path, read)


def parts_of(path: Path) -> list[Path]:
    """The table and the files that go with it, as far as they exist."""
    return list(filter(Path.exists, (path.with_suffix(s) for s in (".parquet", ".bin", ".json"))))
