"""Each stored file, cut, emptied or removed, gives the right answer or says what is wrong."""

import json
import re
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import wslab as ws
from scripts.pin_formats import VECTOR_FILES

RELEASED = Path(__file__).parents[1] / "released" / "formats" / "89165d7"
MATRIX = np.array([[1.25, 0, 30.5], [0, 22.75, 0], [4.5, 5.5, 61.125]])
WORDS, CONTEXTS = ["heron", "żuraw", "ibis"], ["wades", "nests", "łowi"]
FRESH = {
    **dict.fromkeys(["v.txt", "v.vec.gz", "v.bin", "v.bin.xz", "v.tsv", "v.tsv.bz2", "v.csv"]),
    **dict.fromkeys(["v.xlsx", "dense.mat", "sparse.mat", "dense.wslab", "sparse.wslab"]),
    "glove.txt": "glove",
}
CAUSE = r"cut short|damaged|missing|No such file"


def damages(content):
    """Nothing for a removed file; then cuts all over it, and on both sides of each line end."""
    ends = [found.start() + side for found in re.finditer(b"\n", content) for side in (0, 1)]
    cuts = {*range(0, len(content), len(content) // 12 + 1), *ends[:12], *ends[-12:]}
    cuts |= {len(content) - 1, len(content) - 2}
    return [None, *(content[:cut] for cut in sorted(cuts - {len(content)}))]


def put(file, content):
    file.unlink() if content is None else file.write_bytes(content)


def check_each_file(path):
    whole = ws.load_vectors(path).to_frame()
    for file in sorted(path.parent.glob(f"{path.name}*")):
        content = file.read_bytes()
        for damaged in damages(content):
            put(file, damaged)
            with warnings.catch_warnings(record=True, action="always") as heard:
                try:
                    found, said = ws.load_vectors(path).to_frame(), ""
                except ws.WslabError as error:
                    found, said = None, str(error)
            said += "".join(str(warning.message) for warning in heard)
            if found is None or not found.equals(whole):
                assert file.suffix != ".json"
                assert file.name in said, (file.name, damaged)
                assert re.search(CAUSE, said.replace(str(path.parent), "")), said
            assert damaged is None or file.read_bytes() == damaged
        file.write_bytes(content)


@pytest.mark.parametrize("name", FRESH)
def test_a_fresh_file(name, tmp_path):
    matrix = sparse.csr_array(MATRIX) if "sparse" in name else MATRIX
    ws.Space(matrix, WORDS, CONTEXTS).save_vectors(tmp_path / name, FRESH[name])
    check_each_file(tmp_path / name)


@pytest.mark.parametrize("name", [*VECTOR_FILES, "dense.wslab", "sparse.wslab"])
def test_a_released_file(name, tmp_path):
    for file in RELEASED.glob(f"{name}*"):
        shutil.copy(file, tmp_path)
    check_each_file(tmp_path / name)


@pytest.mark.parametrize(
    ("file", "old", "new"), [("v.mat", "1.25", "7.25"), ("v.mat.rlabel", "ibis", "ibex")]
)
def test_a_change_that_keeps_the_size(file, old, new, tmp_path):
    ws.Space(MATRIX, WORDS, CONTEXTS, record={"steps": ["mine"]}).save_vectors(tmp_path / "v.mat")
    put(tmp_path / file, (tmp_path / file).read_bytes().replace(old.encode(), new.encode()))
    with pytest.raises(ws.WslabError, match=f"{file} was changed.*delete v.mat.json"):
        ws.load_vectors(tmp_path / "v.mat")
    (tmp_path / "v.mat.json").unlink()
    assert ws.load_vectors(tmp_path / "v.mat").record["steps"] == ["load_vectors('v.mat')"]


def test_a_cut_sidecar_is_named_and_a_save_replaces_it(tmp_path):
    space, path = ws.Space(MATRIX, WORDS, CONTEXTS), tmp_path / "v.txt"
    space.save_vectors(path)
    put(tmp_path / "v.txt.json", (tmp_path / "v.txt.json").read_bytes()[:60])
    with pytest.warns(UserWarning, match=r"v\.txt\.json is damaged"):
        ws.load_vectors(path)
    space.save_vectors(path)
    assert json.loads((tmp_path / "v.txt.json").read_text())["bytes"] == path.stat().st_size
