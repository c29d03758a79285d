import gc
import os
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

import wslab as ws
from wslab._base import cache, memory
from wslab._base.cache import MemoryCache, cached, in_memory, on_disk

MB = 2**20


def test_the_least_recently_used_value_goes_first(monkeypatch):
    monkeypatch.setattr(memory, "budget", lambda: 2.5 * MB / cache.SHARE_OF_MEMORY)
    kept, made = MemoryCache(), []
    for key in ["a", "b", "a", "c", "a", "b", "too large", "too large"]:
        kept.get((key,), lambda key=key: made.append(key) or np.zeros(len(key) * MB, np.uint8))
    assert made == ["a", "b", "c", "b", "too large"]


def test_large_values_do_not_push_out_the_last_small_ones(monkeypatch):
    monkeypatch.setattr(memory, "budget", lambda: 41 * MB / cache.SHARE_OF_MEMORY)
    kept = MemoryCache()
    for key, megabytes in [*((n, 1) for n in range(30)), ("a", 20), ("b", 50), ("c", 20)]:
        kept.get((key,), lambda megabytes=megabytes: np.zeros(megabytes * MB, np.uint8))
    assert [key for key in [*range(30), *"abc"] if (key,) in kept] == [*range(20, 30), "c"]


def test_counts_and_results_share_one_budget(monkeypatch, sample):
    monkeypatch.setattr(memory, "budget", lambda: 20 * MB / cache.SHARE_OF_MEMORY)
    in_memory.clear()
    sizes = []
    for window in range(1, 25):
        ws.Recipe().vary(window=window).score(sample, "nouns")
        sizes.append(in_memory.size)
    assert 15 * MB < max(sizes) <= 20 * MB


def test_a_value_goes_with_the_object_in_its_key():
    class Thing:
        pass

    kept, thing = MemoryCache(), Thing()
    kept.get((thing,), lambda: np.zeros(MB, np.uint8))
    assert (thing,) in kept
    del thing
    gc.collect()
    kept.get(("next",), lambda: 0)
    assert kept.size < MB


def test_two_threads_compute_a_value_once():
    started, go_on, calls = Event(), Event(), []

    @cached
    def slow(x):
        calls.append(x)
        started.set()
        go_on.wait()
        return [x]

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(slow, 1)
        started.wait()
        second = pool.submit(slow, 1)
        go_on.set()
    assert first.result() is second.result()
    assert calls == [1]


@pytest.mark.parametrize("kept", [0, 2, 100])
def test_arrays_are_kept_on_disk_and_a_damaged_file_is_replaced(kept, tmp_path, monkeypatch):
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path))

    def get(value):
        in_memory.clear()
        return on_disk("things", "key", lambda: {"x": np.array([value])})["x"][0]

    assert [get(1), get(2)] == [1, 1]
    (file,) = (tmp_path / "things").iterdir()
    file.write_bytes(file.read_bytes()[:kept])
    with pytest.warns(match="damaged"):
        assert [get(3), get(4)] == [3, 3]


def test_the_least_recently_used_file_goes_first(tmp_path, monkeypatch):
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "BYTES_ON_DISK", 2.5 * MB)
    (mine := tmp_path / "things" / "mine.npz").parent.mkdir()
    mine.write_bytes(bytes(3 * MB))
    made = []
    for key in ["a", "b", "a", "c", "a", "b", "large", "large"]:
        for file in mine.parent.iterdir():  # a clock may be too coarse to tell the steps apart
            os.utime(file, (0, file.stat().st_mtime - 10))
        in_memory.clear()
        on_disk("things", key, lambda k=key: made.append(k) or {"x": np.zeros(len(k) * MB, "u1")})
    assert made == ["a", "b", "c", "b", "large"]
    assert mine.exists() and len(list(mine.parent.iterdir())) == 2


def test_no_flipped_byte_of_a_saved_file_changes_its_arrays(tmp_path):
    np.savez(path := tmp_path / "a.npz", x=np.arange(3), y=np.ones(2))
    content = path.read_bytes()
    for place, byte in enumerate(content):
        path.write_bytes(content[:place] + bytes([byte ^ 0x41]) + content[place + 1 :])
        if (arrays := cache.load_arrays(path)) is not None:
            assert {k: list(v) for k, v in arrays.items()} == {"x": [0, 1, 2], "y": [1, 1]}
