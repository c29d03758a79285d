"""Encoding documents into a store, a shard at a time."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from filelock import FileLock

from wslab.corpus import stretches, tokeniser
from wslab.corpus.annotation import given
from wslab.corpus.document import Document
from wslab.corpus.layer import link
from wslab.corpus.store import FORMAT, Store, shard_folder
from wslab.errors import WslabError
from wslab.parallel import cores, in_order, progress

SHARD_CHARACTERS = 4_000_000
PART_CHARACTERS = 1_000_000


def open_or_build(folder: Path, name: str, read: Callable[[], Iterable[Document]]) -> Store:
    """The store in `folder`, which one process builds while any others wait."""
    if not folder.exists():
        with FileLock(folder.with_name(folder.name + ".lock")):
            if not folder.exists():
                partial = folder.with_name(folder.name + ".partial")
                shutil.rmtree(partial, ignore_errors=True)
                try:
                    encode(read(), partial, name)
                except BaseException:
                    shutil.rmtree(partial, ignore_errors=True)
                    raise
                partial.rename(folder)
    return Store(folder)


def encode(documents: Iterable[Document], folder: Path, name: str) -> None:
    """Write a whole store into `folder`."""
    digest = hashlib.sha256()
    annotated: set[bool] = set()

    def jobs() -> Iterator[tuple[list[Document], Path]]:
        for number, batch in enumerate(_batches(documents)):
            annotated.update(bool(document.sentences) for document in batch)
            if len(annotated) > 1:
                raise WslabError(
                    f"{name} mixes CoNLL-U with files that have no annotation; "
                    "choose one kind with a pattern such as *.conllu."
                )
            try:
                digest.update("".join(map(_for_fingerprint, batch)).encode())
            except UnicodeEncodeError as error:
                raise WslabError(
                    f"{name} holds half of a character ({error.object[error.start]!r}); "
                    "remove it from the text."
                ) from None
            yield batch, shard_folder(folder, number)

    shards = []
    with progress(doing=f"Encoding {name}", unit=" words", unit_scale=True) as bar:
        for shard in in_order(_encode_shard, jobs(), min(cores(), 8)):
            shards.append(shard)
            bar.update(shard["tokens"])
    tokens = sum(shard["tokens"] for shard in shards)
    if not tokens:
        raise WslabError(f"There are no words in {name}; give a corpus that has some text.")

    folders = [shard_folder(folder, number) for number in range(len(shards))]
    shard_starts = tokeniser.starts_of(np.array([shard["sentences"] for shard in shards]))
    link([shard / "word" for shard in folders], folder / "layers" / "word")
    for unit in ("documents", "paragraphs"):
        _link_starts(folders, shard_starts, folder, f"{unit}.bin")
    for shard_path in folders:
        shutil.rmtree(shard_path / "word")
    about = {
        "format": FORMAT,
        "name": name,
        "fingerprint": digest.hexdigest()[:16],
        "tokens": tokens,
        "shard_starts": shard_starts.tolist(),
        "annotated": True in annotated,
    }
    (folder / "store.json").write_text(json.dumps(about), "utf-8")
    if about["annotated"]:
        given.keep(Store(folder), folders)


def _for_fingerprint(document: Document) -> str:
    heading = "" if document.continues else f"\0{document.title}\0{document.genre}\0"
    tokens = (token for sentence in document.sentences for token in sentence.tokens)
    return heading + document.text + "".join("\t".join(map(str, token)) for token in tokens)


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        for part in [document] if document.sentences else _parts(document):
            batch.append(part)
            size += len(part.text) + 100  # so that a run of empty texts fills a shard too
            size += 9 * len(part.text) * bool(part.sentences)  # annotation takes far more memory
            if size >= SHARD_CHARACTERS:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def _parts(document: Document) -> Iterator[Document]:
    """A long document in parts, cut after a paragraph if possible, else a sentence or a word."""
    text, start = document.text, 0
    while len(text) - start > PART_CHARACTERS:
        limit = start + PART_CHARACTERS
        ends = (text.rfind(mark, start, limit) + len(mark) for mark in ("\n", ". ", "。", " "))
        end = next((end for end in ends if end > start + 1), limit)
        yield document._replace(text=text[start:end], continues=document.continues or start > 0)
        start = end
    yield document._replace(text=text[start:], continues=True) if start else document


def _encode_shard(batch: list[Document], folder: Path) -> dict[str, Any]:
    texts = pl.Series([document.text for document in batch], dtype=pl.String)
    if annotated := [sentence for document in batch for sentence in document.sentences]:
        sentences = pl.Series([sentence.text for sentence in annotated])
        firsts = tokeniser.starts_of(np.array([len(d.sentences) for d in batch]))[:-1]
        folder.mkdir(parents=True, exist_ok=True)
        given.write_shard(annotated, folder)
    else:
        sentences, firsts = tokeniser.split_sentences(texts)
    text = texts.str.join("").cast(pl.Binary).item()
    offsets = tokeniser.starts_of(sentences.str.len_bytes().to_numpy())
    words = stretches.cut(text, offsets).split(tokeniser.split_words)
    words.spelt(tokeniser.normalise).write(folder / "word")

    (folder / "text.bin").write_bytes(text)
    offsets.tofile(folder / "offsets.bin")
    opening = [document for document in batch if not document.continues]
    documents = firsts[[not document.continues for document in batch]]
    after_a_line = np.flatnonzero(sentences.str.contains("\n", literal=True).to_numpy()) + 1
    documents.astype("<i8").tofile(folder / "documents.bin")
    np.union1d(documents, after_a_line).astype("<i8").tofile(folder / "paragraphs.bin")
    with (folder / "documents.parquet").open("wb") as file:
        pl.DataFrame(
            {"title": [d.title for d in opening], "genre": [d.genre for d in opening]},
            schema={"title": pl.String, "genre": pl.String},
        ).write_parquet(file)
    return {"tokens": len(words.ids), "sentences": len(sentences)}


def _link_starts(shards: list[Path], firsts: np.ndarray, folder: Path, name: str) -> None:
    """Join the shards' sentence numbers into one rising list, closed by the number of sentences."""
    last = -1
    with (folder / name).open("wb") as file:
        for shard, first in zip(shards, firsts, strict=False):
            starts = np.fromfile(shard / name, "<i8") + first
            starts = starts[(starts > last) & (starts < firsts[-1])]
            file.write(starts.data)
            last = starts[-1] if len(starts) else last
            (shard / name).unlink()
        file.write(firsts[-1:].data)
