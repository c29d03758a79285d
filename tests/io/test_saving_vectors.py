"""A save costs the user no file, and no word becomes a formula."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from openpyxl import load_workbook

import wslab as ws

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
posix = pytest.mark.skipif(os.name == "nt", reason="needs links and modes")

OLD = ws.Space(np.eye(2), ["heron", "ibis"], ["wades", "nests"], record={"steps": ["old"]})
NEW = ws.Space(2 * np.eye(2), ["oak", "elm"], ["grows", "falls"], record={"steps": ["new"]})
RISKY = ["=cmd()", "-ing", "+1", "@home", "'=quoted", '"=1"', "'tis", "#N/A", "007"]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("failing", [".rlabel", ".clabel", ".json"])
def test_a_failed_write_of_one_file_replaces_none(failing, tmp_path, monkeypatch):
    OLD.save_vectors(tmp_path / "v.mat")
    before, write_text = contents(tmp_path), Path.write_text

    def full(path, *arguments, **options):
        if path.suffix == failing:
            raise OSError(28, "No space left on device")
        return write_text(path, *arguments, **options)

    monkeypatch.setattr(Path, "write_text", full)
    with pytest.raises(ws.WslabError, match="No space left"):
        NEW.save_vectors(tmp_path / "v.mat")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("own", [b'{"format": 1, "mine": 2}', b"[1]", b"my notes", b"\xff\x00"])
def test_json_that_is_not_ours_is_kept(own, tmp_path):
    (tmp_path / "v.txt.json").write_bytes(own)
    with pytest.warns(UserWarning, match="left alone"):
        NEW.save_vectors(tmp_path / "v.txt")
    assert (tmp_path / "v.txt.json").read_bytes() == own
    assert list(ws.load_vectors(tmp_path / "v.txt").rows) == ["oak", "elm"]


def test_labels_that_go_with_no_matrix_are_kept(tmp_path):
    (tmp_path / "v.mat.clabel").write_text("mine")
    with pytest.raises(ws.WslabError, match=r"v\.mat\.clabel would be lost"):
        NEW.save_vectors(tmp_path / "v.mat")
    assert contents(tmp_path) == {"v.mat.clabel": b"mine"}


@pytest.mark.parametrize("locked", ["v.mat", "v.mat.rlabel", "v.mat.json"])
def test_a_read_only_file_stops_the_whole_save(locked, tmp_path):
    OLD.save_vectors(tmp_path / "v.mat")
    before = contents(tmp_path)
    (tmp_path / locked).chmod(0o444)
    with pytest.raises(ws.WslabError, match=f"{locked} .*read-only"):
        NEW.save_vectors(tmp_path / "v.mat")
    assert contents(tmp_path) == before


@posix
@pytest.mark.parametrize("suffix", [".mat", ".txt", ".bin", ".csv", ".xlsx", ".wslab"])
def test_a_link_and_a_private_mode_stay(suffix, tmp_path):
    real, link = tmp_path / f"real{suffix}", tmp_path / f"link{suffix}"
    OLD.save_vectors(real)
    real.chmod(0o600)
    link.symlink_to(real)
    NEW.save_vectors(link)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    for again in map(ws.load_vectors, (real, link)):
        assert (list(again.rows), again.record["steps"]) == (["oak", "elm"], ["new"])


@pytest.mark.parametrize("name", ["v.tsv", "v.csv", "v.xlsx"])
def test_formulas_stay_text_and_come_back(name, tmp_path):
    space, path = ws.Space(np.eye(len(RISKY), dtype=int), RISKY, RISKY), tmp_path / name
    space.save_vectors(path)
    if name == "v.xlsx":
        words = [row[0] for row in load_workbook(path).active.iter_rows(min_row=2)]
        assert [(cell.value, cell.data_type) for cell in words] == [(word, "s") for word in RISKY]
    else:
        lines = path.read_text("utf-8-sig").splitlines()
        assert not any(line.lstrip('"')[0] in "=+-@" for line in lines)
    Path(f"{path}.json").unlink()
    assert ws.load_vectors(path).to_triples().equals(space.to_triples())


def test_apostrophes_that_we_did_not_add_stay(tmp_path):
    path = tmp_path / "v.tsv"
    path.write_text("'-\tdash\t1\n-\tdash\t2\n")
    assert list(ws.load_vectors(path).rows) == ["'-", "-"]
    path.write_bytes(b"'-\tdash\t1\n")
    Path(f"{path}.json").write_text(json.dumps({"format": 1, "bytes": 10, "record": {}}))
    assert list(ws.load_vectors(path).rows) == ["'-"]


@pytest.mark.parametrize("name", ["v.mtx", "v.npy", "v.json", "v.parquet", "v.mtx.gz"])
def test_an_unknown_suffix_needs_a_format(tmp_path, name):
    space = ws.count(ws.Corpus.from_texts(["x y z"]))
    with pytest.raises(ws.WslabError, match="format="):
        space.save_vectors(tmp_path / name)
    assert not (tmp_path / name).exists()
    space.save_vectors(tmp_path / name, format="word2vec")
    assert list(ws.load_vectors(tmp_path / name).rows) == ["x", "y", "z"]
