import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import wslab as ws
from wslab.texts import TextVectoriser

THEMES = [["ship", "sail", "wave", "port"], ["cow", "barn", "hay", "plough"]]
LABELS = [0, 1] * 15
TEXTS = [" ".join(np.random.default_rng(i).choice(THEMES[k], 6)) for i, k in enumerate(LABELS)]


@pytest.mark.parametrize("source", [None, ws.Recipe(), ws.count(ws.Corpus.from_texts(TEXTS))])
def test_in_a_cross_validated_pipeline(source):
    pipeline = make_pipeline(TextVectoriser(source), LogisticRegression())
    assert list(cross_val_score(pipeline, TEXTS, LABELS, cv=3)) == [1, 1, 1]


def test_it_learns_from_the_training_texts_alone():
    fitted = TextVectoriser().fit(TEXTS[::2])
    lengths = np.linalg.norm(fitted.transform(["ship sail", "cow", None]), axis=1)
    assert lengths == pytest.approx([1, 0, 0])
