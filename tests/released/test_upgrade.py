"""A cache that a released main filled: its stores stay in use, or stay whole beside new ones."""

import shutil
from pathlib import Path

import pytest

import wslab as ws
from scripts.pin_formats import TEXTS
from wslab.corpus import encoder, loading, opening

RELEASED = Path(__file__).with_name("formats") / "89165d7" / "full"


@pytest.fixture
def cached(tmp_path, monkeypatch):
    """Writes the released store's texts, and puts it where its wslab would look for them."""
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))

    def make(edit=lambda text: text):
        for name, text in TEXTS.items():
            (tmp_path / "toy" / name).parent.mkdir(parents=True)
            (tmp_path / "toy" / name).write_text(edit(text), "utf-8")
        state, *_ = loading._files([str(tmp_path / "toy")], loading.codec("utf-8"), None, None)
        return tmp_path / "toy", Path(shutil.copytree(RELEASED, loading._folder("toy", state)))

    return make


def with_a_ligature(text):
    return text.replace("ife w", "\ufb01 w")  # as many bytes, so the sentences stay as they were


@pytest.mark.filterwarnings("error")
def test_a_store_with_the_same_words_stays_in_use(cached, monkeypatch):
    source, earlier = cached()
    assert ws.load_corpus(source).store.folder == earlier
    monkeypatch.setattr(encoder, "link", None)  # and it is compared only once
    assert ws.load_corpus(source).fingerprint == ws.load_corpus(RELEASED).fingerprint
    assert [*earlier.parent.glob("*/")] == [earlier]


def test_other_words_get_a_new_store_with_the_parses_and_one_notice(cached, recwarn):
    source, earlier = cached(with_a_ligature)
    corpus, again = ws.load_corpus(source), ws.load_corpus(source)
    assert [str(earlier) in str(notice.message) for notice in recwarn] == [True]
    assert corpus.fingerprint == again.fingerprint != ws.load_corpus(earlier).fingerprint
    assert (corpus.frequency("knfi"), ws.load_corpus(earlier).frequency("knife")) == (1, 2)
    assert [*corpus.store.folder.glob("annotation/*/full/000000.parquet")]


def test_a_cache_that_cannot_be_written_gives_the_earlier_store(cached, monkeypatch):
    source, earlier = cached(with_a_ligature)

    def refuse(folder):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(opening.folders, "lock", refuse)
    with pytest.warns(UserWarning, match="Permission denied.*earlier wslab's is used"):
        assert ws.load_corpus(source).store.folder == earlier


def test_damage_to_an_earlier_store_that_cannot_be_mended_is_named(cached, monkeypatch):
    source, earlier = cached()
    ws.load_corpus(source)
    (earlier / "paragraphs.bin").unlink()

    def refuse(folder):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(opening.folders, "lock", refuse)
    with pytest.raises(ws.WslabError, match=r"paragraphs.bin is missing.*Permission denied"):
        ws.load_corpus(source)
