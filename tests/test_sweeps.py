import json
import os
import re
import shutil
import signal
import threading
import time
from functools import partial
from itertools import count, product
from pathlib import Path

import pytest
from scipy.spatial.distance import cdist

import wslab as ws
from scripts.pin_formats import TASK
from wslab._base.parallel import when_done

RECIPE = ws.Recipe(dims=500)
WORDS = {"a": ["two", "three", "water"], "b": ["he", "she", "four"], "c": ["oil", "city", "they"]}
BIRDS = {"bird": ["heron", "ibis"], "tree": ["oak"]}
RELEASED = Path(__file__).parent / "released" / "formats" / "89165d7"


@pytest.fixture
def toy():
    return ws.Corpus.from_texts(["a heron wades", "an ibis wades", "the oak falls"])


def test_each_row_is_that_settings_score(sample):
    grid = {"metric": ["cosine", "euclidean"], "window": [1, 5], "size": [0.5, None]}
    table = ws.sweep(sample, WORDS, RECIPE, **grid)
    expected = [
        {"metric": metric, "window": window, "size": size}
        | RECIPE.vary(metric=metric, window=window).score(sample.subset(size), WORDS).summary
        for metric, window, size in product(*grid.values())
    ]
    assert table.to_dict("records") == expected
    assert json.loads(json.dumps(table.attrs))["measure"] == "purity"


def test_values_get_readable_labels(sample):
    table = ws.sweep(sample, WORDS, context=[ws.Window(1)], metric=cdist, dims={"few": 50})
    assert table.iloc[0, :3].tolist() == ["Window(1)", "cdist", "few"]


def test_an_impossible_combination_leaves_its_reason(sample):
    table = ws.sweep(sample, WORDS, RECIPE, weighting=["pmi", "ppmi"], metric="kl")
    assert table["purity"].isna().tolist() == [True, False]
    assert "negative" in table["problem"][0] and table["problem"][1] == ""


def test_intervals(sample):
    table = ws.sweep(sample, "synonyms", RECIPE, interval=True, window=[2])
    expected = RECIPE.score(sample, "synonyms").interval()
    assert table[["low", "high"]].values.tolist() == expected.values.tolist()


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"widow": [1]}, "did you mean 'window'"),
        ({"metric": ["cosine", "cosin"]}, "did you mean 'cosine'"),
        ({"method": ["rbr", "rbrr"]}, "did you mean 'rbr'"),
        ({"window": []}, "no values"),
        ({"ways": [50, 60]}, "fewer clusters"),
    ],
)
def test_bad_grids(grid, message, sample):
    with pytest.raises(ws.WslabError, match=message):
        ws.sweep(sample, WORDS, RECIPE, **grid)


def test_a_sweep_resumes_from_its_file(sample, tmp_path, monkeypatch):
    path, scored, score = tmp_path / "results.jsonl", [], ws.Recipe.score

    def noted(recipe, *arguments, **options):
        scored.append(recipe.context.size)
        return score(recipe, *arguments, **options)

    whole = ws.sweep(sample, "wordsim353", window=[1, 2, 3])
    ws.sweep(sample, "wordsim353", results=path, window=[1, 2])
    path.write_bytes(path.read_bytes()[:-9])  # as a kill would leave it
    monkeypatch.setattr(ws.Recipe, "score", noted)
    for _ in range(2):
        assert ws.sweep(sample, "wordsim353", results=path, window=[1, 2, 3]).equals(whole)
    assert sorted(scored) == [2, 3]
    ws.sweep(sample.subset(0.5), "wordsim353", results=path, window=[1])
    assert scored[-1] == 1
    path.write_text("my notes")
    with pytest.raises(ws.WslabError, match="left alone"):
        ws.sweep(sample, "wordsim353", results=path, window=[1])


def test_held_out_selection_looks_at_the_development_task_only(sample):
    grid = {"window": [1, 5, 25]}
    table = ws.sweep(sample, "simlex999", choose_on="wordsim353", **grid)
    development = ws.sweep(sample, "wordsim353", **grid)["spearman"]
    assert list(table["development"]) == list(development)
    assert list(table["chosen"]) == list(development == development.max())
    assert f"Window({table.query('chosen')['window'].item()})" in table.attrs["chosen"]
    with pytest.raises(ws.WslabError, match="the test itself"):
        ws.sweep(sample, "simlex999", choose_on="simlex999", **grid)


@pytest.mark.parametrize(
    "grid",
    [
        {"seed": range(10**12)},
        {"window": count(1)},
        dict.fromkeys(["window", "dims", "seed", "min_count"], range(1, 101)),
    ],
)
def test_too_large_a_grid(grid, toy, tmp_path):
    with pytest.raises(ws.WslabError, match="limit of 100,000"):
        ws.sweep(toy, BIRDS, results=tmp_path / "results.jsonl", **grid)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("content", [b"\n", b"a,b\n1,2", b'{"text": "mine"}\n', b"[]", b"\xff\x00"])
def test_a_file_that_is_not_ours_is_left_alone(content, toy, tmp_path):
    (tmp_path / "mine").write_bytes(content)
    with pytest.raises(ws.WslabError, match="left alone"):
        ws.sweep(toy, BIRDS, results=tmp_path / "mine", window=[1])
    assert (tmp_path / "mine").read_bytes() == content


def test_a_read_only_file_is_read_but_not_added_to(toy, tmp_path):
    path = tmp_path / "results.jsonl"
    whole, before = ws.sweep(toy, BIRDS, results=path, window=[1]), path.read_bytes()
    path.chmod(0o444)
    assert ws.sweep(toy, BIRDS, results=path, window=[1]).equals(whole)
    with pytest.raises(ws.WslabError, match="read-only"):
        ws.sweep(toy, BIRDS, results=path, window=[2])
    assert path.read_bytes() == before


@pytest.mark.parametrize("origin", ["fresh", "released"])
def test_a_damaged_file_gives_the_same_table_or_is_refused(origin, tmp_path):
    corpus = ws.load_corpus(shutil.copytree(RELEASED / "quick", tmp_path / "quick"))
    code, grid = json.loads((RELEASED / "expected.json").read_bytes())["sweeps"]["recipe"].values()
    path = tmp_path / "results.jsonl"
    if origin == "released":
        shutil.copy(RELEASED / "sweep.jsonl", path)
    run = partial(ws.sweep, corpus, TASK, eval(code), results=path, window=grid["window"])
    whole, content = run(), path.read_bytes()
    ends = [found.start() for found in re.finditer(b"\n|$", content)]
    for cut in [0, *(end + step for end in ends[:3] for step in (-20, -3, -1, 0, 1))]:
        path.write_bytes(content[:cut])
        if 0 < cut < ends[0]:
            with pytest.raises(ws.WslabError, match="damaged"):
                run()
        else:
            assert run().equals(whole) and run().equals(whole)
        assert path.read_bytes().startswith(content[:cut])
    path.unlink()
    assert run().equals(whole)


@pytest.fixture
def interrupted(monkeypatch):
    """The first setting sends Ctrl-C's signal, and goes on once the event is set."""
    if os.name == "nt":
        pytest.skip("needs POSIX signals")
    go_on, score = threading.Event(), ws.Recipe.score

    def slow(recipe, *arguments, **options):
        if recipe.context.size == 1:
            time.sleep(0.2)  # until the sweep is waiting for it
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            assert go_on.wait(30)
        return score(recipe, *arguments, **options)

    monkeypatch.setattr(ws.Recipe, "score", slow)
    monkeypatch.setenv("WSLAB_THREADS", "1")
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has none
    signal.siginterrupt(signal.SIGINT, False)  # as Polars leaves it
    yield go_on
    go_on.set()
    signal.signal(signal.SIGINT, handler)


def test_ctrl_c_keeps_what_it_waits_for(interrupted, toy, tmp_path, monkeypatch):
    def waiting(future):
        interrupted.set()
        return when_done(future)

    monkeypatch.setattr("wslab.analysis.sweeps.when_done", waiting)
    with pytest.raises(KeyboardInterrupt):
        ws.sweep(toy, BIRDS, results=tmp_path / "results.jsonl", window=[1, 2, 3])
    _, row = (tmp_path / "results.jsonl").read_text().splitlines()
    assert "Window(1)" in json.loads(row)["key"]["recipe"]


def test_ctrl_c_waits_for_nothing_that_it_cannot_keep(interrupted, toy):
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        ws.sweep(toy, BIRDS, window=[1, 2, 3])
    assert any(not thread.daemon for thread in set(threading.enumerate()) - before)
