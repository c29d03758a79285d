"""Encoding documents into a store, a shard at a time."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from wslab._base import memory
from wslab._base.arrays import starts_of
from wslab._base.errors import WslabError
from wslab._base.parallel import Executor, cores, in_order, progress
from wslab._base.spelling import check_characters
from wslab.corpus.document import TOKENS, Document, Sentence
from wslab.corpus.store import disk
from wslab.corpus.store.disk import write_array, write_frame
from wslab.corpus.store.index import link
from wslab.corpus.store.language import ENGLISH, count_unsegmented
from wslab.corpus.store.store import FORMAT, shard_folder, text_files
from wslab.corpus.store.tokenising import RULES, Tokenising, normalise, split_sentences

SHARD_CHARACTERS = 4_000_000
PART_CHARACTERS = 1_000_000
BYTES_PER_THREAD = 400_000_000  # of the budget; a shard in the making takes under half of this
GIVEN_TOKENS = "tokens.parquet"  # a shard's own annotation, until it is cut into chunks
DONE = "shard.json"  # written last into a shard, so that an interrupted build can keep it


def encode(
    documents: Iterable[Document],
    folder: Path,
    name: str,
    tokenising: Tokenising,
    executor: Executor = None,
    source: str = "",
) -> None:
    """Write a whole store into `folder`, keeping any shards that are finished there."""
    digest = hashlib.sha256()
    annotated: set[bool] = set()

    def jobs() -> Iterator[tuple[list[Document], Path, Tokenising, str]]:
        for number, batch in enumerate(_batches(documents)):
            annotated.update(bool(document.sentences) for document in batch)
            if len(annotated) > 1:
                raise WslabError(
                    f"{name} mixes annotated files with files that have no annotation; "
                    "choose one kind with a pattern such as *.conllu."
                )
            content = "".join(map(_for_fingerprint, batch))
            check_characters(content)
            digest.update(content.encode())
            yield batch, shard_folder(folder, number), tokenising, digest.hexdigest()

    shards = []
    threads = max(1, min(cores(), 8, memory.budget() // BYTES_PER_THREAD))
    if callable(tokenising.tokeniser):
        threads = 1  # it may not be safe in threads, and would hold the interpreter's lock anyway
    with progress(doing=f"Encoding {name}", unit=" words", unit_scale=True) as bar:
        for shard in in_order(_shard, jobs(), threads, executor):
            shards.append(shard)
            bar.update(shard["tokens"])
    tokens = sum(shard["tokens"] for shard in shards)
    if not tokens:
        raise WslabError(f"There are no words in {name}; give a corpus that has some text.")
    if sum(2 * shard["unsegmented"] - shard["sentences"] for shard in shards) > 0:
        raise WslabError(
            f"The corpus {name} needs word segmentation, since its script has no spaces; give "
            "ws.load_corpus a tokeniser, such as jieba.lcut for Chinese, or tokeniser='whitespace' "
            "if it is cut already."
        )

    paths = [shard_folder(folder, number) for number in range(len(shards))]
    shard_starts = starts_of(np.array([shard["sentences"] for shard in shards]))
    layer = folder / "layers" / "word"
    link([shard / "word" for shard in paths], layer)
    for shard_path in paths:  # what follows uses the shards up
        (shard_path / DONE).unlink()
        shutil.rmtree(shard_path / "word")
    for unit in ("documents", "paragraphs"):
        _link_starts(paths, shard_starts, folder, f"{unit}.bin")
    digest.update(f"rules {RULES}".encode())
    if tokenising != Tokenising() or True in annotated:  # the text alone does not give the words
        digest.update(b"cased" * tokenising.keep_case)
        digest.update(tokenising.language.encode() * (tokenising.language != ENGLISH))
        for part in ("words.bin", "alphabetical.bin"):
            with (layer / part).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    about = {
        "format": FORMAT,
        "name": name,
        "fingerprint": digest.hexdigest()[:16],
        "tokens": tokens,
        "shard_starts": shard_starts.tolist(),
        "annotated": True in annotated,
        "parsed": any(shard["parsed"] for shard in shards),
        "keep_case": tokenising.keep_case,
        "own_tokens": tokenising.tokeniser is not None,
        "language": tokenising.language,
        "phrases": tokenising.phrases,
        "rules": RULES,
        "source": source and hashlib.sha256(ascii(source).encode()).hexdigest()[:16],
        "files": disk.checksums(folder, text_files(folder, len(shards))),
    }
    (folder / "store.json").write_text(json.dumps(about), "utf-8")


def _shard(
    batch: list[Document], folder: Path, tokenising: Tokenising, digest: str
) -> dict[str, Any]:
    """Encode a shard, unless an earlier run has, from the same text."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (about := json.loads((folder / DONE).read_bytes()))["digest"] == digest:
            disk.compare(folder / DONE, (folder / name for name in about["files"]))
            return dict(about)
    shutil.rmtree(folder, ignore_errors=True)
    about = _encode_shard(batch, folder, tokenising) | {"digest": digest}
    about["files"] = disk.checksums(folder, filter(Path.is_file, folder.rglob("*")))
    (folder / DONE).write_text(json.dumps(about), "utf-8")
    return about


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


def _encode_shard(batch: list[Document], folder: Path, tokenising: Tokenising) -> dict[str, Any]:
    parsed = False
    texts = pl.Series([document.text for document in batch], dtype=pl.String)
    if annotated := [sentence for document in batch for sentence in document.sentences]:
        sentences = pl.Series([sentence.text for sentence in annotated])
        firsts = starts_of(np.array([len(d.sentences) for d in batch]))[:-1]
        parsed = _write_tokens(annotated, folder, tokenising.language)
    else:
        sentences, firsts = split_sentences(texts, tokenising.language)
    is_cut = annotated and not callable(tokenising.tokeniser)
    words = tokenising.given_words(annotated) if is_cut else tokenising.words(sentences)
    words = tokenising.spelt(words)
    words.write(folder / "word")

    (folder / "text.bin").write_bytes(texts.str.join("").cast(pl.Binary).item())
    write_array(starts_of(sentences.str.len_bytes().to_numpy()), folder / "offsets.bin", "<i8")
    opening = [document for document in batch if not document.continues]
    documents = firsts[[not document.continues for document in batch]]
    after_a_line = np.flatnonzero(sentences.str.contains("\n", literal=True).to_numpy()) + 1
    write_array(documents, folder / "documents.bin", "<i8")
    write_array(np.union1d(documents, after_a_line), folder / "paragraphs.bin", "<i8")
    labels = {"title": [d.title for d in opening], "genre": [d.genre for d in opening]}
    table = pl.DataFrame(labels, schema=dict.fromkeys(labels, pl.String))
    write_frame(table, folder / "documents.parquet")
    counts = {"tokens": len(words.ids), "sentences": len(sentences)}
    unsegmented = 0 if annotated or tokenising.tokeniser else count_unsegmented(sentences)
    return counts | {"parsed": parsed, "unsegmented": unsegmented}


def _write_tokens(sentences: list[Sentence], shard: Path, language: str) -> bool:
    """Keep the annotation that came with a shard's files, and say whether any token has a head."""
    rows = [(n, *token) for n, sentence in enumerate(sentences) for token in sentence.tokens]
    table = pl.DataFrame(rows, TOKENS, orient="row")
    table = table.with_columns(normalise(table["lemma"], language=language))
    shard.mkdir(parents=True, exist_ok=True)
    write_frame(table, shard / GIVEN_TOKENS)
    return table.select((pl.col("head") != pl.int_range(pl.len()).over("sentence")).any()).item()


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
