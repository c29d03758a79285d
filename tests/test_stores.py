"""Stores and caches on Windows, on a class's server, and on a disk that is full."""

import errno
import gc
import os
import pickle
import shutil
import stat
import subprocess
import sys
import warnings
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import wslab as ws
from tests import windows
from tests.test_damage import FITS, TEXTS, answers, contents, harm, parsed  # noqa: F401
from wslab._base.cache import in_memory, on_disk
from wslab.cli import stores
from wslab.corpus.annotation import usual
from wslab.corpus.store import disk

pytestmark = pytest.mark.usefixtures("parsed")
on_linux = pytest.mark.skipif(not windows.WORKS, reason="needs /proc")
_closed = {}


def _refuse(event, arguments):
    if _closed and (event == "os.mkdir" or (event == "open" and arguments[2] & os.O_CREAT)):
        for folder, code in _closed.items():
            if str(arguments[0]).startswith(str(folder)):
                raise OSError(code, os.strerror(code))


sys.addaudithook(_refuse)


@contextmanager
def closed(folder, code=errno.EACCES):
    """Nothing can be made in the folder. Its permissions would not stop root."""
    _closed[folder] = code
    try:
        yield
    finally:
        _closed.clear()


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "SMALLEST_MAPPED", 1)  # as if the corpus were large
    (tmp_path / "a.txt").write_text("\n".join(TEXTS))
    return tmp_path / "a.txt"


def python(code, *arguments, **variables):
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1]), **variables}
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout


@on_linux
def test_the_hook_sees_what_windows_refuses(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "file").write_bytes(b"1234")
    with windows.watching() as refused:
        held = np.memmap(tmp_path / "a" / "file", mode="r")
        (tmp_path / "a").rename(tmp_path / "b")
        del held
        with (tmp_path / "b" / "file").open():
            (tmp_path / "b" / "file").unlink()
        shutil.rmtree(tmp_path / "b")
    assert [event for event, _, _ in refused] == ["os.rename", "os.remove"]


@on_linux
@pytest.mark.slow
def test_a_first_build_while_numba_compiles(tmp_path):
    (tmp_path / "a.txt").write_text("The owl saw a cat.\n" * 60_000)
    code = """
import gc, sys, wslab as ws
from tests.windows import watching
gc.disable()
with watching() as refused:
    print(ws.load_corpus(sys.argv[1], tokeniser="whitespace").size, refused)
"""
    printed = python(code, tmp_path / "a.txt", NUMBA_CACHE_DIR=str(tmp_path / "numba"))
    assert printed == b"300000 []\n"


def test_a_store_in_use_is_mended_and_cleared(source, as_on_windows):
    corpus, right = ws.load_corpus(source), answers(source)
    lemmas = corpus.by("lemma")
    ws.count(lemmas, ws.Window(1, boundary="sentence"))
    (lemmas.view.layer.folder / "vocabulary.parquet").unlink()
    with pytest.warns(match="lemma/vocabulary.parquet is missing"):
        assert answers(source) == right
    assert lemmas.concordance(lemmas.vocabulary.index[0]).to_numpy().tolist() == right["lines"]
    (corpus.store.folder / "shards" / "000000" / "text.bin").write_bytes(b"")
    with pytest.raises(ws.WslabError, match=r"text\.bin has 0 bytes"):
        corpus.concordance("owls")
    with pytest.warns(match="text.bin"):
        assert answers(source) == right
    assert len(corpus.concordance("owls")) == 2

    stores.clear(None)
    for use in (lambda: corpus.concordance("owls"), lambda: corpus.by("lemma/tag")):
        with pytest.raises(ws.WslabError, match="cleared from the cache"):
            use()
    assert stores.entries() == []
    as_on_windows.clear()  # where the next test's refusal comes instead


def test_a_store_that_windows_holds_open_is_mended_once_it_is_closed(source, monkeypatch, parsed):  # noqa: F811
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    right, folder = answers(source), ws.load_corpus(source).store.folder
    (folder / "shards" / "000000" / "text.bin").write_bytes(b"")
    with monkeypatch.context() as patch, pytest.raises(ws.WslabError, match="shut down any"):
        patch.setattr(Path, "rename", refuse)
        ws.load_corpus(source)
    parsed.clear()
    with pytest.warns(match="is mended"):
        assert answers(source) == right
    assert parsed == []


def test_a_temporary_store_goes_while_its_arrays_are_in_use(source, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    corpus = ws.Corpus.from_texts(TEXTS)
    folder, words = corpus.store.folder, corpus.by("lemma").view.layer.words
    right = words.tolist()
    del corpus
    in_memory.clear()
    gc.collect()
    assert not folder.exists() and words.tolist() == right
    del words
    assert list(temporary.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("background", [3, 100], ids=["quick", "full"])
def test_a_read_only_cache_gives_results_and_one_notice(source, tmp_path, monkeypatch, background):
    monkeypatch.setattr(usual, "BACKGROUND", background)
    corpus, cache = ws.load_corpus(source), tmp_path / "cache"
    before = contents(cache)

    def everything():
        in_memory.clear()
        return answers(source), [np.round(fit(corpus), 6).tolist() for fit in FITS.values()]

    with closed(cache), warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        found = everything()
        assert answers(source) == found[0]
    told = [str(notice.message) for notice in notices if "cannot be written" in str(notice.message)]
    assert len(told) == 1 and "Permission denied" in told[0]
    assert contents(cache) == before
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "other"))
    corpus = ws.load_corpus(source)
    assert everything() == found


@pytest.mark.parametrize("code", [errno.EACCES, errno.EROFS, errno.ENOSPC])
def test_what_must_be_written_and_cannot_be_names_the_cause(source, tmp_path, code):
    def refused(call):
        with closed(tmp_path / "cache", code), pytest.raises(ws.WslabError) as refusal:
            call()
        assert os.strerror(code) in str(refusal.value)
        return str(refusal.value)

    refused(lambda: ws.load_corpus(source))
    corpus = ws.load_corpus(source)
    refused(corpus.annotate)
    refused(lambda: ws.load_corpus(source, keep_case=True))
    harm(corpus.store.folder / "shards/000000/text.bin", "halved")
    assert "text.bin" in refused(lambda: ws.load_corpus(source))


def test_a_full_temporary_folder(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with closed(tmp_path, errno.ENOSPC), pytest.raises(ws.WslabError, match="No space"):
        ws.Corpus.from_texts(TEXTS)


@pytest.mark.parametrize("name", ["a.txt", "a.txt/cache"])
def test_a_cache_that_is_a_file(source, tmp_path, monkeypatch, name):
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / name))
    for call in (lambda: ws.load_corpus(source), stores.entries):
        with pytest.raises(ws.WslabError, match=r"a\.txt is a file.*WSLAB_CACHE"):
            call()


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_a_shared_caches_files_follow_the_umask(source, tmp_path):
    before = os.umask(0o002)
    try:
        answers(source)
        in_memory.clear()
        FITS["bases"](ws.load_corpus(source))
    finally:
        os.umask(before)
    paths = (tmp_path / "cache").rglob("*")
    assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o664, 0o775}


def test_outdated_stores_and_drafts_are_shown_and_cleared(source, tmp_path):
    outdated = ws.load_corpus(source).store.folder
    os.utime(outdated / "store.json", (0, 0))
    cased = ws.load_corpus(source, keep_case=True).store.folder
    source.write_text("Owls hunt.")
    current = ws.load_corpus(source).store.folder
    (draft := tmp_path / "cache" / "bases" / ".wslab-01234567-a.npz").parent.mkdir()
    draft.touch()
    os.utime(draft, (0, 0))
    marked = {entry.name for entry in stores.entries() if "--clear old" in entry.what}
    assert marked == {outdated.name, "bases"}
    stores.clear(["old"])
    assert {entry.name for entry in stores.entries()} == {cased.name, current.name}
    assert not draft.exists()


def test_fits_go_with_the_last_store_that_they_serve(source, tmp_path):
    def fit():
        in_memory.clear()
        store = ws.load_corpus(source).store
        on_disk("bases", store.fingerprint, lambda: {"x": np.ones(1)}, store=store)
        return store.fingerprint

    def cleared(name):
        stores.clear([name])
        return [path.name[:16] for path in (tmp_path / "cache/bases").iterdir()]

    first = fit()
    os.utime(source, (0, 0))  # a new store, of the same text
    assert fit() == first and cleared("old") == [first]
    source.write_text("Owls hunt.")
    second = fit()
    assert cleared("old") == [second] != [first]
    assert cleared("a-txt") == []


def test_clearing_deletes_only_what_wslab_made(source, tmp_path):
    cache, corpus = tmp_path / "cache", ws.load_corpus(source)
    in_memory.clear()
    FITS["bases"](corpus)
    copy = shutil.copytree(corpus.store.folder, cache / "corpora/my-copy")
    mine = {path for path in copy.rglob("*") if path.is_file()}
    for name in [
        *(f"{kind}/{name}" for kind in stores.OTHERS for name in ("a.npz", "a.json", "b/c.txt")),
        *(f"corpora/{name}/a.txt" for name in ("novels", "x.partial", "x.deleted")),
        "corpora/news-2020010120201231/a.txt",
        "nltk_data/corpora/brown/ca01",
        "temporary/wslab-notebook/a.ipynb",
        "bases/.wslab-my-notes-a.txt",
        "bases.deleted/a.txt",
    ]:
        (cache / name).parent.mkdir(parents=True, exist_ok=True)
        (cache / name).touch()
        os.utime(cache / name, (0, 0))
        mine.add(cache / name)
    del corpus
    with pytest.raises(ws.WslabError, match="no entry"):
        stores.clear(["novels"])
    assert stores.clear(["old"]) == []
    stores.clear(None)
    assert {path for path in cache.rglob("*") if path.is_file() and path.suffix != ".lock"} == mine
    assert stores.entries() == []


def test_a_reduced_space_can_be_pickled():
    space = ws.Recipe(reduction=ws.Reduction("svd", 2)).build(ws.Corpus.from_texts(TEXTS))
    assert pickle.loads(pickle.dumps(space)).to_frame().equals(space.to_frame())


@pytest.mark.slow
def test_a_pickle_outlives_the_process_that_had_its_texts():
    code = """
import pickle, sys, wslab as ws
from wslab.texts import LSA
corpus = ws.Corpus.from_texts(sys.argv[1:])
model = LSA(corpus, 2, passages=ws.Documents(), min_count=1)
sys.stdout.buffer.write(pickle.dumps((corpus, model, model.similarity("owls", "kites"))))
"""
    corpus, model, similarity = pickle.loads(python(code, *TEXTS))
    assert model.similarity("owls", "kites") == pytest.approx(similarity)
    assert len(corpus.concordance("knife")) == 2
