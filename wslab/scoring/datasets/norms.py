"""The gold standard of property generation: features, each widened to the words that name it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from wslab._base.cache import cached
from wslab.io import nltk_data
from wslab.scoring.datasets.gold import feature_norms

GOLD_SIZE = 10
TOO_GENERAL = {
    "entity", "physical_entity", "object", "whole", "matter", "solid", "substance",
    "living_thing", "organism", "natural_object", "artifact", "instrumentality", "article",
}  # fmt: skip


def mcrae(words: Iterable[str] | None = None, most: int = GOLD_SIZE) -> pd.DataFrame:
    """All of McRae's features, or the `most` most produced for each of `words`."""
    table = feature_norms()
    if words is not None:
        table = table[table["word"].isin(list(words))].groupby("word").head(most)
    nltk_data.require("wordnet", purpose="Widening McRae's features to sets of words")
    return table.assign(answers=table["property"].map(answers))


def related_senses(sense: Any) -> Iterator[tuple[str, Any]]:
    for kind in {kind for path in sense.hypernym_paths() for kind in path}:
        if kind.lemma_names()[0] in TOO_GENERAL:
            continue
        if kind != sense:
            yield "superordinate", kind
        yield from (("component", part) for part in kind.part_meronyms())
        yield from (("made_of", substance) for substance in kind.substance_meronyms())


@cached
def answers(feature: str) -> str:
    """The feature's last word and the synonyms of its commonest sense, in all their forms."""
    wordnet = nltk_data.wordnet()
    *before, last = feature.lower().split("_")
    forms = []
    for word in last.split("/"):
        forms.append(word)
        for tag in _likely_tags(before, word):
            if base := base_form(word, tag):
                forms += all_forms([base, *names_of(wordnet.synsets(base, tag)[0])], tag)
                break
    return "|".join(dict.fromkeys(forms))


def _likely_tags(before: list[str], word: str) -> str:
    is_behaviour = before[-1:] in (["-"], ["cannot"]) and before[0] != "eg"  # beh_-_flies
    if is_behaviour or (word.endswith("ing") and before[-1:] in (["for"], ["by"])):
        return "vnar"
    return "anvr" if before in (["is"], ["tastes"], ["smells"], ["feels"]) else "nvar"


def base_form(word: str, tag: str) -> str | None:
    """`wings` is an entry of its own in WordNet, but far rarer than `wing`."""
    lemmas = [lemma for sense in nltk_data.wordnet().synsets(word, tag) for lemma in sense.lemmas()]
    bases = [lemma for lemma in lemmas if word in _forms(lemma.name().lower(), tag)]
    best = max(bases, key=lambda lemma: (lemma.count(), -len(lemma.name())), default=None)
    return best.name().lower() if best else None


def names_of(sense: Any) -> list[str]:
    # Shorter ones are symbols such as `US` and `He`, which would match function words.
    return [name.lower() for name in sense.lemma_names() if name.isalpha() and len(name) > 2]


def all_forms(words: Iterable[str], tag: str) -> list[str]:
    return list(dict.fromkeys(form for word in words for form in _forms(word, tag)))


def _forms(word: str, tag: str) -> list[str]:
    """A noun with its plural, or a verb with its inflections."""
    if tag not in "nv":
        return [word]
    irregular = _irregular(tag).get(word, [])
    stem = re.sub(r"(?<=[^aeiou])y$", "i", word)
    forms = [word, stem + ("es" if stem != word or re.search("([sxz]|[cs]h)$", word) else "s")]
    if tag == "v":
        if not any(form.endswith("ing") for form in irregular):
            forms.append(re.sub(r"(?<=[^e])e$", "", word) + "ing")
        doubles = f"{word}{word[-1]}ing" in irregular  # its past is listed too, or is like `cut`
        if not doubles and all(form.endswith(("ing", "s")) for form in irregular):
            forms.append(stem.removesuffix("e") + "ed")
    return forms + irregular


@cached
def _irregular(tag: str) -> dict[str, list[str]]:
    forms: dict[str, list[str]] = {}
    for _, content in nltk_data.files("wordnet", "noun.exc" if tag == "n" else "verb.exc"):
        for form, *bases in map(str.split, content.decode().splitlines()):
            for base in bases:
                forms.setdefault(base, []).append(form)
    return forms
