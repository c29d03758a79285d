from importlib.util import find_spec

import pytest

import wslab as ws
from wslab.corpus.annotation import usual
from wslab.ui.testing import operate
from wslab.ui.widgets.explorer import pages

pytestmark = pytest.mark.slow

needs_model = pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="needs en_core_web_sm")
TASK = {"animal": ["dog", "cat"], "fruit": ["apple", "pear"]}
TEXTS = [
    *(f"The hungry {animal} slept." for animal in TASK["animal"]),
    *(f"We ate a ripe {fruit}." for fruit in TASK["fruit"]),
] * 3


@pytest.mark.parametrize(
    ("context", "control", "value", "shown"),
    [
        (ws.Paragraphs(longest=7), "longest", None, "longest any"),
        pytest.param(
            ws.Dependencies(["det", "amod"]),
            "relations",
            ("amod",),
            "relations adjectives",
            marks=needs_model,
        ),
    ],
)
def test_a_context_brings_its_own_controls(context, control, value, shown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(usual, "BACKGROUND", 8)
    corpus, recipe = ws.Corpus.from_texts(TEXTS), ws.Recipe(context=context)
    explorer = ws.explore(corpus, TASK, recipe)
    assert not {"window", "side", "shape"} & set(explorer.controls)
    assert explorer.controls[control].chosen == getattr(context, control)
    explorer.controls[control].choose(value)
    assert explorer.setting.recipe == recipe.vary(**{control: value})
    assert explorer.result.summary["purity"] == 1
    assert shown in explorer.snapshot().above and explorer.tabs[0].view.page.picture
    neighbours = pages.word_report(explorer.setting, "dog", True)[0]
    assert neighbours.iloc[0, 0] == "cat"
    assert ("neighbour in the task" in neighbours) == (control == "relations")
    operate(explorer)
    assert list(ws.sweep(corpus, TASK, recipe, **{control: [value]})["purity"]) == [1]
