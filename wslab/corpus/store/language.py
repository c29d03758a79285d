"""What differs between languages, from spaCy's own data; and refusing a text of another one."""

import re
from contextlib import suppress
from functools import cache
from typing import Any

import pandas as pd
import polars as pl

from wslab._base.errors import WslabError, suggestion
from wslab._base.paths import bundled

# Those with a trained spaCy model, and some widely written others. The first wins a tie.
LANGUAGES = (
    "es fr de pt ru it nl zh ja ko ar hi id tr fa pl uk ro el cs hu sv he da fi nb ca hr lt sl mk"
)
ENGLISH = "en"
CLEARLY_ENGLISH = 0.3  # share of stop words: English prose has about a half
TELLING = 0.15  # of another language's
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"


def code_of(language: object) -> str:
    """spaCy's code for a language that is given as `fr`, `fr-CA` or `French`."""
    name = re.split("[-_]", str(language).strip().lower())[0]
    if name in (ENGLISH, "english"):
        return ENGLISH
    if re.fullmatch("[a-z]{2,3}", name):
        with suppress(ImportError):
            return str(_class(name).lang)
    named = {_class(code).__name__.lower(): code for code in LANGUAGES.split()}
    if name not in named:
        hint = suggestion(name, ["english", *named], "give a code such as 'fr' or 'de'")
        raise WslabError(f"spaCy knows no language {language!r}; {hint}")
    return named[name]


def _class(code: str) -> Any:
    from spacy.util import get_lang_class

    return get_lang_class(code)


def stop_words(code: str = ENGLISH) -> list[str]:
    if code == ENGLISH:
        return (bundled("data") / "stop-words.txt").read_text("utf-8").split()
    return sorted(_class(code).Defaults.stop_words)


def parser_for(code: str) -> str:
    return f"{code}_core_{'web' if code in (ENGLISH, 'zh') else 'news'}_sm"


@cache
def _tokeniser(code: str) -> Any:
    """By rules alone, since some languages' usual ones need other packages."""
    config = {"nlp": {"tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}}
    return _class(code).from_config(config).tokenizer


def without_elision(words: pl.Series, code: str) -> pl.Series:
    """A list for each word: *l'homme* is two words, and *aujourd'hui* one."""

    def parts(word: str) -> list[str]:
        tokens = [token.text for token in _tokeniser(code)(word)]
        elided = next((n for n, t in enumerate(tokens) if t[-1] not in "'’" or len(t) < 2), 0)
        return [*tokens[:elided], "".join(tokens[elided:])]

    lists = [parts(word) if "'" in word or "’" in word else [word] for word in words]
    return pl.Series(lists, dtype=pl.List(pl.String))


def ends_in_abbreviation(pieces: pl.Series, code: str) -> pl.Series:
    """Whether the last stop belongs to its word, as in *bzw.* or *am 3.*; a year's does not."""
    last = pieces.str.extract(r"(?:^|[\s(])(\p{L}[\p{L}.]{0,11}\.|\d\d?\.) +$")
    whole = [word for word in last.drop_nulls().unique() if len(_tokeniser(code)(word)) == 1]
    return last.is_in(whole).fill_null(False)


def count_unsegmented(sentences: pl.Series) -> float:
    """About how many sentences would have whole clauses as words."""
    some = sentences.gather_every(len(sentences) // 200 + 1)
    runs = some.str.contains(UNSPACED + "{4}") & ~some.str.contains(r"(\S +.*){3}")
    return float(runs.sum()) * len(sentences) / max(1, len(some))


def require_english(name: str, frequencies: pd.Series) -> None:
    """Judge by whose stop words make up most of the tokens of the commonest words."""
    words = frequencies[frequencies.index.str.contains(r"[^\W\d]")]  # numbers tell nothing
    shares = words.groupby(words.index.str.lower()).sum() / words.sum()
    english = shares[shares.index.isin(stop_words())].sum()
    if english > CLEARLY_ENGLISH and frequencies.sum() > 1_000:
        return  # and spare spaCy's slow import

    stops = {
        language.__name__: shares[shares.index.isin(language.Defaults.stop_words)]
        for language in map(_class, LANGUAGES.split())
    }
    likeliest = max(stops, key=lambda language: stops[language].sum())
    if len(stops[likeliest]) > 1 and stops[likeliest].sum() > max(1.5 * english, TELLING):
        seems = f"seems to be {likeliest}"
    elif shares[~shares.index.str.contains("[a-z]")].sum() > 0.5:
        seems = "is in a language with another script"
    else:
        return
    raise WslabError(
        f"The corpus {name} {seems}, so a model of English cannot give its lemmas, tags and "
        "parses; name its language or a model, with ws.load_corpus(..., language=, parser=). "
        "If it is English, give parser='en_core_web_sm'."
    )
