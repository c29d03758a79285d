"""Models of whole texts, and five tests of them: ``from wslab import texts``.

`LSA`, `Topics` and `WordSum` compare texts in the same way, so each test takes any of them.
"""

from wslab.texts.materials import load_texts, sentence_pairs
from wslab.texts.model import TextModel, WordSum, words_of
from wslab.texts.scorers import (
    category_separation,
    leave_out,
    order_recovery,
    paragraph_coherence,
    sentence_similarity,
    title_rank,
)
from wslab.texts.trained import LSA, Topics
from wslab.texts.vectoriser import TextVectoriser

__all__ = [
    "LSA",
    "TextModel",
    "TextVectoriser",
    "Topics",
    "WordSum",
    "category_separation",
    "leave_out",
    "load_texts",
    "order_recovery",
    "paragraph_coherence",
    "sentence_pairs",
    "sentence_similarity",
    "title_rank",
    "words_of",
]
