"""Semantic categories from WordNet, and syntactic ones from the Brown corpus's tags."""

import re
from collections import Counter, defaultdict

from drawing.lexicon import Lexicon, Row
from drawing.senses import Synset
from wslab.io import nltk_data

# A word belongs to the first category that has its first sense below one of these senses.
CATEGORIES = {
    "bird": "bird.n.01",
    "mammal": "placental.n.01",
    "fruit": "edible_fruit.n.01",
    "seasoning": "flavorer.n.01",
    "alcoholic drink": "alcohol.n.01",
    "garment": "garment.n.01",
    "fabric": "fabric.n.01",
    "furniture": "furniture.n.01",
    "room": "room.n.01",
    "dwelling": "housing.n.01",
    "weapon": "weapon.n.01",
    "tool": "tool.n.01",
    "land vehicle": "wheeled_vehicle.n.01",
    "watercraft": "vessel.n.02",
    "container": "vessel.n.03",
    "metal": "metallic_element.n.01",
    "body part": "external_body_part.n.01",
    "disease": "disease.n.01",
    "emotion": "emotion.n.01",
    "crime": "crime.n.01",
    "science": "science.n.01",
    "weather": "atmospheric_phenomenon.n.01",
    "body of water": "body_of_water.n.01",
    "landform": "geological_formation.n.01",
    "relative": "relative.n.01",
    "scientist": "scientist.n.01",
    "criminal": "criminal.n.01",
    "dish": "dish.n.02",
    "writing": "literary_composition.n.01",
    "drug": "drug.n.01",
    "building": "building.n.01",
    "machine": "machine.n.01",
    "performer": "performer.n.01",
    "gas": "gas.n.02",
    "military unit": "military_unit.n.01",
    "currency": "monetary_unit.n.01",
    "month": "gregorian_calendar_month.n.01",
    "country": "country.n.02",
    "city": "city.n.01",
    "us state": "american_state.n.01",
}
NAMED = {"month", "country", "city", "us state"}
CATEGORY_SIZE = 10
# Model-labelled: words whose first sense is not the everyday one, or that are too general.
MISFITS = """beef livestock mankind poultry windfall savoury generic vintage liquor mini laundry
    yoke bar counter camp lager forecastle harem maul ark gig pest gall spite petty violation
    weather hood runner gyro storyline dose alcohol jersey medicine surgery partner fowl punk
    assembly website starter air sky enemy armour battery geek zany joker architecture torrent"""

TAGS = {
    "nn": "singular noun",
    "nns": "plural noun",
    "nn$": "possessive noun",
    "np": "proper noun",
    "jj": "adjective",
    "cd": "number",
    "rb": "adverb",
    "vb": "base verb",
    "vbz": "third-person verb",
    "vbd": "past tense",
    "vbg": "present participle",
    "vbn": "past participle",
}
TAG_SIZE = 100


def semantic(lexicon: Lexicon, senses: dict[str, Synset]) -> list[Row]:
    """The ten commonest words of each category, no two of one sense."""
    rows: list[Row] = []
    for category, words in members_of(lexicon, senses, CATEGORIES, set(MISFITS.split())).items():
        if len(words) < CATEGORY_SIZE:
            raise SystemExit(f"WordNet gives only {len(words)} words for {category}.")
        rows += [{"word": word, "category": category} for word in words[:CATEGORY_SIZE]]
    return rows


def members_of(
    lexicon: Lexicon, senses: dict[str, Synset], categories: dict[str, str], left_out: set[str]
) -> dict[str, list[str]]:
    """Each category's words, the commonest first."""
    found: dict[str, list[str]] = {}
    free = lexicon.commonest_first(senses.keys() - left_out)
    above = {word: set(senses[word].closure(_parents)) for word in free}
    for category, names in categories.items():
        roots = set(map(nltk_data.wordnet().synset, names.split()))
        members = [word for word in free if roots & above[word]]
        chosen = found[category] = []
        for word in members:
            if lexicon.is_name(word) == (category in NAMED) and not any(
                senses[word] == senses[other] for other in chosen
            ):
                chosen.append(word)
        free = [word for word in free if word not in members]
    return found


def _parents(sense: Synset) -> list[Synset]:
    return sense.hypernyms() + sense.instance_hypernyms()


def syntactic(lexicon: Lexicon) -> list[Row]:
    """For each tag, the words that Brown most often gives it, in two thirds of their uses."""
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for _, content in nltk_data.files("brown", r"c[a-z]\d\d"):
        for token in content.decode().lower().split():
            word, _, tag = token.rpartition("/")
            tags[word][re.sub(r"-(tl|hl|nc)", "", tag)] += 1  # Titles, headlines, cited words.

    rows: list[Row] = []
    for tag, category in TAGS.items():
        counts = {
            word: tags[word][tag]
            for word in lexicon.words - lexicon.stop_words
            if (len(word) > 2 or word.isdigit())
            and 3 * tags[word][tag] >= 2 * tags[word].total() > 0
        }
        chosen = sorted(counts, key=lambda word: (-counts[word], word))[:TAG_SIZE]
        rows += [{"word": word, "category": category} for word in chosen]
    return rows
