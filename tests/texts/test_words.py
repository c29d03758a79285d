import numpy as np
import pytest

import wslab as ws
from wslab import texts

TINY = {"passages": ws.Documents(), "min_count": 1, "weighting": "frequency"}


def word_sum(*words):
    return texts.WordSum(ws.Space(np.eye(len(words)), words, map(str, range(len(words)))))


def test_a_model_cuts_texts_with_its_corpuss_function():
    corpus = ws.load_corpus(["猫头鹰", "猫睡", "茶"], tokeniser=list)
    assert set(texts.LSA(corpus, 3, **TINY).keywords("鹰睡").index) == {"鹰", "睡"}


def test_a_word_that_the_model_has_whole_stays_whole():
    model = word_sum("ice-cream", "ice", "u.s.", "c++", "😀", "tea", "cup")
    vector = model.vectors("(Ice-cream) in the U.S., C++ 😀 and a tea-cup!")
    assert vector.tolist() == [[1, 0, 1, 1, 1, 1, 1]]


def test_the_words_left_out_can_be_seen():
    model = word_sum("owl", "bat")
    assert model.left_out(["The snowy owl", "bat"]) == [["The", "snowy"], []]
    with pytest.warns(UserWarning, match="lacks snowy, and"):
        assert model.similarity("The snowy owl", "an owl") == pytest.approx(1)


@pytest.mark.parametrize("text", ["owl \udc00", ["owl", "\ud83d"]])
def test_half_a_character_is_refused(text):
    with pytest.raises(ws.WslabError, match="half of a character"):
        word_sum("owl").vectors([text])
