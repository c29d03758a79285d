import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import nltk.data
import pytest

from wslab._base.errors import WslabError
from wslab.io import nltk_data


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A package with a hard-linked file, as conda installs them."""
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(nltk.data, "path", list(nltk.data.path))
    folder = tmp_path / "data" / "corpora" / "toy"
    folder.mkdir(parents=True)
    (tmp_path / "original").write_text("owl")
    os.link(tmp_path / "original", folder / "a.txt")
    return folder


@pytest.mark.parametrize("zipped", [False, True])
def test_nltk_reads_a_package_that_several_threads_prepared(toy, zipped):
    if zipped:
        shutil.make_archive(str(toy), "zip", toy.parent, "toy")
        shutil.rmtree(toy)
    with ThreadPoolExecutor(4) as pool:
        (root,) = set(pool.map(nltk_data.prepare, ["toy"] * 4))
    assert nltk.data.path[0] == str(root)
    assert nltk.data.path.count(str(root)) == 1
    assert os.listdir(root / "corpora") == ["toy"]
    with nltk.data.find("corpora/toy/a.txt").open() as file:
        assert file.read() == b"owl"


def test_a_damaged_zip_is_named_and_leaves_no_copy(toy, tmp_path):
    shutil.rmtree(toy)
    toy.with_suffix(".zip").write_bytes(b"PK half a download")
    with pytest.raises(WslabError, match=r"toy\.zip is damaged"):
        list(nltk_data.files("toy"))
    with pytest.raises(WslabError, match=r"toy\.zip is damaged"):
        nltk_data.prepare("toy")
    assert not list((tmp_path / "cache").rglob("toy"))


@pytest.mark.parametrize("damage", [os.remove, lambda path: os.truncate(path, 1)])
def test_a_damaged_copy_is_made_again(toy, damage):
    copy = nltk_data.prepare("toy") / "corpora/toy/a.txt"
    damage(copy)
    nltk_data.prepare("toy")
    assert copy.read_text() == "owl"


def test_a_cache_that_cannot_take_the_copy_gets_a_sentence(toy, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/nltk_data").touch()
    with pytest.raises(WslabError, match=r"nltk_data is a file.*set WSLAB_CACHE"):
        nltk_data.prepare("toy")


def test_a_package_that_is_not_pinned_gets_nltks_command(toy):
    with pytest.raises(WslabError, match=r"-m nltk\.downloader absent`"):
        nltk_data.prepare("taggers/absent")


def test_we_look_only_where_nltk_looks():
    theirs = {os.path.normpath(path) for path in nltk.data.path}
    assert {str(path) for path in nltk_data.search_path()} <= theirs


@pytest.mark.skipif(not nltk_data.find("wordnet"), reason="needs NLTK's WordNet")
def test_wordnet_has_senses_links_and_counts():
    wordnet = nltk_data.wordnet()
    assert wordnet.get_version() == "3.0"
    assert wordnet.synsets("owls")[0].hypernyms() == [wordnet.synset("bird_of_prey.n.01")]
    assert wordnet.lemma("dog.n.01.dog").count() == 42
