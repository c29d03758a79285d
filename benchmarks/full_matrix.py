"""Time the full ±5 matrix of the words seen five times or more, against other ways.

    python benchmarks/full_matrix.py FOLDER_OF_JSON_LINES [GLOVE_BUILD_FOLDER]

The second folder holds GloVe's programs `vocab_count` and `cooccur`. The comparison with
`vectorizers` needs that package. "Raw text" is uncompressed JSON Lines.
"""

import lzma
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import numpy as np
from scipy import sparse
from timing import timed

import wslab as ws


def count(corpus: ws.Corpus) -> ws.Space:
    return ws.count(corpus, ws.Window(5), min_count=5)


def by_summing_coo(words: np.ndarray, documents: np.ndarray, size: int) -> sparse.csr_array:
    """One COO matrix for each distance, and the transpose for the other side."""
    total = sparse.csr_array((size, size), dtype=np.int32)
    for d in range(1, 6):
        keep = (documents[d:] == documents[:-d]) & (words[d:] < size) & (words[:-d] < size)
        cells = words[:-d][keep], words[d:][keep]
        total += sparse.coo_array((np.ones(keep.sum(), np.int32), cells), (size, size)).tocsr()
    return total + total.T


def by_glove(programs: Path, documents: list[np.ndarray], scratch: Path) -> tuple[float, float]:
    """The seconds that `cooccur` takes over the same tokens, and the sum of its counts."""
    (scratch / "tokens").write_text("".join(" ".join(d) + "\n" for d in documents), "utf-8")

    def run(program: str, options: str, output: str) -> None:
        command = [programs.resolve() / program, "-verbose", "0", *options.split()]
        with (scratch / "tokens").open("rb") as text, (scratch / output).open("wb") as to:
            subprocess.run(command, stdin=text, stdout=to, stderr=DEVNULL, cwd=scratch, check=True)

    run("vocab_count", "-min-count 5", "vocab.txt")
    seconds, _ = timed(lambda: run("cooccur", "-window-size 5 -distance-weighting 0", "cells"))
    return seconds, np.fromfile(scratch / "cells", "i4,i4,f8")["f2"].sum()


def main(scratch: Path, source: Path, glove: Path | None = None) -> None:
    plain = scratch / "plain"
    plain.mkdir()
    for file in source.glob("*.jsonl*"):
        with (lzma.open if file.suffix == ".xz" else open)(file, "rb") as stream:
            (plain / file.name.removesuffix(".xz")).write_bytes(stream.read())

    def from_text(folder: Path) -> ws.Corpus:
        shutil.rmtree(scratch / "cache", ignore_errors=True)
        corpus = ws.load_corpus(folder)
        count(corpus)
        return corpus

    os.environ["WSLAB_CACHE"] = str(scratch / "cache")
    count(ws.Corpus.from_texts(["warm the kernels " * 5]))
    packed, _ = timed(lambda: from_text(source))
    raw, corpus = timed(lambda: from_text(plain), 2)
    ours, space = timed(lambda: count(corpus), 3)
    print(f"{corpus}, {space}, {space.matrix.nnz:,} cells")

    layer, lengths = corpus.store.layer, corpus.documents["tokens"].to_numpy()
    documents = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    theirs, matrix = timed(lambda: by_summing_coo(layer.words, documents, len(space.rows)), 2)
    assert (matrix != space.matrix).nnz == 0
    print(f"From ids: {ours:.2f} s; summing COO matrices {theirs:.2f} s; ratio {theirs / ours:.1f}")
    print(f"From raw text: {raw:.2f} s ({packed:.2f} s from the files as they are)")

    texts = np.split(layer.vocabulary[layer.words], np.cumsum(lengths)[:-1])
    if glove:
        theirs, total = by_glove(glove, texts, scratch)
        # GloVe closes the gap that a rare word leaves, so it finds a few more pairs.
        pairs = f"{total / space.matrix.sum():.3f} times our pairs"
        print(f"GloVe's cooccur: {theirs:.2f} s; ratio {theirs / ours:.1f}; {pairs}")

    if find_spec("vectorizers"):
        from vectorizers import TokenCooccurrenceVectorizer

        lists = list(map(list, texts))
        vectorizer = TokenCooccurrenceVectorizer
        options = {"window_radii": 5, "min_occurrences": 5, "normalize_windows": False}
        vectorizer(**options).fit_transform(lists[:50])
        theirs, _ = timed(lambda: vectorizer(**options).fit_transform(lists))
        ratios = f"{theirs / raw:.1f} ({theirs / packed:.1f})"
        print(f"vectorizers, from token lists: {theirs:.1f} s; ratio {ratios}")


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        main(Path(folder), *map(Path, sys.argv[1:]))
