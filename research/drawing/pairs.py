"""The synonym test and the distance comparison, from WordNet."""

from collections import defaultdict
from collections.abc import Callable
from itertools import combinations
from random import Random

from drawing.lexicon import Lexicon, Row
from drawing.senses import Synset, part_of_speech, share_stem, unrelated

FREQUENCY_RANKS = 30
PAIR_MIN_COUNT = 50
RELATIONS: list[tuple[int, Callable[[Synset], list[Synset]]]] = [
    (40, lambda sense: sense.part_holonyms() + sense.member_holonyms()),
    (80, lambda sense: [other.synset() for lemma in sense.lemmas() for other in lemma.antonyms()]),
    (80, lambda sense: sense.hypernyms() if sense.pos() == "n" and sense.min_depth() > 6 else []),
]


def _words_by_sense(lexicon: Lexicon, dominant: dict[str, Synset]) -> dict[Synset, list[str]]:
    words = defaultdict(list)
    for word in lexicon.commonest_first(list(dominant)):
        if not lexicon.is_name(word):
            words[dominant[word]].append(word)
    return dict(words)


def synonyms(lexicon: Lexicon, dominant: dict[str, Synset], random: Random) -> list[Row]:
    """One item for each sense that is the dominant one of two words."""
    by_sense = _words_by_sense(lexicon, dominant)
    ranked = defaultdict(list)
    for word in lexicon.commonest_first([word for words in by_sense.values() for word in words]):
        ranked[part_of_speech(dominant[word])].append(word)

    rows: list[Row] = []
    for sense, words in by_sense.items():
        pairs = [pair for pair in combinations(words, 2) if not share_stem(*pair)]
        if not pairs:
            continue
        word, answer = random.sample(pairs[0], 2)
        peers = ranked[part_of_speech(sense)]
        rank, count = peers.index(answer), lexicon.frequency[answer]
        pool = [
            peer
            for peer in peers[max(0, rank - FREQUENCY_RANKS) : rank + FREQUENCY_RANKS + 1]
            if 2 / 3 <= lexicon.frequency[peer] / count <= 3 / 2
            and unrelated(word, peer)
            and unrelated(answer, peer)
        ]
        if len(pool) >= 3:
            distractors = _numbered("distractor", random.sample(pool, 3))
            rows.append({"word": word, "answer": answer, **distractors})
    return sorted(rows, key=lambda row: str(row["word"]))


def distance(lexicon: Lexicon, dominant: dict[str, Synset], random: Random) -> list[Row]:
    """Related pairs with no word twice, each with ten controls from the other pairs."""
    word_for = {
        sense: words[0]
        for sense, words in _words_by_sense(lexicon, dominant).items()
        if lexicon.frequency[words[0]] >= PAIR_MIN_COUNT
    }
    pairs: list[tuple[str, str]] = []
    used: set[str] = set()
    for quota, relation in RELATIONS:
        links = {
            (word, word_for[other])
            for sense, word in word_for.items()
            for other in relation(sense)
            if other in word_for
        }
        goal = len(pairs) + quota
        for pair in random.sample(sorted(links), len(links)):
            if len(pairs) < goal and used.isdisjoint(pair) and not share_stem(*pair):
                pairs.append(pair)
                used.update(pair)
        if len(pairs) < goal:
            raise SystemExit(f"WordNet gives {len(pairs)} pairs where {goal} are needed.")

    rows: list[Row] = []
    for word, related in sorted(pairs):
        pool = [other for other in sorted(used - {related}) if unrelated(word, other)]
        controls = _numbered("control", random.sample(pool, 10))
        rows.append({"word": word, "related": related, **controls})
    return rows


def _numbered(column: str, words: list[str]) -> Row:
    return {f"{column}{number}": word for number, word in enumerate(words, 1)}
