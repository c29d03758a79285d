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
    assert list(again.rows) == WORDS and again.record == space.record
    np.testing.assert_array_equal(again.matrix, MATRIX)


def test_gensim_reads_ours_and_we_read_gensims(path):
    from gensim.models import KeyedVectors

    ws.Space(MATRIX, WORDS, "abc").save_vectors(path)
    KeyedVectors.load_word2vec_format(path).save_word2vec_format(str(path))
    again = ws.load_vectors(path)
    np.testing.assert_allclose(again.select(WORDS).matrix, MATRIX, rtol=1e-6)
    assert again.record["steps"] == ["load_vectors('v.txt')"]  # the record beside it is stale


@pytest.mark.parametrize("word", ["ice cream", "", "two\nlines"])
def test_a_word_that_could_not_be_read_back_is_refused_before_writing(word, path):
    with pytest.raises(ws.WslabError, match="white space"):
        ws.Space(np.eye(2), ["owl", word], "ab").save_vectors(path)
    assert not list(path.parent.iterdir())


@pytest.mark.parametrize("beside", ["", "[1]", '{"format": 1}'])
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
        (b"2 1\nowl 1\nowl 2\n", "two rows"),
    ],
)
def test_bad_files(content, message, path):
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(ws.WslabError, match=message):
        ws.load_vectors(path)
