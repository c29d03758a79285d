"""What users stored with a released main opens whole. scripts/pin_formats.py made the samples."""

import json
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

import wslab as ws
from scripts.pin_formats import EXTRACTIONS, TASK, VECTOR_FILES, cells
from wslab import ui
from wslab.cli.lab import copy_notebooks
from wslab.corpus.annotation import parser, usual

RELEASES = sorted(Path(__file__).with_name("formats").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def stored(request, tmp_path, monkeypatch):
    """A copy of one release's samples, with their parser's edition but no parser to run."""
    folder = Path(shutil.copytree(request.param, tmp_path / "stored"))
    (parses,) = (folder / "quick" / "annotation").iterdir()
    monkeypatch.setattr(parser, "edition", lambda model: parses.name.partition("-")[2])
    monkeypatch.setattr(parser, "parse", None)
    monkeypatch.setattr(parser, "tag_at", None)
    monkeypatch.setattr(usual, "BACKGROUND", 3)
    monkeypatch.setenv("WSLAB_CACHE", str(folder / "cache"))
    return folder


@pytest.fixture
def expected(stored):
    return json.loads((stored / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ["given", "full", "quick"])
def test_a_store_opens_whole_and_its_parses_are_found_again(stored, expected, name):
    corpus = ws.load_corpus(stored / name)
    assert expected[name] == {
        "fingerprint": corpus.fingerprint,
        "documents": corpus.documents.to_dict("list"),
        "paragraphs": [corpus.paragraphs(n) for n in corpus.documents.index],
        "window": cells(ws.count(corpus, ws.Window(2))),
        "lemmas": corpus.by("lemma").vocabulary.to_dict(),
        "tagged": corpus.by("lemma/tag").vocabulary.to_dict(),
        "dependencies": cells(ws.count(corpus, ws.Dependencies(), ["owl", "knife"], unit="lemma")),
    }


def test_a_cached_fit_of_the_earlier_method_is_kept_but_not_used(stored):
    (earlier,) = (stored / "cache" / "bases").iterdir()
    recipe = ws.Recipe(reduction=ws.Reduction("svd", 2))
    assert recipe.build(ws.load_corpus(stored / "quick"), ["eagle"]).to_frame().abs().sum().all()
    assert earlier.exists() and len(list(earlier.parent.iterdir())) == 2


@pytest.mark.parametrize("name", ["sparse", "dense"])
def test_a_space_opens_whole(stored, expected, name):
    space = ws.load_vectors(stored / f"{name}.wslab")
    assert expected[name] == {
        "cells": cells(space),
        "record": space.record,
        "totals": [*space.marginals.rows, *space.marginals.columns, space.marginals.total],
        "frequencies": space.frequencies.tolist(),
        "distance": pytest.approx(space.distance("Owls", "knife")),
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", VECTOR_FILES)
def test_vectors_open_with_the_record_in_their_sidecar(stored, name):
    space, whole = ws.load_vectors(stored / name), ws.load_vectors(stored / "dense.wslab")
    assert (space.record, list(space.rows)) == (whole.record, list(whole.rows))
    np.testing.assert_allclose(space.to_frame(), whole.to_frame(), atol=1e-6)


@pytest.mark.parametrize("name", ["recipe", "joined", "first-order", "word2vec", "ranker"])
def test_a_sweep_resumes_with_nothing_scored_again(stored, expected, name, monkeypatch):
    code, table = expected["sweeps"][name].values()
    model, file = eval(code), stored / "sweep.jsonl"
    monkeypatch.setattr(type(model), "score", None)
    before, setting = file.read_bytes(), next(iter(table))
    corpus = ws.load_corpus(stored / "quick")
    found = ws.sweep(corpus, TASK, model, results=file, **{setting: table[setting]})
    assert (repr(model), found.to_dict("list"), file.read_bytes()) == (code, table, before)


def test_a_result_is_what_its_own_record_gives_today(stored):
    saved = json.loads((stored / "result.json").read_text("utf-8"))
    result = eval(saved["recipe"]["code"]).score(ws.load_corpus(stored / "quick"), TASK)
    result.save(stored / "again.json")
    again = json.loads((stored / "again.json").read_text("utf-8"))
    del saved["version"]
    assert {key: again[key] for key in saved} == saved


def test_marks_come_back(stored, expected):
    marks = ui.mark(pd.DataFrame(EXTRACTIONS), stored / "marked.csv").marks()
    assert marks.to_dict("list") == expected["marks"]


def test_an_edited_notebook_stays_and_an_untouched_one_is_renewed(stored, tmp_path):
    (tmp_path / "new").mkdir()
    edition = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("New")])
    for name in ("edited", "untouched"):
        nbformat.write(edition, tmp_path / "new" / f"{name}.ipynb")
    copy_notebooks(tmp_path / "new", stored / "lab")
    notebooks = (nbformat.read(path, 4) for path in sorted((stored / "lab").glob("*.ipynb")))
    assert [notebook.cells[0].source for notebook in notebooks] == ["My notes", "New"]
