"""One contract for every class of model, and every named recipe wherever a model is taken."""

import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import wslab as ws
from wslab.cli import app
from wslab.methods.named import RECIPES

BIRDS, TOOLS = ["owl", "hen", "duck", "swan"], ["saw", "axe", "file", "drill"]
TASK = {"bird": BIRDS, "tool": TOOLS}
FRAMES = {
    "bird": ["the {} flies over the lake", "a feathered {} lays an egg", "every {} builds a nest"],
    "tool": ["he cuts wood with the {}", "a sharp {} lay in the shed", "she sharpens her {} daily"],
}
VECTORS = ws.Word2Vec(dims=8, window=2, epochs=30, sample=0, min_count=1)
MODELS = {
    "recipe": ws.Recipe(),
    "reduced": ws.Recipe().vary(rank=4),
    "first order": ws.FirstOrder(),
    "word2vec": VECTORS,
    "joined": ws.Joined(ws.Recipe(), VECTORS, ws.FirstOrder()),
    "ranker": ws.Ranker([ws.FirstOrder(), VECTORS], weights=[1, 0, 3, 0, 0]),
}
each_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)


@pytest.fixture(scope="module")
def corpus():
    lines = [frame.format(word) for name in TASK for word in TASK[name] for frame in FRAMES[name]]
    return ws.Corpus.from_texts(lines * 5)


@each_model
def test_a_model_prints_as_the_python_that_rebuilds_it(model):
    assert isinstance(model, ws.Model)
    assert eval(repr(model), {"ws": ws}) == model == pickle.loads(pickle.dumps(model))
    assert hash(copy.deepcopy(model)) == hash(model)


@each_model
def test_what_it_builds_knows_its_words_and_their_distances(model, corpus):
    built = model.build(corpus, [*BIRDS, "unicorn"])
    assert "owl" in built and "Owl" in built and "unicorn" not in built
    distances = built.distances(["owl"], ["hen", "duck"], "cosine")
    assert distances.shape == (1, 2) and np.isfinite(distances).all(axis=None)


@each_model
def test_score_is_the_score_of_what_it_builds(model, corpus):
    result = model.score(corpus, TASK)
    assert result.summary == ws.score(model.build(corpus, BIRDS + TOOLS), TASK).summary
    assert result.summary["coverage"] == 1
    assert json.loads(json.dumps(result.record))["recipe"]["code"] == repr(model)


@each_model
def test_a_result_and_its_model_can_be_sent_to_a_worker(model, corpus):
    result = model.score(corpus, TASK)
    again = pickle.loads(pickle.dumps(result))
    assert again.record == result.record
    pd.testing.assert_frame_equal(again.interval(n=2), result.interval(n=2))
    pd.testing.assert_frame_equal(again.model.distances(BIRDS), result.model.distances(BIRDS))


@pytest.mark.parametrize("name", ["recipe", "reduced"])
def test_a_result_that_was_sent_still_leads_to_its_lines(name, corpus):
    result = MODELS[name].score(corpus, TASK)
    lines = ws.explain(pickle.loads(pickle.dumps(result)), "owl", "hen").lines()
    assert len(lines) and lines.equals(ws.explain(result, "owl", "hen").lines())


@each_model
def test_neighbours_are_other_words_and_an_unknown_word_is_refused(model, corpus):
    words = list(model.neighbours(corpus, "Owl", n=3)["word"])
    assert len(set(words)) == 3 and "owl" not in words
    assert set(model.neighbours(corpus, "owl", among=4)["word"]) <= set(corpus.vocabulary.index[:4])
    with pytest.raises(ws.WslabError, match="unicorn"):
        model.neighbours(corpus, "unicorn")


@each_model
def test_vary_takes_each_of_the_settings_and_nothing_else(model):
    for name, value in model.settings().items():
        if value not in (..., None):
            assert model.vary(**{name: value}) == model
    with pytest.raises(ws.WslabError, match="colour"):
        model.vary(colour=3)
    assert model.vary(unit="lemma").settings()["unit"] == "lemma"


@pytest.mark.parametrize(
    ("context", "change"),
    [
        (ws.Patterns(), {"cap": 7}),
        (ws.SecondOrder(), {"min_link": 3}),
        (ws.Window(), {"close_gaps": True}),
        (ws.Links(), {"longest": 2}),
        (ws.Coordination(), {"conjunctions": ("en",)}),
    ],
)
def test_vary_reaches_the_fields_of_a_context(context, change):
    for model in (ws.Recipe(context=context), ws.Joined(ws.Recipe(context=context), VECTORS)):
        assert model.vary(**change).settings().items() >= change.items()
    with pytest.raises(ws.WslabError, match="longest"):
        ws.FirstOrder().vary(longest=3)


@each_model
def test_a_sweep_scores_any_model(model, corpus):
    table = ws.sweep(corpus, TASK, model, seed=[0, 1])
    assert table["purity"][0] == model.score(corpus, TASK).summary["purity"]


@each_model
def test_the_explorer_shows_any_model_and_follows_its_controls(model, corpus):
    explorer = ws.explore(corpus, TASK, model)
    assert explorer.result.summary == model.score(corpus, TASK).summary
    assert explorer.picture.page.map
    if model.settings().get("window", ...) is not ...:
        explorer.controls["window"].choose(1)
        assert explorer.setting.recipe == model.vary(window=1)
    for place, tab in enumerate(explorer.tabs):
        explorer.controls["tab"].selected_index = place
        assert "Traceback" not in tab.view.page.above


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_every_named_recipe_runs_in_the_explorer_a_sweep_and_the_command(name, sample, tmp_path):
    task = tmp_path / "task.csv"
    words = {"noun": ["art", "film", "acid", "water"], "verb": ["use", "make", "take"]}
    ws.load_task(words).table.to_csv(task, index=False)
    model = ws.load_recipe(name)
    purity = model.score(sample, task).summary["purity"]
    assert ws.explore(sample, task, model).result.summary["purity"] == purity
    assert list(ws.sweep(sample, task, model, seed=[0])["purity"]) == [purity]
    done = CliRunner().invoke(app, ["score", "sample", str(task), "--recipe", name, "--json"])
    assert json.loads(done.stdout)["purity"] == purity
