"""The live map: its JSON, and then its use in JupyterLab under Chromium."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import wslab as ws
from tests.browser import chromium, open_notebook
from wslab import ui
from wslab.ui.widgets.live_map import explanation, map_of

TEXTS = ["An owl flies.", "A bat flies.", "My cup broke.", "A jug broke.", "The hen flies."]
TOY = ws.Corpus.from_texts(TEXTS)
CLASSES = {"animal": ["owl", "bat"], "thing": ["cup", "jug"]}
CELLS = [
    "import time\nimport wslab as ws\nfrom wslab import ui\nwiki = ws.load_vectors('wikipedia')",
    "ws.explore(ws.load_corpus('english'), 'nouns')",
    "rows = {'<img src=x>': [1, 0], '$a$': [1, 1], 'b': [0, 1]}\n"
    "import pandas as pd\n"
    "ws.explore(ws.Space.from_frame(pd.DataFrame(rows).T * 1.0), list(rows))",
    "ws.explore(wiki, 'wordsim353')",
    "from wslab._base.parallel import progress\n"
    "def slow(steps):\n"
    "    for _ in progress(range(steps), doing='Dawdling'):\n"
    "        time.sleep(0.05)\n"
    "    return 'done'\n"
    "ui.panel(slow, steps={'one': 1, 'many': 5_000, 'some': 30})",
]


def test_a_map_is_plain_json_with_each_words_facts():
    words = json.loads(json.dumps(map_of(ws.Recipe().score(TOY, CLASSES))))["words"]
    owl, bat, cup, _ = words
    assert (owl["class"], owl["frequency"], owl["neighbours"][0]) == ("animal", 1, "bat")
    assert owl["cluster"] == bat["cluster"] != cup["cluster"] and "owl" not in owl["neighbours"]


def test_a_click_gets_the_shared_contexts_and_their_lines():
    found = explanation(ws.Recipe().score(TOY, CLASSES), ["owl", "bat"])
    assert found["contexts"] == [{"context": "flies", "share": 1}]
    assert found["lines"] == [["An", "owl", "flies."], ["A", "bat", "flies."]]


def test_a_plain_list_is_drawn_for_a_corpus_and_a_space():
    for source in (TOY, ws.Recipe().build(TOY)):
        page = ws.explore(source, ["owl", "bat", "cup"]).snapshot()
        assert "3 words in 2 clusters" in page.above and "nan" not in page.above and page.picture


def test_an_added_word_is_drawn_and_not_scored():
    explorer = ws.explore(TOY, CLASSES)
    assert explorer.picture.map.answer({"text": " Hen, "})["word"] == "hen"
    clusters = {word["word"]: word["cluster"] for word in explorer.picture.map.data["words"]}
    assert clusters["hen"] == clusters["owl"] and explorer.result.summary["purity"] == 1
    assert "not in the corpus" in explorer.picture.map.answer({"text": "yak"})["text"]


@pytest.mark.parametrize("of_space", [False, True])
def test_a_word_is_added_once_and_one_of_the_task_keeps_its_spelling(of_space):
    widget = ws.explore(ws.count(TOY) if of_space else TOY, ["Owl", "bat", "cup"])
    said = [widget.views[0].map.answer({"text": text})["word"] for text in ("owl", "hen", "Hen")]
    assert (said, widget.controls["added"].value) == (["Owl", "hen", "hen"], "hen")


def test_a_panel_shows_a_result_with_its_coverage_and_a_live_map():
    result = ws.Recipe().score(TOY, CLASSES | {"yak": ["yak", "ox"]})
    page = ui.panel(lambda n: result, n=[1, 2]).view.page
    assert "coverage 0.67" in page.above and "Missing: yak, ox" in page.above and page.map
    assert ui.panel(lambda n: ui.plot_map(result), n=[1, 2]).view.page.map
    assert not ui.panel(lambda n: ui.plot_map(result, title="Mine"), n=[1, 2]).view.page.map


def test_a_word_in_two_spellings_is_clustered_once():
    table = pd.DataFrame({"word": ["owl", "Owl", "bat", "cup"], "class": list("aaab")})
    assert ws.explore(TOY, table).result.task.words == ["owl", "bat", "cup"]


@pytest.mark.slow
def test_a_box_takes_a_forms_usual_lemma_and_says_so():
    corpus = ws.Corpus.from_texts(
        ["She saw the bird. They saw a dog. We saw it. The saw is sharp."]
    )
    tagged = corpus.by("lemma/tag")
    page = ui.panel(lambda word: ui.typed_word(word, tagged), word="Saw").view.page
    assert "“Saw” is read as see/VERB." in page.text
    assert ui.typed_word("Bird", corpus) == "bird"


@pytest.fixture(scope="module")
def lab(english):
    if chromium() is None:
        pytest.skip("needs Chromium on the path, and the Python package playwright")
    with open_notebook(CELLS, {"WSLAB_OFFLINE": "1", "WSLAB_DATA": ""}, width=1280) as lab:
        lab.run_all()
        yield lab


def dot(widget, word):
    return widget.locator(f'[data-word="{word}"] .dot')


def marked(widget, kind):
    return set(widget.locator(f".words .{kind} text").all_text_contents())


def places(widget):
    script = "dots => dots.map(d => d.transform.baseVal[0].matrix).map(m => [m.e, m.f])"
    return np.array(widget.locator("[data-word]").evaluate_all(script))


@pytest.mark.slow
class TestInTheBrowser:
    def test_all_44_labels_show_and_none_overlap(self, lab):
        labels = lab.widgets()[0].locator(".words text:visible")
        boxes = labels.evaluate_all("all => all.map(t => t.getBoundingClientRect().toJSON())")
        assert len(boxes) == 44
        for a, b in combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            assert min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) < 1

    def test_hover_names_a_word_and_lights_its_neighbours(self, lab, english):
        explorer = lab.widgets()[0]
        dot(explorer, "owl").hover()
        nearest = ws.Recipe().build(english, ws.load_task("nouns").words).neighbours("owl", 5)
        assert marked(explorer, "lit") == {"owl", *nearest["word"]}
        tip = explorer.locator(".tip").inner_text()
        assert "class bird" in tip and f"seen {english.frequency('owl')} times" in tip

    def test_a_click_explains_a_word_and_a_second_the_pair(self, lab, english):
        explorer = lab.widgets()[0]
        dot(explorer, "chicken").click()
        explorer.get_by_text("Why is chicken near its cluster?").wait_for()
        dot(explorer, "duck").click()
        explorer.get_by_text("Why is chicken near duck?").wait_for()
        contexts = ws.explain(ws.Recipe().score(english, "nouns"), "chicken", "duck").contexts
        shown = explorer.locator(".contexts span").all_inner_texts()
        assert shown == list(contexts["context"][:8])
        explorer.locator(".contexts button").nth(1).click()
        explorer.locator(".line", has_text=shown[1]).first.wait_for()

    def test_a_new_setting_moves_the_words_a_little_and_marks_some(self, lab):
        explorer = lab.widgets()[0]
        before = places(explorer)
        lab.drag(explorer, "window", 2 / 9)
        lab.settle()
        moved = np.linalg.norm(places(explorer) - before, axis=1).mean()
        assert 0 < moved < np.linalg.norm(before - before.mean(axis=0), axis=1).mean()
        assert 0 < len(marked(explorer, "changed")) < 22

    def test_search_finds_a_word_or_adds_it(self, lab):
        explorer = lab.widgets()[0]
        box = explorer.locator("input[type=search]")
        for typed, said in [
            ("OWL", "Why is owl"),
            ("Dolphin", "Why is dolphin"),
            ("zzq", "not in"),
        ]:
            box.fill(typed)
            box.press("Enter")
            explorer.locator(".details", has_text=said).wait_for()
        assert marked(explorer, "chosen") == {"dolphin"} and len(places(explorer)) == 45

    def test_the_keyboard_points_chooses_zooms_and_pans(self, lab):
        explorer = lab.widgets()[0]
        lab.page.mouse.move(0, 0)
        picture = explorer.locator(".wslab-map svg")
        picture.press("Escape")
        lab.settle()
        before = places(explorer)
        for key in ("ArrowRight", "Enter", "+"):
            picture.press(key)
        assert marked(explorer, "chosen") == {ws.load_task("nouns").words[0]}
        zoomed = places(explorer)
        np.testing.assert_allclose(zoomed.std(axis=0), 1.5 * before.std(axis=0), rtol=1e-3)
        picture.press("Shift+ArrowLeft")
        np.testing.assert_allclose(places(explorer) - zoomed, [[40, 0]] * len(zoomed), atol=0.01)

    def test_words_stay_text(self, lab):
        widget = lab.widgets()[1]
        dot(widget, "<img src=x>").click()
        widget.locator(".details", has_text="Why is <img src=x> near").wait_for()
        assert "<img src=x>" in widget.locator(".tip").inner_text()
        assert widget.locator(".wslab-map img").count() == 0 and "$a$" in marked(widget, "lit")

    def test_a_rated_pair_is_named(self, lab):
        widget = lab.widgets()[2]
        dot(widget, "tiger – tiger").hover()
        assert "tiger – tiger" in widget.locator(".tip").inner_text()

    def test_slow_work_shows_its_progress_and_can_be_interrupted(self, lab):
        panel = lab.widgets()[3]
        lab.control(panel, "steps").locator("select").select_option(index=1)
        panel.get_by_text("Dawdling").wait_for()
        lab.call("sessionContext.session.kernel.interrupt")
        panel.get_by_text("This was interrupted").wait_for()
        lab.control(panel, "steps").locator("select").select_option(index=2)  # bars still work
        panel.get_by_text("done").wait_for()

    def test_a_score_is_marked_while_a_cell_runs(self, lab):
        mark = "w => getComputedStyle(w, '::after').content"
        explorer = lab.widgets()[0]
        assert explorer.evaluate(mark) == "none"
        lab.page.evaluate(
            """() => { const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = 0;
            notebook.activeCell.model.sharedModel.source += "\\ntime.sleep(2)";
            jupyterapp.commands.execute("notebook:run-cell"); }"""
        )
        lab.page.wait_for_function(f"w => ({mark})(w) != 'none'", arg=explorer.element_handle())
        assert "waiting" in explorer.evaluate(mark)
        lab.settle()

    def test_typed_words_survive_a_new_kernel(self, lab):
        explorer, classes = lab.widgets()[0], "sky: sun, moon\nsea: ship, whale"
        box = explorer.locator("input[type=search]")
        box.fill("tiger")
        box.press("Enter")
        dot(explorer, "tiger").wait_for(state="attached")
        explorer.locator(".lm-TabBar-tab", has_text="Your words").click()
        explorer.locator("textarea").fill(classes)
        lab.settle()
        lab.start()
        lab.run_all()
        explorer = lab.widgets()[0]
        assert explorer.locator("textarea").input_value() == classes
        assert dot(explorer, "tiger").count() == 1
