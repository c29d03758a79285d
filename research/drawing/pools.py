"""Stand-ins for the pools of nouns and verbs, from WordNet."""

from collections import defaultdict

from drawing.categories import CATEGORIES, MISFITS, NAMED, members_of
from drawing.lexicon import Lexicon, Row
from drawing.senses import Synset
from wslab import load_task
from wslab.io.nltk_data import wordnet
from wslab.scoring.datasets.pools import LEAST_WORDS, MOST_WORDS

MORE = {
    "insect": "arthropod.n.01",
    "fish": "aquatic_vertebrate.n.01",
    "vegetable": "vegetable.n.01",
    "tree": "woody_plant.n.01",
    "herb": "herb.n.01",
    "instrument": "musical_instrument.n.01",
    "belief": "doctrine.n.01",
    "trait": "trait.n.01",
    "time": "time_period.n.01",
    "payment": "payment.n.01",
}
# Model-labelled.
GROUPS = {
    "animal": "bird, mammal, insect, fish",
    "vegetable": "fruit, vegetable, tree, herb",
    "artifact": "garment, furniture, dwelling, weapon, tool, land vehicle, watercraft, container, "
    "machine, instrument",
}
ABSTRACT = ["emotion", "crime", "science", "belief", "trait", "time", "payment"]


def _workshop_words() -> set[str]:
    return {word for name in ("nouns", "verbs", "concreteness") for word in load_task(name).words}


def nouns(lexicon: Lexicon, senses: dict[str, Synset]) -> list[Row]:
    """The commonest words of the semantic categories, and of some more."""
    group_of = {name: group for group, names in GROUPS.items() for name in names.split(", ")}
    categories = {name: root for name, root in (CATEGORIES | MORE).items() if name not in NAMED}
    left_out = _workshop_words() | set(MISFITS.split())
    rows: list[Row] = []
    for name, words in members_of(lexicon, senses, categories, left_out).items():
        group = group_of.get(name, "")
        coarse = {
            "class_3": group,
            "class_2": group if group in ("", "artifact") else "natural",
            "concreteness": "HI" if group else "LO" * (name in ABSTRACT),
        }
        if len(words) >= LEAST_WORDS:
            rows += [
                {"word": word, "class": name, "pool": "WordNet", **coarse}
                for word in words[:MOST_WORDS]
            ]
    return rows


def verbs(lexicon: Lexicon) -> list[Row]:
    """Words that are mostly verbs, by the root above their first sense."""
    classes = defaultdict(list)
    for word in lexicon.commonest_first(lexicon.words - lexicon.stop_words - _workshop_words()):
        senses = wordnet().lemmas(word, "v")
        if 2 * sum(s.count() for s in senses) > sum(s.count() for s in wordnet().lemmas(word)):
            classes[min(root.name() for root in senses[0].synset().root_hypernyms())].append(word)
    return [
        {"word": word, "class": root, "pool": "WordNet"}
        for root, words in sorted(classes.items())
        if len(words) >= LEAST_WORDS
        for word in words[:MOST_WORDS]
    ]
