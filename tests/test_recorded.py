import numpy as np
import pytest
import record
from recording.inputs import code_of, fingerprints
from recording.tables import as_table

import wslab as ws
from wslab import recorded as module
from wslab.corpus.annotation import parser
from wslab.io import nltk_data
from wslab.methods.named import RECIPES
from wslab.recorded import recorded, recorded_counts
from wslab.replication.table import stated
from wslab.spaces import reduction


@pytest.mark.slow
@pytest.mark.parametrize("name", record.steps())
def test_no_recipe_or_task_has_changed_since_it_was_recorded(name, shared, monkeypatch):
    if not (nltk_data.find("wordnet") and nltk_data.find("verbnet3")):
        pytest.skip("needs WordNet and VerbNet")
    monkeypatch.setenv("WSLAB_DATA", str(shared / "gold"))
    assert record.changed(name) == [], f"run research/record.py --only {name}"


def test_a_new_lemmatiser_or_solver_outdates_a_record(monkeypatch):
    before = fingerprints("")
    monkeypatch.setattr(parser, "CORRECTIONS", parser.CORRECTIONS + 1)
    monkeypatch.setattr(reduction, "EDITION", reduction.EDITION + 1)
    assert {key for key, now in fingerprints("").items() if now != before[key]} == {
        "lemmatiser",
        "solver",
    }


def test_a_step_includes_the_modules_that_it_imports():
    assert "def as_table" in code_of("recording.syntax")


def test_a_change_is_noticed_but_not_a_comment(monkeypatch):
    code = 'ws.load_recipe("hal").vary(window=2).score(corpus, "nouns")'
    before = fingerprints(code)
    assert fingerprints(f"import os\n{code}  # why") == before and "task nouns" in before
    assert fingerprints(code.replace("2", "3"))["code"] != before["code"]
    monkeypatch.setitem(RECIPES, "hal", ws.Recipe())
    assert fingerprints(code)["recipe hal"] != before["recipe hal"]


def test_every_stated_claim_has_a_recorded_verdict():
    found = recorded("claims")[["of", "id"]]
    assert sorted(found.to_numpy().tolist()) == sorted(
        stated()[["paper", "id"]].to_numpy().tolist()
    )


def test_a_table_of_counts_weighs_as_the_corpus_does(sample, tmp_path, monkeypatch):
    counts = ws.count(sample, ws.Window(2), ["king", "river", "null", "war"], dims=500)
    (tmp_path / "recorded" / "counts").mkdir(parents=True)
    table = as_table(counts, "near", own_labels=True)
    table.to_csv(tmp_path / "recorded" / "counts" / "mine.csv.xz", index=False)
    monkeypatch.setattr(module, "bundled", lambda _: tmp_path)
    ours = recorded_counts("mine").weight("pmi").to_frame().rename(columns=lambda c: c[5:])
    expected = counts.weight("pmi").to_frame()
    assert np.allclose(ours, expected.loc[ours.index, ours.columns]) and ours.shape[1] > 100
    assert list(recorded_counts("mine", dims=1).columns) == ["near:the"]
    with pytest.raises(ws.WslabError, match="choose from near"):
        recorded_counts("mine", ["far"])


def test_the_bundled_counts_give_the_recorded_scores():
    space = recorded_counts("relations-verbs", ["cc:or"]).weight("ppmi")
    row = recorded("relations-scores").query("task == 'verbs' and system == 'cc:or'").iloc[0]
    found = ws.score(space, "verbs", method="rb").summary
    assert found["entropy"] == pytest.approx(row["entropy"], abs=1e-4)


@pytest.mark.parametrize("relations", ["(", "*", ["formal", "fromal"], 3])
def test_bad_relations_get_a_sentence(relations):
    with pytest.raises(ws.WslabError, match=r"no regular expression|no relation"):
        recorded_counts("qualia-50", relations)
