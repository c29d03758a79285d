"""Each job on a Dask cluster of separate processes, one of which is killed midway."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd
import pytest

import wslab as ws
from wslab.corpus.annotation import parses
from wslab.corpus.store import encoder

pytestmark = pytest.mark.slow

distributed = pytest.importorskip("distributed")


class Killer(distributed.WorkerPlugin):
    """Kills the first worker that starts a second task. The marker file lets only one die."""

    def __init__(self, marker):
        self.marker, self.started = marker, 0

    def transition(self, key, start, finish, **_):
        self.started += finish == "executing"
        if self.started >= 2 and not self.marker.exists():
            self.marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as local,
        distributed.Client(local) as client,
    ):
        yield client


@pytest.fixture
def client(cluster, tmp_path):
    cluster.wait_for_workers(2)
    cluster.register_plugin(Killer(tmp_path / "killed"), name="killer")
    yield cluster
    cluster.unregister_worker_plugin("killer")
    assert (tmp_path / "killed").exists()


def test_encoding(client, sample, monkeypatch):
    monkeypatch.setattr(encoder, "SHARD_CHARACTERS", 50_000)
    texts = [" ".join(map(" ".join, sample.paragraphs(n))) for n in range(20)]
    there, here = ws.load_corpus(texts, executor=client), ws.load_corpus(texts)
    assert there.fingerprint == here.fingerprint
    assert ws.count(there).to_triples().equals(ws.count(here).to_triples())


def test_counting(client, sample):
    count = partial(ws.count, sample.subset(0.5), ws.Window(3, "separate"), min_count=3)
    there, here = (space.weight("ppmi") for space in (count(executor=client), count()))
    assert there.to_triples().equals(here.to_triples())


def test_sweeps(client, sample):
    grid = {"window": [1, 2, 3, 4], "metric": ["cosine", "kl"], "size": [0.5, None]}
    there = ws.sweep(sample, "wordsim353", executor=client, **grid)
    pd.testing.assert_frame_equal(there, ws.sweep(sample, "wordsim353", **grid))


def test_annotation(client, monkeypatch):
    pytest.importorskip("en_core_web_sm")
    monkeypatch.setattr(parses, "CHUNK", 4)
    texts = [f"The {n} geese were eating red apples." for n in range(24)]
    there, here = ws.Corpus.from_texts(texts), ws.Corpus.from_texts(texts)
    there.annotate(executor=client)
    here.annotate(workers=1)
    found, expected = (ws.count(c, ws.Dependencies(), unit="lemma") for c in (there, here))
    assert found.to_frame().equals(expected.to_frame()) and "goose" in found


def test_any_executor_will_do_and_nothing_else(sample):
    with ThreadPoolExecutor(2) as pool:
        there = ws.count(sample, targets=["war", "zq", "sea"], executor=pool)
    assert there.to_frame().equals(ws.count(sample, targets=["war", "zq", "sea"]).to_frame())
    with pytest.raises(ws.WslabError, match="not an executor"):
        ws.count(sample, executor="dask")
