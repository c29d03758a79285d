import hashlib
import re
import shutil
import warnings
from pathlib import Path

import pytest

import wslab as ws
from wslab._base.errors import WslabError, WslabWarning
from wslab._base.paths import bundled
from wslab.corpus import loading
from wslab.corpus.document import SENTENCE_BREAK, Document
from wslab.corpus.readers import english
from wslab.io import downloads, needed, nltk_data

# Made-up text in each source's layout.
FILES = {
    "brown/cats.txt": b"ck01 mystery\n",
    "brown/ck01": b"\n\tOwls/nns hoot/vb ./.\nWhy/wrb 1/2/cd ?/. ?/.\n\n\t``/`` No/rb ''/''\n",
    "masc_tagged/categories.txt": b"written/note.txt letters\n",
    "masc_tagged/written/note.txt": b"I_PRP do_VBP n't_RB <b>_NN row_VB ._. \n",
    "gutenberg/bible-kjv.txt": b"[A Book]\r\n\r\n1:1 One\r\n_long_ verse. 1:2 Two.\r\n",
    "reuters/test/1": b"TIN &lt;T> UP\n  Tin rose\n  today.\n      It fell.\n",
    "reuters/training/2": b"TIN &lt;T> UP\n  Tin rose today.\n      It fell.\n",
    "abc/science.txt": b"Caf\xe9s\r\nThey open.\r\n\r\nBees\r\nThey hum.\r\n",
    "movie_reviews/neg/cv0.txt": b"it's dull . \nvery ( very ) dull . \n",
    "webtext/wine.txt": b"Thin.\nRich.\n",
    "state_union/1970-Nixon.txt": b"The land\xa1\xa6s good. (Applause.)\n",
    "inaugural/1789-Washington.txt": b"Friends:\n\nI begin.\n",
    "inaugural/2025-Later.txt": b"A speech of a later edition.\n",
    "europarl_raw/english/ep-00-01-17.en": b" \nThe House ' s vote .\n",
    "europarl_raw/french/ep-00-01-17.fr": b"Le vote .\n",
    "framenet_v17/lu/lu1.xml": b"<s><text>Tom &amp; I did n't go . </text></s>",
    "framenet_v17/lu/lu2.xml": b"<s><text>Tom &amp; I did n't go .</text></s>",
}
EXPECTED = [
    Document(f"Owls hoot. {SENTENCE_BREAK}Why 1/2?\n“No”", "Brown ck01", "fiction"),
    Document("I don't row.", "MASC note", "nonfiction"),
    Document("One long verse.\nTwo.", "A Book", "religion"),
    Document("TIN T UP\nTin rose today.\nIt fell.", "TIN T UP", "news"),
    Document("Cafés\nThey open.", "Cafés", "science"),
    Document("Bees\nThey hum.", "Bees", "science"),
    Document(f"it's dull. {SENTENCE_BREAK}very (very) dull.", "Film review neg/cv0", "reviews"),
    Document("Thin.", "Wine tasting note", "reviews"),
    Document("Rich.", "Wine tasting note", "reviews"),
    Document("The land’s good.", "State of the Union 1970 Nixon", "politics"),
    Document("Friends:\nI begin.", "Inaugural address 1789 Washington", "politics"),
    Document("The House's vote.", "European Parliament 00-01-17", "politics"),
    Document("Tom & I didn't go.", "FrameNet example", "examples"),
]


@pytest.fixture
def corpora(tmp_path, monkeypatch):
    monkeypatch.setattr(nltk_data, "search_path", lambda: [tmp_path])
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
    for name, content in FILES.items():
        path = tmp_path / "corpora" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return tmp_path / "corpora"


def test_each_source_becomes_natural_text_without_repeats(corpora):
    assert needed.is_present("english")
    assert list(english.documents()) == EXPECTED


def test_zips_give_the_same_text_as_folders(corpora):
    for name in english.SOURCES:
        shutil.make_archive(str(corpora / name), "zip", corpora, name)
        shutil.rmtree(corpora / name)
    assert needed.is_present("english")
    assert list(english.documents()) == EXPECTED


def test_with_no_network_english_is_refused_and_sample_stands_in(corpora, capsys):
    shutil.rmtree(corpora / "framenet_v17")
    assert not needed.is_present("english")
    with pytest.raises(WslabError, match=r"WSLAB_OFFLINE.*`wslab fetch english`"):
        english.documents()
    assert loading._default() == "sample"
    assert re.match(r"Using the small corpus.*`wslab fetch english`", capsys.readouterr().err)


def test_the_pinned_part_takes_the_place_of_another_edition(corpora, tmp_path, monkeypatch):
    zipped = shutil.make_archive(str(tmp_path / "pinned"), "zip", corpora, "inaugural")
    content = Path(zipped).read_bytes()
    checksum = f"sha256:{hashlib.sha256(content).hexdigest()}"
    pin = downloads.Download("nltk_data/corpora/inaugural.zip", checksum, "")
    monkeypatch.setattr(downloads, "sets", lambda: {"english": [pin]})

    def download(pin):
        target = tmp_path / "cache/downloads" / pin.file
        target.parent.mkdir(parents=True)
        return Path(zipped).rename(target)

    monkeypatch.setattr(downloads, "_download", download)
    (corpora / "inaugural/1789-Washington.txt").write_text("Another wording.")
    assert list(english.documents()) == EXPECTED


@pytest.mark.slow
def test_a_store_of_other_text_gets_a_notice_at_every_load(corpora):
    for _ in range(2):
        with pytest.warns(WslabWarning, match=r"another edition.*wslab cache --clear english"):
            ws.load_corpus("english")


@pytest.mark.usefixtures("english")
def test_the_real_corpus_is_the_pinned_one_under_a_lasting_key():
    with warnings.catch_warnings(action="error"):
        corpus = ws.load_corpus("english")
    assert (corpus.size, corpus.fingerprint) == (11_836_978, english.FINGERPRINT)
    assert corpus.store.folder.name == "english-5088d57d5a07f5e7"


@pytest.mark.slow
@pytest.mark.skipif(not needed.is_present("english"), reason="needs NLTK's data")
def test_each_part_has_its_pinned_checksum():
    rows = [f"{name},{english.digest(read())}" for name, read in english.SOURCES.items()]
    assert (bundled("data") / "english.csv").read_text("utf-8").splitlines()[1:] == rows
