"""No released name, argument or flag goes or narrows. scripts/pin_interface.py pinned them."""

import json

import pytest

import wslab as ws
from scripts import pin_interface

PINNED = json.loads(pin_interface.PINNED.read_text("utf-8"))
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def breaks(old, new):
    """The parameters for which a call that was right may now fail, or mean something else."""
    now = {name: (place, kind, default) for place, (name, kind, default) in enumerate(new)}
    found = []
    for place, (name, kind, default) in enumerate(old):
        at, new_kind, new_default = now.pop(name, (None, None, None))
        widened = new_kind == "POSITIONAL_OR_KEYWORD" and not kind.startswith("VAR")
        moved = kind in POSITIONAL and at != place
        if moved or not (new_kind == kind or widened) or default not in ("", new_default):
            found.append(name)
    required = (name for name, (_, kind, default) in now.items() if not default and kind[0] != "V")
    return [*found, *required]


@pytest.mark.parametrize(
    ("new", "broken"),
    [
        (lambda a, b=1, *, c=2: 0, []),
        (lambda a=0, b=1, c=2, d=3, **more: 0, []),
        (lambda a, b=1: 0, ["c"]),
        (lambda a, *, b=1, c=2: 0, ["b"]),
        (lambda a, b=5, *, c: 0, ["b", "c"]),
        (lambda a, x=0, b=1, *, c=2: 0, ["b"]),
        (lambda a, b=1, *, c=2, d: 0, ["d"]),
    ],
)
def test_the_check_tells_narrowing_from_widening(new, broken, monkeypatch):
    monkeypatch.setattr(ws, "count", lambda a, b=1, *, c=2: 0)
    old = pin_interface.parameters("wslab:count")
    monkeypatch.setattr(ws, "count", new)
    assert breaks(old, pin_interface.parameters("wslab:count")) == broken


@pytest.mark.parametrize("path", PINNED["names"])
def test_a_name_takes_what_it_took(path):
    old, new = PINNED["names"][path], pin_interface.parameters(path)
    assert new is None if old is None else breaks(old, new) == []


@pytest.mark.parametrize("command", PINNED["commands"])
def test_a_command_takes_what_it_took(command):
    old, new = PINNED["commands"][command], pin_interface.commands()[command]
    assert {flag: new.get(flag) for flag in old} == old
    assert [flag for flag, (_, required, *_) in new.items() if required and flag not in old] == []


@pytest.mark.parametrize("kind", PINNED["tables"])
def test_what_had_a_name_keeps_it(kind):
    assert PINNED["tables"][kind].items() <= pin_interface.tables()[kind].items()


def test_documented_attributes_stay():
    corpus = ws.Corpus.from_texts(["the owl hoots", "the bat flies", "a cup breaks"])
    result = ws.Recipe().score(corpus, {"animal": ["owl", "bat"], "thing": ["cup"]})
    attributes = [
        (corpus, "name size fingerprint unit code"),
        (result, "summary measure items details task model clusters"),
        (result.task, "name kind note"),
        (result.model, "rows columns matrix marginals frequencies record"),
        (result.clusters, "labels criterion method distances record"),
        (result.clusters.diagnose(), "labels"),
        (ws.explain(result, "owl"), "word others measure similarity contexts note"),
        (ws.FirstOrder().build(corpus), "record"),
        (ws.explore(corpus, result.task), "result python"),
    ]
    for thing, names in attributes:
        assert set(names.split()) <= set(dir(thing))
