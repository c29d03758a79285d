"""Making two corpora comparable: a word must mean the same in both, and no text be shared."""

import numpy as np
import pandas as pd

from wslab._base.errors import WslabError
from wslab.corpus.corpus import Corpus, check_corpus

SHORTEST = 100  # tokens: two shorter documents may be alike by chance


def comparable(corpus: Corpus, other: Corpus) -> Corpus:
    """The other corpus in the first one's unit, unless they were cut or annotated differently."""
    check_corpus(corpus)
    check_corpus(other)
    ours, theirs = (each.store.tokenising._asdict() for each in (corpus, other))
    if options := [name for name in ours if ours[name] != theirs[name]]:
        raise WslabError(
            f"{corpus.name} and {other.name} were cut into words with a different "
            f"{' and '.join(f'{name}=' for name in options)}, so their counts cannot be compared; "
            "load both in the same way."
        )
    other = other.by(corpus.unit)
    first, second = (each.record().get("annotation") for each in (corpus, other))
    if first != second:
        raise WslabError(
            f"The annotation of {corpus.name} is {first}, and that of {other.name} is {second}, so "
            "their lemmas cannot be compared; annotate both in the same way, with one parser and "
            "corpus.annotate(), or compare their words."
        )
    return other


def the_rest(reference: Corpus, corpus: Corpus) -> Corpus:
    """The reference without the corpus's documents, if the two have any text in common."""
    ours, theirs = corpus.view.selection, reference.view.selection
    if corpus.store.fingerprint != reference.store.fingerprint:
        digests = _digests(reference)
        shared = digests.index[digests.isin(_digests(corpus))]
    elif ours.times_at(theirs.starts).any() or theirs.times_at(ours.starts).any():
        shared = reference.documents.index.intersection(corpus.documents.index)
    else:
        return reference
    if not reference.documents["tokens"].drop(shared).any():
        raise WslabError(
            f"Every document of {reference.name} is also in {corpus.name}, so nothing is left to "
            "compare with; give a reference that has other documents."
        )
    return reference.without(shared)


def _digests(corpus: Corpus) -> pd.Series:
    """For each long document, a number that depends only on its words, and so not on its store."""
    layer, numbers = corpus.store.layer, corpus.documents.index
    starts = layer.sentence_starts[corpus.store.document_starts]
    numbers = numbers[np.diff(starts)[numbers] >= SHORTEST]
    hashes = pd.util.hash_array(layer.vocabulary, categorize=False)
    sums = [hashes[layer.words[starts[n] : starts[n + 1]]].sum() for n in numbers]
    return pd.Series(sums, numbers, np.uint64)
