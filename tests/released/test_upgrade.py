"""Stores that a released main made: they open whole, and their parses pass to new stores."""

import json
import os
import shutil
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import wslab as ws
from scripts.pin_formats import TEXTS
from wslab.corpus.annotation import parser

RELEASED = Path(__file__).with_name("formats") / "89165d7" / "full"
# Of two rows of a CSV file, with language="fr", a phrase, and parses by the model of English.
FRENCH = Path(__file__).with_name("stores") / "e8b27d4"

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(autouse=True)
def no_parser(tmp_path, monkeypatch):
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(parser, "edition", lambda model: "en_core_web_sm-3.8.0")
    monkeypatch.setattr(parser, "parse", None)


@pytest.fixture
def earlier(tmp_path):
    """A parsed store in the cache, whose texts are in the folder `toy`."""
    for name, text in TEXTS.items():
        (tmp_path / "toy" / name).parent.mkdir(parents=True)
        (tmp_path / "toy" / name).write_bytes(text.encode())
    return shutil.copytree(RELEASED, tmp_path / "cache" / "corpora" / "toy-0123456789abcdef")


def test_a_new_store_of_the_same_sentences_has_the_parses(earlier, tmp_path):
    corpus = ws.load_corpus(tmp_path / "toy")
    assert corpus.store.folder != earlier
    expected = json.loads(RELEASED.with_name("expected.json").read_bytes())["full"]["lemmas"]
    assert corpus.by("lemma").vocabulary.to_dict() == expected
    shutil.rmtree(earlier)
    os.utime(tmp_path / "toy" / "wood" / "night.txt", (0, 0))  # as when a folder is copied
    again = ws.load_corpus(tmp_path / "toy")
    assert again.store.folder != corpus.store.folder
    assert again.by("lemma").fingerprint == corpus.by("lemma").fingerprint


def test_other_sentences_of_the_same_length_get_no_parses(earlier, tmp_path):
    night = tmp_path / "toy" / "wood" / "night.txt"
    night.write_bytes(night.read_bytes().replace(b"mice", b"rats"))
    assert ws.load_corpus(tmp_path / "toy").store.fully_parsed_by() == []


def test_stored_parses_get_todays_lemmas(earlier, tmp_path):
    (chunk,) = earlier.glob("annotation/*/full/000000.parquet")
    shortened = (
        pl.col("form").replace("mice", "species"),
        pl.col("lemma").replace("mouse", "specie"),
    )
    pl.read_parquet(chunk.read_bytes()).with_columns(*shortened).write_parquet(chunk)
    for source in (tmp_path / "toy", earlier):
        lemmas = ws.load_corpus(source).by("lemma").vocabulary
        assert {"species", "specie", "mouse"} & set(lemmas.index) == {"species"}


def test_a_store_opens_with_its_metadata_phrases_and_language(tmp_path):
    folder = shutil.copytree(FRENCH, tmp_path / "store")
    authors = pd.DataFrame({"title": ["Jour", "Nuit"], "author": ["Bo", "Ann"]})
    corpus = ws.load_corpus(folder, metadata=authors, parser="en_core_web_sm")
    assert corpus.fingerprint == "6942b47af1fb66ce"
    assert corpus.vocabulary.to_dict() == {"l'": 2, "oiseau de nuit": 2, "chasse": 1, "dort": 1}
    assert corpus.where(year=1901).documents["author"].tolist() == ["Ann"]
    assert corpus.frequency("L'oiseau de nuit dort") == 1
    lemmas = {"de": 2, "l'oiseau": 2, "nuit": 2, "chasse": 1, "dort": 1}
    assert corpus.by("lemma").vocabulary.to_dict() == lemmas
