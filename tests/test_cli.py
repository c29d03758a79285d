import json
import os
import subprocess
import sys
from io import StringIO

import pandas as pd
import pytest

import wslab as ws
from wslab._base.errors import warn
from wslab.cli import lab, main
from wslab.methods.named import RECIPES


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["wslab", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


def first_column(out):
    return [line.split()[0] for line in out.splitlines()]


def test_the_nouns_cluster_on_english(run, english):
    code, out, _ = run("score", "english", "nouns", "--window", 2, "--json")
    summary = json.loads(out)
    assert code == 0 and summary["coverage"] == 1 and summary["purity"] >= 0.70


def test_each_flag_reaches_the_recipe(run, sample):
    changes = {"window": 4, "dims": 300, "weighting": "probability", "metric": "hellinger"}
    flags = [f"--{name}={value}" for name, value in changes.items()]
    _, out, err = run("score", "sample", "wordsim353", *flags, "--json")
    assert json.loads(out) == ws.Recipe().vary(**changes).score(sample, "wordsim353").summary
    assert "skipped" in err


def test_a_users_own_files(run, tmp_path):
    text, task = tmp_path / "text.txt", tmp_path / "task.csv"
    text.write_text("owls fly high\n\nbats fly high\n\npens write well\n", "utf-8")
    task.write_text("word,class\nowls,a\nbats,a\npens,b\ncups,b\n", "utf-8")
    _, out, _ = run("score", text, task, "--window", 1)
    assert "0.750" in out and "cups (a missing word counts as misplaced)" in out


def test_neighbours(run, sample):
    _, out, _ = run("neighbours", "sample", "two", "-n", 3, "--json")
    words = [row["word"] for row in json.loads(out)]
    assert len(words) == 3 and "three" in words
    assert first_column(run("neighbours", "sample", "two", "-n", 3)[1]) == words


def test_neighbours_prints_further_columns_and_warnings_plainly(run, sample, monkeypatch):
    def neighbours(*arguments):
        warn("Few words.")
        table = pd.DataFrame({"word": ["owl"], "distance": [0.25], "frequency": [31]})
        table.attrs["among"] = "Among 9 words."
        return table

    monkeypatch.setattr(ws.Recipe, "neighbours", neighbours)
    code, out, err = run("neighbours", "sample", "bat")
    assert (code, out.split()) == (0, ["owl", "0.2500", "frequency", "31"])
    assert err == "Warning: Few words.\nAmong 9 words.\n"


def test_a_glob_is_one_corpus_on_windows_too(run, tmp_path, monkeypatch):
    class Windows:
        name = "nt"

        def __getattr__(self, name):
            return getattr(os, name)

    monkeypatch.setattr("typer.core.os", Windows())
    (tmp_path / "a.txt").write_text("owls fly")
    (tmp_path / "b.txt").write_text("bats fly")
    code, out, _ = run("neighbours", tmp_path / "*.txt", "owls", "-n", 1)
    assert (code, first_column(out)) == (0, ["bats"])


@pytest.mark.slow
def test_copy_only_says_where_and_starts_nothing(run, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setattr(lab, "open_lab", None)
    command = "lab", "--copy-only", "--folder", tmp_path / "work"
    assert "not '--studnet'" in run(*command, "--studnet")[0]
    code, out, _ = run(*command, "--student")
    assert code == 0 and str(tmp_path / "work") in out and "student edition" in out
    assert len(list(tmp_path.glob("work/*.ipynb"))) == 20


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("score absent.txt nouns", "absent.txt"),
        ("score empty.txt nouns", "empty.txt"),
        ("score latin.txt nouns", "encoding"),
        ("score sample absent.csv", "absent.csv"),
        ("score sample empty.txt", "empty.txt is empty"),
        ("score sample latin.txt", "latin.txt is not in the expected encoding"),
        ("score sample nuons", "did you mean 'nouns'"),
        ("score sample nouns --metric cosin", "did you mean 'cosine'"),
        ("score sample nouns --recipe defualt", "did you mean 'default'"),
        ("score sample nouns --weighting pmi --metric kl", "negative weights"),
        ("score sample nouns --ways 99", "ask for fewer clusters"),
        ("neighbours sample watter", "'water'"),
        ("neighbours sample water --recipe word2vec --metric kl", "no setting 'metric'"),
        ("sweep sample nouns --vary recipe=hal,best", "not a setting with values"),
    ],
)
def test_bad_input_gets_one_sentence(command, message, run, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.txt").touch()
    (tmp_path / "latin.txt").write_text("word,class\ncafé,a\n", "latin-1")
    error, out, _ = run(*command.split())
    assert message in error and "\n" not in error and out == ""


def test_sweep_writes_a_table_and_cache_lists_its_store(tmp_path):
    from typer.testing import CliRunner

    from wslab.cli import app

    out = tmp_path / "scores.csv"
    grid = ["--window", "1, 2", "--dims", "100,all", "--vary", "side=left"]
    assert (
        CliRunner().invoke(app, ["sweep", "sample", "nouns", *grid, "--out", str(out)]).exit_code
        == 0
    )
    rows = [line.split(",")[:3] for line in out.read_text("utf-8-sig").splitlines()]
    assert rows[:3] == [["window", "dims", "side"], ["1", "100", "left"], ["1", "all", "left"]]
    assert len(out.with_suffix(".csv.jsonl").read_text().splitlines()) == len(rows) == 5
    assert "corpus sample" in CliRunner().invoke(app, ["cache"]).output


@pytest.mark.parametrize(
    "model",
    [
        ws.Recipe(),
        ws.FirstOrder(),
        ws.Word2Vec(dims=8, epochs=2, sample=0, min_count=1),
        ws.Joined(ws.Recipe(), ws.FirstOrder()),
        ws.Ranker([ws.FirstOrder(), ws.Recipe()], weights=[1, 0, 3, 0, 0]),
    ],
    ids=lambda model: type(model).__name__,
)
def test_the_commands_take_a_model_of_any_class(model, run, tmp_path, monkeypatch):
    monkeypatch.setitem(RECIPES, "mine", model)
    text, task = tmp_path / "text.txt", tmp_path / "task.csv"
    text.write_text("owls fly high\n\nbats fly high\n\npens write well\n\n" * 5, "utf-8")
    task.write_text("word,class\nowls,a\nbats,a\npens,b\n", "utf-8")
    corpus, flags = ws.load_corpus(text), ["--recipe", "mine"]
    summary = model.score(corpus, task).summary
    assert json.loads(run("score", text, task, *flags, "--json")[1]) == summary
    nearest = list(model.neighbours(corpus, "owls")["word"])
    assert first_column(run("neighbours", text, "owls", *flags)[1]) == nearest
    table = pd.read_csv(StringIO(run("sweep", text, task, *flags, "--vary", "seed=0")[1]))
    assert list(table["purity"]) == pytest.approx([summary["purity"]])


def test_the_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "wslab", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "neighbours" in done.stdout and "typer" in imported
    assert imported.isdisjoint({"numpy", "pandas", "nbformat"})


def test_the_options_for_reading_reach_the_corpus(run, tmp_path):
    (text := tmp_path / "text.txt").write_text("Café! flies\n\nbat flies", "latin-1")
    flags = "--encoding", "latin-1", "--tokenised", "--keep-case"
    assert "Café!" in first_column(run("neighbours", text, "bat", *flags)[1])
