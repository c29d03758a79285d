"""Analogies from WordNet's inflections and its antonyms."""

from itertools import permutations
from random import Random

from drawing.lexicon import Lexicon, Row
from wslab.io.nltk_data import wordnet

PAIRS, QUESTIONS = 20, 150  # in a section, at most
INFLECTIONS = {"-es": ("n", "es"), "-er": ("a", "er"), "-ing": ("v", "ing")}


def analogies(lexicon: Lexicon, random: Random) -> list[Row]:
    usable = {w for w in lexicon.words - lexicon.stop_words if not lexicon.is_name(w)}
    sections: dict[str, set[tuple[str, str]]] = {"opposite": set()}
    for name, (tag, ending) in INFLECTIONS.items():
        forms = (form for form in usable if form.endswith(ending))
        sections[name] = {(_base(form, tag), form) for form in forms}
    for word in usable:
        for lemma in wordnet().lemmas(word, "a")[:1]:
            sections["opposite"] |= {
                (min(word, o.name()), max(word, o.name())) for o in lemma.antonyms()
            }
    rows: list[Row] = []
    for name, found in sections.items():
        pairs = [pair for pair in sorted(found) if set(pair) <= usable]
        pairs = sorted(pairs, key=lambda pair: -min(map(lexicon.frequency.get, pair)))[:PAIRS]
        questions = [
            (*one, *other) for one, other in permutations(pairs, 2) if not {*one} & {*other}
        ]
        for question in random.sample(questions, min(QUESTIONS, len(questions))):
            rows.append(
                dict(
                    zip(["a", "b", "c", "answer"], question, strict=True),
                    section=name.replace("-", "ending "),
                )
            )
    return rows


def _base(form: str, tag: str) -> str:
    """The word that this is an inflection of; empty if there is not just one."""
    names = {name for sense in wordnet().synsets(form, tag) for name in sense.lemma_names()}
    stems = {name for name in names if len(name) < len(form) and form.startswith(name[:-1])}
    return stems.pop() if len(stems) == 1 else ""
