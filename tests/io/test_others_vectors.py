"""Vectors as other tools write them: read, or refused with advice that works."""

import gzip
import io
import pickle
import re
import tarfile
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab._base.paths import gensim_file

FRAME = pd.DataFrame([[0.5, 2, 3], [4, 0.25, 6]], ["heron", "null"], ["a", "b", "c"])
SOUND = {"heron": [1, 2], "ibis": [5, 6]}


def rows(source, **options):
    return ws.load_vectors(source, **options).to_frame().T.to_dict("list")


def as_binary(entries):
    lines = (word + b" " + np.array(numbers, "<f4").tobytes() + b"\n" for word, numbers in entries)
    return b"%d %d\n" % (len(entries), len(entries[0][1])) + b"".join(lines)


def as_glove(entries):
    return b"".join(b"%b %f %f\n" % (word, *numbers) for word, numbers in entries)


def as_text(entries):
    return b"%d 2\n" % len(entries) + as_glove(entries)


@pytest.mark.parametrize(
    ("name", "form"),
    [("v.bin", as_binary), ("v.vec", as_text), ("v.txt", as_glove), ("text.bin", as_text)],
)
@pytest.mark.parametrize(
    ("odd", "cause"),
    [(b"heron", "duplicate"), (b"", "blank"), (b"\t", "blank"), (b"\xc5", "not UTF-8")],
)
def test_an_odd_word_costs_only_its_own_row(name, form, odd, cause, tmp_path):
    (tmp_path / name).write_bytes(form([(b"heron", (1, 2)), (odd, (3, 4)), (b"ibis", (5, 6))]))
    with pytest.warns(UserWarning, match=f"3 vectors.* 1 are left out.*{cause}"):
        assert rows(tmp_path / name) == SOUND


def test_a_repeated_word_in_a_long_binary_file_with_a_limit(tmp_path):
    entries = [(b"w%d" % max(n, 1), [n] * 300) for n in range(400)]
    (tmp_path / "v.bin").write_bytes(as_binary(entries))
    with pytest.warns(UserWarning, match="duplicate"):
        assert ws.load_vectors(tmp_path / "v.bin", limit=200).shape == (199, 300)


def test_gensims_unnamed_row_is_no_word(tmp_path):
    from gensim.models import KeyedVectors

    (tmp_path / "v").write_bytes(as_text([(b"heron", (1, 2))] * 2 + [(b"ibis", (5, 6))]))
    with pytest.warns(UserWarning, match="left out"):
        assert rows(KeyedVectors.load_word2vec_format(tmp_path / "v")) == SOUND


def test_binary_is_read_as_gensim_reads_it():
    from gensim.models import KeyedVectors

    path = gensim_file("euclidean_vectors.bin")
    ours, theirs = ws.load_vectors(path), KeyedVectors.load_word2vec_format(path, binary=True)
    assert list(ours.rows) == theirs.index_to_key
    np.testing.assert_array_equal(ours.matrix, theirs.vectors)


@pytest.mark.parametrize(
    ("name", "text"), [("v.bin", "heron 1 2\nibis 5 6\n"), ("v.txt", '"heron" 1 2\n"ibis" 5 6\n')]
)
def test_glove_named_as_binary_and_rs_quoted_words(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    assert rows(tmp_path / name) == SOUND


@pytest.mark.parametrize("name", ["m.csv", "m.tsv", "m.txt"])
@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(),
        FRAME.to_csv(header=False),
        FRAME.to_csv(sep="\t", index_label="word"),
        FRAME.to_csv(sep=";", decimal=","),
        FRAME.to_csv(sep=" ", index_label=False, quoting=2),
        FRAME.set_axis(range(3), axis=1).to_csv(sep=" "),
        FRAME.set_axis(range(3), axis=1).to_csv(),
    ],
    ids=["pandas", "bare", "tabs", "semicolons", "R", "spaces", "numbered"],
)
def test_the_advice_for_a_matrix_reads_it(name, text, tmp_path):
    (tmp_path / name).write_bytes(text.encode())
    with pytest.raises(ws.WslabError, match="a row for each word") as refusal:
        ws.load_vectors(tmp_path / name)
    found = eval(re.search(r"ws\.Space.*\)", str(refusal.value))[0]).to_frame()
    assert found.T.to_dict("list") == FRAME.T.to_dict("list")


def test_a_matrix_that_passes_for_triples_and_one_in_a_workbook(tmp_path):
    (tmp_path / "m.csv").write_text("heron,0.5,2\nibis,4,3\n")
    with pytest.raises(ws.WslabError, match="may be a matrix"):
        ws.load_vectors(tmp_path / "m.csv")
    FRAME.to_excel(tmp_path / "m.xlsx")
    with pytest.raises(ws.WslabError, match="read_excel"):
        ws.load_vectors(tmp_path / "m.xlsx")


def made_by(write):
    write(file := io.BytesIO())
    return file.getvalue()


def zipped(file):
    with ZipFile(file, "w") as archive:
        archive.writestr("birds.50d.txt", "heron 1")
        archive.writestr("birds.100d.txt", "heron 2")


def tarred(file):
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("birds.txt"))


FOREIGN = {
    "v.zip": (made_by(zipped), r"birds\.50d\.txt, birds\.100d\.txt; unpack"),
    "cut.zip": (made_by(zipped)[:-30], "damaged zip"),
    "v.tar.gz": (made_by(tarred), "tar archive"),
    "v.npy": (made_by(lambda file: np.save(file, np.eye(2))), "NumPy"),
    "v.mat": (b"MATLAB 5.0 MAT-file, Platform", "MATLAB's"),
    "saved.bin": (pickle.dumps([1]), "pickle"),
    "packed.txt": (gzip.compress(b"heron 1"), "gzip"),
    "wide.tsv": ("heron\twades\t1".encode("utf-16"), "UTF-16; save it as UTF-8"),
    "western.csv": ("héron,wades,1".encode("cp1252"), "not text in UTF-8; save"),
    "binary.txt": (as_binary([(b"heron", (1, 2))]), "format='word2vec-binary'"),
    "long.bin": (as_binary([(b"heron", (1, 2))]) + b"ibis ", "more than its first line"),
}


@pytest.mark.parametrize("name", FOREIGN)
def test_a_file_of_another_kind_is_named(name, tmp_path):
    (tmp_path / name).write_bytes(FOREIGN[name][0])
    with pytest.raises(ws.WslabError, match=FOREIGN[name][1]):
        ws.load_vectors(tmp_path / name)


@pytest.mark.parametrize("name", ["lee_fasttext.bin", "lee_fasttext_new.bin"])
def test_fasttexts_model_points_to_its_vec(name):
    with pytest.raises(ws.WslabError, match=r"fastText's.*\.vec"):
        ws.load_vectors(gensim_file(name))


def test_a_row_of_totals_is_no_triple(tmp_path):
    (tmp_path / "t.csv").write_text("target,context,count\nowl,hoots,3\nTotal,,3\n")
    with pytest.raises(ws.WslabError, match="line 3 is not a target, a context"):
        ws.load_vectors(tmp_path / "t.csv")
