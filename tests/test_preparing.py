import os
import signal
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from wslab._base.paths import bundled
from wslab.cli import classroom, preparing, stores

pytestmark = pytest.mark.slow

FITTING = """
import wslab as ws
from wslab import ui
corpus = ws.load_corpus()
ui.panel(lambda n: ws.Recipe().vary(window=n, rank=2).build(corpus), n=[1, 2, 3])
"""


@pytest.fixture
def series(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(bundled("notebooks").parent))
    monkeypatch.setattr(classroom, "notebooks", lambda _: sorted(tmp_path.glob("*.ipynb")))
    (tmp_path / "mine.txt").write_text("An owl flies, and a bat flies.")

    def write(**sources):
        for name, source in sources.items():
            nbformat.write(new_notebook(cells=[new_code_cell(source)]), f"{name}.ipynb")

    return write


def test_it_fits_each_setting_in_silence_and_again_only_once_cleared(series, tmp_path, capfd):
    series(a=FITTING)
    preparing.prepare(None, "mine.txt")
    said = capfd.readouterr()
    assert "[1/1] a: ready, after" in said.out
    assert said.err == ""
    assert len(list(tmp_path.glob("cache/bases/*.npz"))) == 3
    fits = {path: path.stat().st_ino for path in tmp_path.glob("cache/bases/*.npz")}
    preparing.prepare(None, "mine.txt")
    assert {path: path.stat().st_ino for path in tmp_path.glob("cache/bases/*.npz")} == fits
    stores.clear(["bases", "prepared"])
    preparing.prepare(None, "mine.txt")
    assert len(list(tmp_path.glob("cache/bases/*.npz"))) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_it_and_the_next_run_goes_on(series, capfd, request):
    # A run in the background starts with this signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    press = f"import os, time; os.kill({os.getpid()}, {signal.SIGINT}); time.sleep(60)"
    series(a="1", b=press, c="3")
    with pytest.raises(KeyboardInterrupt):
        preparing.prepare(None, "mine.txt")
    assert "[2/3] b: stopped" in capfd.readouterr().out.splitlines()[-1]
    series(b="2")
    preparing.prepare(None, "mine.txt")
    said = capfd.readouterr().out
    assert "[2/3] b: ready" in said and "[3/3] c: ready" in said
