"""Noticing that the English parser is about to read another language."""

import pandas as pd

from wslab._base.errors import warn
from wslab._base.paths import bundled

# Those with a trained spaCy model, and some widely written others. The first wins a tie.
LANGUAGES = (
    "es fr de pt ru it nl zh ja ko ar hi id tr fa pl uk ro el cs hu sv he da fi nb ca hr lt sl mk"
)
CLEARLY_ENGLISH = 0.3  # share of stop words: English prose has about a half
TELLING = 0.15  # of another language's


def english_stop_words() -> list[str]:
    return (bundled("data") / "stop-words.txt").read_text("utf-8").split()


def warn_if_not_english(name: str, frequencies: pd.Series) -> None:
    """Judge by whose stop words make up most of the tokens of the commonest words."""
    words = frequencies[frequencies.index.str.contains(r"[^\W\d]")]  # numbers tell nothing
    shares = words.groupby(words.index.str.lower()).sum() / words.sum()
    english = shares[shares.index.isin(english_stop_words())].sum()
    if english > CLEARLY_ENGLISH and frequencies.sum() > 1_000:
        return  # and spare spaCy's slow import

    from spacy.util import get_lang_class

    stops = {
        language.__name__: shares[shares.index.isin(language.Defaults.stop_words)]
        for language in map(get_lang_class, LANGUAGES.split())
    }
    likeliest = max(stops, key=lambda language: stops[language].sum())
    if len(stops[likeliest]) > 1 and stops[likeliest].sum() > max(1.5 * english, TELLING):
        seems = f"seems to be {likeliest}"
    elif shares[~shares.index.str.contains("[a-z]")].sum() > 0.5:
        seems = "is in a language with another script"
    else:
        return
    warn(
        f"The corpus {name} {seems}, but gets its lemmas, tags and parses from spaCy's model of "
        "English; name a model of its own language, with ws.load_corpus(..., parser=...)."
    )
