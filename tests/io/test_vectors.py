import numpy as np
import pytest
from scipy import sparse

import wslab as ws

WORDS = ["nan", "1990", "Łódź", "Turkey", "turkey"]
MATRIX = np.random.default_rng(0).normal(size=(5, 3))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "v.txt"


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_a_round_trip_is_exact(form, path):
    space = ws.Space(form(MATRIX), WORDS, "abc", record={"steps": ["by hand"]})
    space.save_vectors(path)
    again = ws.load_vectors(path)
    assert list(again.rows) == WORDS
    assert again.record == space.record | {"axes": again.record["axes"]}
    np.testing.assert_array_equal(again.matrix, MATRIX)


def test_gensim_reads_ours_and_we_read_gensims(path):
    from gensim.models import KeyedVectors

    ws.Space(MATRIX, WORDS, "abc").save_vectors(path)
    KeyedVectors.load_word2vec_format(path).save_word2vec_format(str(path))
    with pytest.raises(ws.WslabError, match="changed"):
        ws.load_vectors(path)
    path.with_name("v.txt.json").unlink()
    again = ws.load_vectors(path)
    np.testing.assert_allclose(again.select(WORDS).matrix, MATRIX, rtol=1e-6)
    assert again.record["steps"] == ["load_vectors('v.txt')"]


@pytest.mark.parametrize("word", ["ice cream", "", "two\nlines"])
def test_a_word_that_could_not_be_read_back_is_refused_before_writing(word, path):
    with pytest.raises(ws.WslabError, match="white space"):
        ws.Space(np.eye(2), ["owl", word], "ab").save_vectors(path)
    assert not list(path.parent.iterdir())


@pytest.mark.parametrize("beside", ["my notes", "[1]", '{"format": 1}'])
def test_an_untidy_file_and_someone_elses_json(beside, path):
    path.write_bytes("\ufeff2 2\r\ncafé\t1  2 \r\n\r\na\xa0b 3 4e0".encode())
    path.with_name("v.txt.json").write_text(beside)
    found = ws.load_vectors(path).to_frame()
    assert found.T.to_dict("list") == {"café": [1, 2], "a\xa0b": [3, 4]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read"),
        (b"", "first line"),
        (b"2 2\nowl 1 2\n", "1 of 2 words"),
        (b"1 2\nowl 1\n", "Line 2"),
        (b"1 2\nowl 1 nan\n", "finite"),
        (b"1 1\ncaf\xe9 1\n", "UTF-8"),
        (b"owl 1 2\nbat 3 4\nhen 5", "cut short in line 3"),
    ],
)
def test_bad_files(content, message, path):
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(ws.WslabError, match=message):
        ws.load_vectors(path)


@pytest.mark.parametrize("name", ["v.bin", "v.vec.gz", "v.mat", "v.tsv", "v.csv", "v.wslab"])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_every_format_gives_the_words_and_numbers_back(name, form, tmp_path):
    words, matrix = [*WORDS, "=1+1", '"a,b', "empty"], np.vstack([MATRIX, MATRIX[:2], [0, 0, 0]])
    ws.Space(form(matrix), words, ["null", "true", "-c"]).save_vectors(tmp_path / name)
    again = ws.load_vectors(tmp_path / name).to_frame()
    assert list(again.index) == words
    np.testing.assert_allclose(again, matrix, rtol=1e-6 if name == "v.bin" else 0)
    assert list(ws.load_vectors(tmp_path / name, limit=2).rows) == WORDS[:2]


def test_gensim_reads_binary_and_glove_and_gives_its_vectors(tmp_path):
    from gensim.models import KeyedVectors

    space = ws.Space(MATRIX, WORDS, "abc")
    space.save_vectors(tmp_path / "v.bin")
    space.save_vectors(tmp_path / "g.txt", "glove")
    for theirs in (
        KeyedVectors.load_word2vec_format(tmp_path / "v.bin", binary=True),
        KeyedVectors.load_word2vec_format(tmp_path / "g.txt", no_header=True),
        space.to_gensim(),
    ):
        assert 1 - theirs.similarity("nan", "1990") == pytest.approx(space.distance("nan", "1990"))
        np.testing.assert_allclose(ws.load_vectors(theirs).matrix, MATRIX, rtol=1e-6)
    np.testing.assert_array_equal(ws.load_vectors(tmp_path / "g.txt").matrix, MATRIX)


def test_the_native_format_keeps_marginals_and_recipe(tmp_path):
    corpus = ws.load_corpus([["ice cream", "is", "cold"], ["ice", "is", "cold", "water"]])
    counts = ws.Recipe(dims=2, weighting="frequency", metric="kl").build(corpus)
    counts.save_vectors(tmp_path / "s.wslab")
    again = ws.load_vectors(tmp_path / "s.wslab")
    assert again.weight("ppmi").to_frame().equals(counts.weight("ppmi").to_frame())
    assert (again.record, again.frequency("is")) == (counts.record, 2)
    assert again.distance("ice cream", "is") == counts.distance("ice cream", "is", "kl")
    (tmp_path / "s.wslab").write_bytes((tmp_path / "s.wslab").read_bytes()[:-40])
    with pytest.raises(ws.WslabError, match="damaged"):
        ws.load_vectors(tmp_path / "s.wslab")


@pytest.mark.parametrize(
    "text",
    [
        "nan\t7\t2\nowl\thoots\t1\nowl\thoots\t2\n",
        "nan 7\t2\r\n\r\nowl hoots\t3\r\n",
        "      2 nan 7\n      3 owl hoots\n",
        "My counts\nF;Feature;Target\n2;7;nan\n3;hoots;owl\n",
    ],
    ids=["wordspace", "n-grams", "uniq -c", "a header"],
)
def test_triples_as_other_tools_write_them(text, path):
    path.write_bytes(text.encode())
    space = ws.load_vectors(path, "triples")
    assert space.to_triples().to_numpy().tolist() == [["nan", "7", 2], ["owl", "hoots", 3]]
    assert ws.load_vectors(space.to_triples()).to_frame().equals(space.to_frame())


def test_clutos_own_matrix(shared):
    space = ws.load_vectors(shared / "reference/re0.mat")
    assert (space.shape, space.matrix.nnz, space.matrix[0, 767]) == ((1504, 2886), 77_808, 3)


def test_pickles_and_huge_files_are_refused_unread(tmp_path):
    with pytest.raises(ws.WslabError, match="pickle"):
        ws.load_vectors(tmp_path / "v.kv")
    (tmp_path / "v.bin").write_bytes(b"3000000 300\n")
    with pytest.raises(ws.WslabError, match=r"7\.2 GB.*limit option"):
        ws.load_vectors(tmp_path / "v.bin")
