import errno
import json
import os
import shutil
import sys

import numpy as np
import pytest

import wslab as ws
from wslab._base import memory
from wslab.cli import stores
from wslab.corpus.store import disk, encoder

TEXT = "The owl saw a cat. It flew off!\n" * 400


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("WSLAB_THREADS", "1")
    monkeypatch.setattr(encoder, "SHARD_CHARACTERS", 1_000)
    (tmp_path / "a.jsonl").write_text(
        "".join(json.dumps({"text": t}) + "\n" for t in TEXT.split("\n"))
    )
    return tmp_path / "a.jsonl"


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
@pytest.mark.slow
def test_an_interrupted_build_resumes(source, monkeypatch, fault):
    encode, done = encoder._encode_shard, []

    def failing(batch, folder, how):
        if len(done) == 20 and fault:
            raise fault
        done.append(folder.name)
        return encode(batch, folder, how)

    monkeypatch.setattr(encoder, "_encode_shard", failing)
    with pytest.raises((KeyboardInterrupt, ws.WslabError)):
        ws.load_corpus(source)
    assert [entry.what[:10] for entry in stores.entries()] == ["unfinished"]
    fault = None
    corpus = ws.load_corpus(source)
    assert len(done) == len(set(done)) > 20
    whole = ws.Corpus.from_texts(TEXT.split("\n"))
    assert corpus.fingerprint == whole.fingerprint
    assert ws.count(corpus).to_frame().equals(ws.count(whole).to_frame())


def test_a_disk_that_fills_while_linking_leaves_no_store(source):
    resource = pytest.importorskip("resource")
    ws.Corpus.from_texts(["so that every kernel is compiled and cached"])
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8_000, before[1]))
    try:
        with pytest.raises(ws.WslabError, match="cannot be written"):
            ws.load_corpus(source)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert [entry.paths[0].suffix for entry in stores.entries()] == [".partial"]
    assert ws.load_corpus(source).frequency("owl") == 400


def test_the_index_is_the_same_in_any_amount_of_memory(monkeypatch):
    text = " ".join(map(str, np.random.default_rng(0).zipf(1.5, 2_000)))
    monkeypatch.setattr(memory, "budget", lambda: 64 * 37)  # 32 positions at a time
    layer = ws.Corpus.from_texts([text]).view.layer
    assert np.array_equal(layer.positions, np.argsort(layer.words, kind="stable"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs sparse files")
@pytest.mark.parametrize(("shift", "dtype"), [(2**31 + 5, "<u4"), (2**32 + 5, "<i8")])
@pytest.mark.slow
def test_positions_past_32_bits(tmp_path, shift, dtype):
    """A small store, behind billions of tokens of `the` that are a hole in a sparse file."""
    small = ws.Corpus.from_texts(["the the the", "the owl saw the cat", "an owl flew"])
    shutil.copytree(small.store.folder, tmp_path / "big")
    layer, folder = small.view.layer, tmp_path / "big/layers/word"
    positions = (layer.positions.astype(np.int64) + shift).astype(dtype)
    for name, array in {"words": layer.words, "positions": positions}.items():
        with (folder / f"{name}.bin").open("wb") as file:
            file.seek(shift * array.itemsize)
            file.write(array.tobytes())
    for name, starts in {"offsets": layer.offsets, "sentences": layer.sentence_starts}.items():
        np.where(starts > 0, starts + shift, 0).tofile(folder / f"{name}.bin")
    (folder / "layer.json").write_text(json.dumps({"positions": dtype}))
    about = small.store.about | {"tokens": small.size + shift}
    (tmp_path / "big/store.json").write_text(json.dumps(about))

    big = ws.load_corpus(tmp_path / "big")
    assert big.frequency("the") == shift + 5
    for context in (ws.Window(2), ws.Window(1, "separate"), ws.Documents(), ws.Paragraphs()):
        ours, expected = (ws.count(c, context, ["owl", "cat"]).to_frame() for c in (big, small))
        assert ours.equals(expected)
    assert list(big.concordance("owl")["right"]) == ["saw the cat", "flew"]
    del big
    shutil.rmtree(disk.set_aside(tmp_path / "big"))


def test_what_cannot_fit_is_refused_with_its_size(sample, monkeypatch):
    counts = ws.count(sample, ws.Window(50))
    with pytest.raises(ws.WslabError, match=r"A frame of .* would take \d+\.\d GB"):
        counts.to_frame()
    monkeypatch.setattr(memory, "budget", lambda: 12 * counts.matrix.nnz)
    with pytest.raises(ws.WslabError, match="million filled cells") as refusal:
        ws.count(sample, ws.Window(50))
    estimate = float(str(refusal.value).split("about ")[1].split()[0])
    assert estimate == pytest.approx(counts.matrix.nnz / 1e6, rel=0.2)


def test_the_memory_setting_as_people_type_it(monkeypatch):
    for typed, size in {"8GB": 8e9, " 1,5 gb": 1.5e9, "500M": 5e8}.items():
        monkeypatch.setenv("WSLAB_MEMORY", typed)
        assert memory.budget() == size
    monkeypatch.setenv("WSLAB_MEMORY", "8")
    with pytest.raises(ws.WslabError, match="with its unit"):
        memory.budget()


def test_the_cache_is_listed_and_cleared(source):
    folder = ws.load_corpus(source).store.folder
    assert [entry.what for entry in stores.entries()] == ["corpus a.jsonl, 3,200 tokens"]
    with pytest.raises(ws.WslabError, match="no entry"):
        stores.clear([os.pardir])
    stores.clear(["a-jsonl"])
    assert not folder.exists() and stores.entries() == [] and source.exists()
