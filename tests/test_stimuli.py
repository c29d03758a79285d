from math import log

import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab._base.errors import WslabWarning

TOY = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke", "an owl hoots"])
RAW = ws.Recipe(context=ws.Window(1), weighting="frequency")


def test_pairs_come_back_in_their_own_order_with_nothing_dropped():
    rows = [("Owl ", "bat"), ("owl", "wug"), (None, "cup"), ("an owl", "bat"), ("owl", "an")]
    table = pd.DataFrame(rows, [9, 9, 2, 1, 0], ["prime", "target"]).assign(rt=range(5))
    found = ws.measure(table, TOY, ("prime", "target"), RAW)
    pd.testing.assert_frame_equal(found[list(table)], table)
    assert found["prime_frequency"].tolist() == [2, 2, 0, 2, 2]
    np.testing.assert_allclose(found["similarity"], [12**-0.5, np.nan, np.nan, np.nan, 0])
    # "an" is half of owl's contexts, and a sixth of the corpus.
    np.testing.assert_allclose(found["pmi"], [np.nan, np.nan, np.nan, np.nan, log(3)])
    assert [problem[-14:] for problem in found["problem"]] == [
        *("", " in the corpus", " cell is empty", " with phrases=", ""),
    ]


def test_a_word_does_not_depend_on_the_other_stimuli(sample):
    alone = ws.measure(pd.DataFrame({"word": ["water"]}), sample)
    among = ws.measure(
        pd.DataFrame({"word": ["water", *sample.vocabulary.index[6000:6300]]}), sample
    )
    assert alone.iloc[0].tolist() == among.iloc[0].tolist() and alone["density"].item() > 0


def test_a_file_with_a_title_and_a_column_that_is_taken(tmp_path):
    (tmp_path / "s.csv").write_text("My stimuli\n\nWord;frequency\nowl;007\ncup;high\n")
    with pytest.warns(WslabWarning, match="corpus_frequency"):
        found = ws.measure(tmp_path / "s.csv", TOY)
    assert found[["frequency", "corpus_frequency"]].values.tolist() == [["007", 2], ["high", 1]]


def test_empty_and_unknown_tables_and_missing_columns():
    for rows in ([], [("wug", "blick")]):
        found = ws.measure(pd.DataFrame(rows, columns=["a", "b"]), TOY, ("a", "b"))
        assert len(found) == len(rows) and found["similarity"].isna().all()
    with pytest.raises(ws.WslabError, match="no column of words 'word'"):
        ws.measure(pd.DataFrame({"item": ["owl"]}), TOY)
