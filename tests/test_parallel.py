from concurrent.futures import CancelledError
from itertools import count, repeat
from threading import Event

import pytest

from wslab._base.parallel import in_order, progress


def test_a_dropped_job_ends_at_its_next_step():
    started, dropped, begun = Event(), Event(), {}

    def job(is_long):
        if not is_long:
            return started.wait(30)
        started.set()
        dropped.wait(30)
        return list(in_order(int, repeat((), 3)))

    results = in_order(job, [(False,), (True,)], 2, if_stopped=begun.update)
    assert next(results)
    results.close()
    dropped.set()
    (long,) = (future for future, number in begun.items() if number == 1)
    assert isinstance(long.exception(30), CancelledError)


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_slow_job_shows_progress_only_in_a_terminal(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    monkeypatch.setattr("tqdm.std.time", count().__next__)  # a second at each look
    assert list(progress(range(3), doing="Waiting")) == [0, 1, 2]
    printed = capsys.readouterr().err
    assert "Waiting" in printed if is_terminal else printed == ""


@pytest.mark.slow
def test_a_finished_bar_leaves_nothing_to_see_in_a_notebook():
    from nbclient import NotebookClient
    from nbformat.v4 import new_code_cell, new_notebook

    source = """
import time
from wslab._base.parallel import progress
for _ in progress(range(2), doing="Quick"): pass
for _ in progress(range(2), doing="Slow"): time.sleep(0.7)
"""
    notebook = NotebookClient(new_notebook(cells=[new_code_cell(source)])).execute()
    assert [(out.output_type, out.data) for out in notebook.cells[0].outputs] == [
        ("display_data", {})
    ]
