import numpy as np
import pandas as pd
import pytest

import wslab as ws

# Rows are clusters, and each digit is the count of one class.
PRINTED = {
    "Shaoul & Westbury, Table 2": ("000010 010000 300000 000011 235366 200550", 0.719, 0.386),
    "Van de Cruys, Figure 1": ("000012 104520 000005 000030 680000 000070", 0.334, 0.682),
    "Van de Cruys, Figure 2": ("004500 000070 600000 000007 000060 180000", 0.118, 0.886),
    "Van de Cruys, Figure 3": ("00151 51400 52000 07500 05004", 0.463, 0.600),
    "Van de Cruys, Figure 4": ("08100 12051 70300 22004 03600", 0.464, 0.667),
}


@pytest.mark.parametrize("source", PRINTED)
def test_confusion_matrices_give_their_printed_scores(source):
    rows, entropy, purity = PRINTED[source]
    table = np.array([list(row) for row in rows.split()], int)
    labels, classes = (np.repeat(axis.ravel(), table.ravel()) for axis in np.indices(table.shape))
    assert round(ws.entropy(labels, classes), 3) == entropy
    assert round(ws.purity(labels, classes), 3) == purity


def test_a_cluster_from_clutos_manual():
    # A second, pure cluster for each absent class makes the classes seven and adds no entropy.
    classes = [*np.repeat(range(7), [46, 528, 265, 8, 0, 0, 6]), 4, 5]
    labels = [0] * 853 + [1, 2]
    assert ws.entropy(labels, classes) * 855 / 853 == pytest.approx(0.461, abs=5e-4)
    assert ws.purity(labels[:853], classes[:853]) == pytest.approx(0.619, abs=5e-4)


def test_words_are_matched_by_name_and_a_missing_one_is_misplaced():
    labels = pd.Series({"pen": 1, "owl": 0, "hen": 0, "unscored": 0})
    classes = {"owl": "bird", "hen": "bird", "pen": "tool", "cup": "tool"}
    assert (ws.purity(labels, classes), ws.entropy(labels, classes)) == (0.75, 0.25)


@pytest.mark.parametrize(
    ("labels", "classes", "message"),
    [([0, 1], ["a"], "2 labels and 1 classes"), ({"x": 0}, {"y": "a"}, "no word in common")],
)
def test_labels_must_fit_the_classes(labels, classes, message):
    with pytest.raises(ws.WslabError, match=message):
        ws.purity(labels, classes)


def test_versleys_verb_clusters_give_his_printed_scores():
    table_5 = """breathe cry drink eat, drive fly ride run walk, carry pull push send,
        acquire buy lend pay sell, break destroy die kill fall, feel look notice smell smile,
        check evaluate repair request suggest, know remember listen read speak talk,
        arrive enter leave rise move forget"""
    labels = pd.Series({w: i for i, words in enumerate(table_5.split(",")) for w in words.split()})
    classes = ws.load_task("verbs").table.set_index("word")["class"]
    assert set(labels.index) == set(classes.index)
    assert round(ws.entropy(labels, classes), 3) == 0.218
    assert round(ws.purity(labels, classes), 3) == 0.778
