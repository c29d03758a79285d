"""Keeping test texts out of training, by finding their words in the corpus."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from wslab._base.arrays import Numbers
from wslab._base.cache import cached
from wslab.corpus import sequences
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.corpus.store.tokenising import Tokenising
from wslab.corpus.view import View
from wslab.texts.model import Text, as_texts, words_of

# A paragraph is known by its first words. Fewer than the least would match by chance.
OPENING, LEAST = 15, 8
TEXT_COLUMNS = r"(?i)^\s*text[ _]?[12]?\s*$"


def leave_out(corpus: Corpus, *tests: pd.DataFrame | Iterable[Text]) -> Corpus:
    """The corpus without any document that holds a paragraph of the test texts.

    A paragraph is known by its first 15 words; one of under 8 is too short to tell.

    Parameters
    ----------
    corpus
        The text that a model is to learn from.
    *tests
        Each is a table with the column `text` (or `text1` and `text2`), or a list of texts.

    Returns
    -------
    Corpus

    Examples
    --------
    >>> import wslab as ws
    >>> from wslab import texts
    >>> seen = "An owl sat in the old oak all night."
    >>> texts.leave_out(ws.Corpus.from_texts([seen, "A bat flew."]), [seen]).size
    3
    """
    check_corpus(corpus)
    texts: list[Text] = []
    for test in tests:
        if isinstance(test, pd.DataFrame) and len(named := test.filter(regex=TEXT_COLUMNS).columns):
            test = test[named].to_numpy().ravel()
        texts += as_texts(test)
    return corpus.without(np.concatenate([np.zeros(0, np.int64), *holders(corpus, texts)]))


def holders(corpus: Corpus, texts: Iterable[Text]) -> list[Numbers]:
    """For each text, the numbers of the documents that hold one of its paragraphs."""
    return [_holders(corpus.by("word").view, text) for text in as_texts(texts)]


@cached
def _holders(view: View, text: Text) -> Numbers:
    paragraphs = words_of(text.split("\n") if isinstance(text, str) else [text])
    if isinstance(text, str) and (tokenising := view.store.tokenising) != Tokenising():
        paragraphs += [tokenising.cut(line) for line in text.split("\n") if line.strip()]
    openings = (p[:OPENING] for p in paragraphs if len(p) >= LEAST)
    starts = [sequences.runs(view, [_ids_of(view, w) for w in opening]) for opening in openings]
    sentences = view.layer.sentence_of(np.concatenate([np.zeros(0, np.int64), *starts]))
    return np.unique(view.store.document_of(sentences))


_ids_of = cached(sequences.ids_of)
