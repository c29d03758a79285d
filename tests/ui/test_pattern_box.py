import pytest

import wslab as ws
from wslab import ui
from wslab.ui.testing import operate


@pytest.fixture(scope="module")
def corpus():
    return ws.Corpus.from_texts(["We like birds such as owls, and <b> too.", "A hen is here."])


def test_it_shows_matches_as_text_and_names_the_words_without(corpus):
    box = ui.pattern_box(corpus, ["owl", "hen"])
    assert "Extractions: 1" in box.snapshot().above and "No match for: hen" in box.snapshot().above
    assert "<td>bird</td>" in box.snapshot().below and "&lt;b&gt;" in box.snapshot().below
    box.controls["words"].value = ""
    assert "<td>owl</td>" in box.snapshot().below
    assert operate(box) == 2


def test_it_points_at_the_fault_in_a_pattern(corpus):
    box = ui.pattern_box(corpus, ["owl"])
    box.controls["pattern"].value = "target:[] <i>"
    assert "<pre>target:[] &lt;i&gt;\n          ^</pre>" in box.snapshot().above


def test_the_explorer_takes_patterns():
    texts = ["We saw owls, ducks and other birds.", "They sell knives, pens and other tools."]
    task = ws.load_task({"bird": ["owl", "duck"], "tool": ["knife", "pen"]})
    corpus, recipe = ws.Corpus.from_texts(texts), ws.load_recipe("katrenko").vary(unit="lemma")
    assert recipe.score(corpus, task).summary["purity"] == 1
    explorer = ws.explore(corpus, task, recipe)
    assert {"relations", "cap"} <= set(explorer.controls)
    explorer.close()
