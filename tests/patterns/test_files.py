"""Every bundled pattern, on the sentences that its file says it must and must not match."""

import tomllib

import pytest

from wslab._base.paths import bundled
from wslab.corpus.annotation.parser import DEFAULT_MODEL, parse
from wslab.methods.contexts.patterns.matcher import match

ENTRIES = [
    pytest.param(entry, id=f"{path.stem}: {entry['name']}")
    for path in sorted((bundled("data") / "patterns").glob("*.toml"))
    for entry in tomllib.loads(path.read_text("utf-8"))["pattern"]
]


def extracted(pattern, sentence):
    found = match(pattern, parse(DEFAULT_MODEL, [0], [sentence]))
    return sorted(found["target"] + " " + found["feature"])


@pytest.mark.parametrize("entry", ENTRIES)
def test_a_pattern_finds_exactly_its_examples_pairs(entry):
    assert entry["finds"]
    for sentence, pairs in entry["finds"].items():
        assert extracted(entry["pattern"], sentence) == sorted(pairs), sentence


@pytest.mark.parametrize("entry", ENTRIES)
def test_a_pattern_passes_over_near_misses(entry):
    assert entry["misses"]
    for sentence in entry["misses"]:
        assert extracted(entry["pattern"], sentence) == [], sentence
