import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab import texts

MODEL = texts.WordSum(ws.Space(np.eye(2), ["owl", "axe"], ["u", "v"]))
SEEN = "L'homme left New York on the old night train at ten."


@pytest.mark.parametrize(
    "given", [pd.DataFrame({"axe": ["owl", "axe"]}), {"axe": "owl", "b": "axe"}]
)
def test_labels_are_not_taken_for_texts(given):
    assert MODEL.vectors(given).tolist() == [[1, 0], [0, 1]]


def test_a_table_of_several_columns_is_refused():
    table = pd.DataFrame({"owl": ["owl"], "essay": ["axe"]})
    with pytest.raises(ws.WslabError, match="2 columns"):
        MODEL.similarities(table)
    with pytest.raises(ws.WslabError, match="2 columns"):
        texts.leave_out(ws.Corpus.from_texts(["owl"]), table)


@pytest.mark.parametrize(
    "option", [{}, {"phrases": ["new york"]}, {"language": "fr"}, {"tokeniser": "whitespace"}]
)
@pytest.mark.parametrize("column", ["Text", "essay"])
def test_a_text_is_left_out_however_the_corpus_was_cut(option, column):
    corpus = ws.load_corpus([SEEN, "A bat flew."], **option)
    assert texts.leave_out(corpus, pd.DataFrame({column: [SEEN]})).size == 3


@pytest.mark.parametrize("options", [{"n": 0}, {"n": 1.5}, {"seed": -1}, {"texts": [SEEN]}])
def test_bad_arguments_for_pairs_get_a_sentence(options):
    table = pd.DataFrame({"title": ["a", "b"], "text": [f"{SEEN} " * 5] * 2})
    with pytest.raises(ws.WslabError, match=r"whole number|columns"):
        texts.sentence_pairs(**{"texts": table} | options)
