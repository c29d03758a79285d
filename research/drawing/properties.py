"""A stand-in for McRae's features of the 44 nouns, from WordNet."""

from drawing.lexicon import Row
from wslab import load_task
from wslab.io import nltk_data
from wslab.scoring.datasets.norms import all_forms, names_of, related_senses

# The nouns whose first sense in WordNet is not the one that the workshop's classes mean.
SENSES = {
    "chicken": 2, "peacock": 2, "turtle": 2, "cherry": 3, "banana": 2, "pineapple": 2,
    "mushroom": 5, "corn": 3, "lettuce": 3, "onion": 3, "hammer": 2, "bowl": 3,
}  # fmt: skip


def features() -> list[Row]:
    """Each noun's hypernyms, parts and substances, the commonest first by WordNet's own counts."""
    rows: dict[tuple[str, str], Row] = {}
    for word in load_task("nouns").words:
        sense = nltk_data.wordnet().synset(f"{word}.n.{SENSES.get(word, 1):02}")
        found = []
        for relation, other in related_senses(sense):
            if names := [name for name in names_of(other) if name != word]:
                count = sum(lemma.count() for lemma in other.lemmas())
                found.append((-count, names[0], relation, "|".join(all_forms(names, "n"))))
        for _, name, relation, answers in sorted(found):
            row = {"word": word, "property": name, "relation": relation, "answers": answers}
            rows.setdefault((word, name), row)
    return list(rows.values())
