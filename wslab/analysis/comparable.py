"""Whether two corpora can be compared: a word must mean the same in both."""

from wslab._base.errors import WslabError
from wslab.corpus.corpus import Corpus, check_corpus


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
