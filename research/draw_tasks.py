"""Draw the task tables of data/tasks from WordNet, the Brown corpus and EAT.

    python research/draw_tasks.py [path/to/ea-thesaurus.json]

The draws see gold data and the word frequencies of `english`, and never a word space.
"""

import argparse
import csv
from pathlib import Path
from random import Random

from drawing import analogies, association, categories, pairs, pools, properties, senses
from drawing.lexicon import Lexicon, Row

SEED = 2008
TASKS = Path(__file__).resolve().parents[1] / "data" / "tasks"


def draw(lexicon: Lexicon, eat_path: Path | None) -> dict[str, list[Row]]:
    """Each table by name. Each has its own generator, so that a change to one spares the rest."""
    dominant, first = senses.dominant_senses(lexicon), senses.first_noun_senses(lexicon)
    tables = {
        "synonyms": pairs.synonyms(lexicon, dominant, Random(SEED)),
        "distance": pairs.distance(lexicon, dominant, Random(SEED)),
        "semantic-categories": categories.semantic(lexicon, first),
        "syntactic-categories": categories.syntactic(lexicon),
        "noun-pool": pools.nouns(lexicon, first),
        "verb-pool": pools.verbs(lexicon),
        "analogies": analogies.analogies(lexicon, Random(SEED)),
        "properties": properties.features(),
    }
    if eat_path:
        eat = association.Thesaurus(eat_path, lexicon)
        parts = association.split_cues(eat, Random(SEED))
        for task in (association.discrimination, association.correlation, association.prediction):
            name = f"association-{task.__name__}"
            tables[name] = task(eat, parts, Random(f"{SEED} {name}"))
    return tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("eat", type=Path, nargs="?", help="EAT as JSON, for the association sets")
    parser.add_argument("--to", type=Path, default=TASKS, help="the folder to write to")
    arguments = parser.parse_args()
    if arguments.eat and not arguments.eat.is_file():
        parser.error(f"there is no file {arguments.eat}")

    arguments.to.mkdir(parents=True, exist_ok=True)
    for name, rows in draw(Lexicon(), arguments.eat).items():
        with (arguments.to / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
        print(f"{name}: {len(rows)} rows")


if __name__ == "__main__":
    main()
