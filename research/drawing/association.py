"""The three free-association sets, from the Edinburgh Associative Thesaurus (EAT)."""

import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

from drawing.lexicon import Lexicon, Row

TRAIN_TO_TEST = 3
# Six bands of strength, the last of which takes all from 0.6 up.
BAND_PERCENT, BANDS = 12, 6


class Thesaurus:
    """EAT's answers. Strengths are shares of all answers, including those that no task may use."""

    def __init__(self, path: Path, lexicon: Lexicon) -> None:
        self.answers: dict[str, Counter[str]] = {}
        for cue, entries in json.loads(path.read_text("utf-8")).items():
            answers = self.answers.setdefault(cue.lower(), Counter())
            for entry in entries:
                answers.update({response.lower(): int(count) for response, count in entry.items()})
        words = {word for word in lexicon.words if word.isalpha()}
        # Each usable cue's usable responses, strongest first.
        self.responses: dict[str, list[str]] = {}
        for cue in sorted(self.answers.keys() & words):
            ranked = sorted((-count, word) for word, count in self.answers[cue].items())
            usable = [
                word
                for _, word in ranked
                if word in words and word != cue and f"{cue} {word}" not in lexicon.offensive
            ]
            if len(usable) >= 2:
                self.responses[cue] = usable

    def strength(self, cue: str, response: str) -> float:
        return self.answers[cue][response] / self.answers[cue].total()

    def band(self, cue: str, response: str) -> int:
        percent = 100 * self.answers[cue][response] // self.answers[cue].total()
        return min(percent // BAND_PERCENT, BANDS - 1)

    def has_clear_first(self, cue: str) -> bool:
        """Whether the first response has strength 0.4 or more, and three times the second's."""
        first = self.responses[cue][0]
        runner_up = self.answers[cue].most_common(2)[1][1]
        return self.strength(cue, first) >= 0.4 and self.answers[cue][first] >= 3 * runner_up

    def pair(self, cue: str, response: str) -> Row:
        return {
            "cue": cue,
            "response": response,
            "strength": round(self.strength(cue, response), 4),
        }

    def reverse(self, cue: str, response: str) -> Row:
        """The strength from response to cue: empty where the response was never shown as a cue."""
        shown = self.answers.get(response)
        return {"reverse_strength": round(self.strength(response, cue), 4) if shown else ""}


def split_cues(eat: Thesaurus, random: Random) -> dict[str, list[str]]:
    """One split for all three sets: of each four cues of like strength, one is for testing."""
    cues = sorted(
        eat.responses,
        key=lambda cue: (eat.has_clear_first(cue), eat.strength(cue, eat.responses[cue][0])),
    )
    parts: dict[str, list[str]] = {"test": [], "train": []}
    for start in range(0, len(cues), TRAIN_TO_TEST + 1):
        block = cues[start : start + TRAIN_TO_TEST + 1]
        random.shuffle(block)
        parts["test"] += block[:1]
        parts["train"] += block[1:]
    return parts


def _draw(
    parts: dict[str, list[str]],
    random: Random,
    test_size: int,
    strata: list[Callable[[str], list[str]]],
) -> list[tuple[str, int, str, str]]:
    """(part, stratum, cue, response), with no cue twice.

    A stratum gives a cue's eligible responses. List the scarcest strata first.
    """
    items = []
    for part, cues in parts.items():
        size = test_size * (TRAIN_TO_TEST if part == "train" else 1)
        used: set[str] = set()
        for number, eligible in enumerate(strata):
            drawn = []
            for cue in random.sample(cues, len(cues)):
                if len(drawn) < size and cue not in used and (responses := eligible(cue)):
                    drawn.append((part, number, cue, random.choice(responses)))
                    used.add(cue)
            if len(drawn) < size:
                raise SystemExit(f"EAT gives {len(drawn)} {part} items where {size} are needed.")
            items += drawn
    return sorted(items)


def discrimination(eat: Thesaurus, parts: dict[str, list[str]], random: Random) -> list[Row]:
    """First responses, responses given once, and pairs of cues never given for each other."""
    types: dict[str, Callable[[str], list[str]]] = {
        "FIRST": lambda cue: [r for r in eat.responses[cue] if eat.strength(cue, r) > 0.5],
        "HAPAX": lambda cue: [r for r in eat.responses[cue] if eat.answers[cue][r] == 1],
        "RANDOM": lambda cue: [
            other
            for other in eat.responses
            if other != cue and not eat.answers[cue][other] and not eat.answers[other][cue]
        ],
    }
    return [
        {"cue": cue, "response": response, "type": list(types)[number], "part": part}
        for part, number, cue, response in _draw(parts, random, 100, list(types.values()))
    ]


def correlation(eat: Thesaurus, parts: dict[str, list[str]], random: Random) -> list[Row]:
    """The same number of pairs from each band of strength."""

    def in_band(band: int) -> Callable[[str], list[str]]:
        return lambda cue: [r for r in eat.responses[cue] if eat.band(cue, r) == band]

    strata = [in_band(band) for band in reversed(range(BANDS))]
    return [
        {**eat.pair(cue, response), **eat.reverse(cue, response), "part": part}
        for part, _, cue, response in _draw(parts, random, 240 // BANDS, strata)
    ]


def prediction(eat: Thesaurus, parts: dict[str, list[str]], random: Random) -> list[Row]:
    """Cues with one clear first response."""

    def clear_first(cue: str) -> list[str]:
        return eat.responses[cue][:1] if eat.has_clear_first(cue) else []

    return [
        {
            **eat.pair(cue, response),
            "second": eat.responses[cue][1],
            "second_strength": round(eat.strength(cue, eat.responses[cue][1]), 4),
            **eat.reverse(cue, response),
            "part": part,
        }
        for part, _, cue, response in _draw(parts, random, 200, [clear_first])
    ]
