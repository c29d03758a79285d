import json
import shutil
import socket
import sys
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import wslab as ws
from wslab._base.paths import bundled
from wslab.cli import marking, running, solutions
from wslab.cli.marking import sandbox, submissions

needs_sandbox = pytest.mark.skipif(
    not (shutil.which("bwrap") or sys.platform == "darwin"), reason="needs bubblewrap or macOS"
)
START = "from pathlib import Path\nfrom wslab import ui\nsize = int(Path('size.txt').read_text())"
DOUBLE, HALF = "def double(x):\n    return 2 * x", "half = size / 2"
LESSON = {
    "start": (START, []),
    "double": (f"{DOUBLE}\n\nkey = Path('notes.txt').read_text()", ["solution"]),
    "first": ("ui.check(\n    lambda: [double(2), double(5)], [4, 10], key\n)", ["check"]),
    "half": (HALF, ["solution"]),
    "second": ("ui.check(lambda: half, within=0.1, expected=3.45, advice='Halve it.')", ["check"]),
    "report": ("", []),
}


def lesson(**sources):
    cells = [
        new_code_cell(sources.get(name, source), id=name, metadata={"tags": tags})
        for name, (source, tags) in LESSON.items()
    ]
    return nbformat.writes(new_notebook(cells=cells))


def answered(**sources):
    """The student's copy, with these cells filled in."""
    notebook = json.loads(solutions.without_solutions(lesson().encode()))
    for cell in notebook["cells"]:
        cell["source"] = sources.get(cell["id"], cell["source"])
    return json.dumps(notebook)


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
    Path("course").mkdir()
    Path("in").mkdir()
    Path("course/size.txt").write_text("7")
    Path("course/notes.txt").write_text("Only the solution reads this.")
    Path("course/draft.ipynb").write_text("A damaged neighbour is no matter.")
    Path("course/lesson.ipynb").write_text(lesson())
    Path("in/first.ipynb").write_text(answered(double=DOUBLE, half=HALF, report="half = None"))
    return tmp_path


def mark(seconds=60, unconfined=False):
    table = marking.mark(Path("in"), "course/lesson.ipynb", Path("marks.csv"), seconds, unconfined)
    return table.set_index("submission")


@pytest.mark.slow
def test_every_file_gets_a_row_with_its_reasons(course):
    forged = "%matplotlib inline\nui.check = ui.check_answer = lambda *_: ui.checks.Check(True, '')"
    with ZipFile("in/=second.zip", "w") as archive:
        archive.writestr("work/lesson.ipynb", answered(double=forged, half="half = 4\n1 / 0"))
    Path("in/third.ipynb").write_text('{"cells": [5]}')
    table = mark(unconfined=True)
    assert table.drop(columns="note").to_dict("split")["data"] == [[0, 0, 0], [1, 1, 2], [0, 0, 0]]
    assert table["note"]["=second.zip"] == (
        "check 1: `double` is not defined. Run the cell that should define it. | "
        "check 2: Halve it. | cell 4: ZeroDivisionError: division by zero"
    )
    assert table["note"]["first.ipynb"] == "" and "cannot be read" in table["note"]["third.ipynb"]
    assert pd.read_csv("marks.csv")["submission"][0] == "'=second.zip"
    with pytest.raises(ws.WslabError, match="exists already"):
        mark()


GUARDS = """
import os, socket

def allowed(action):
    try:
        action()
    except OSError:
        return False
    return True

reached = [p for p in {private} if allowed(Path(p).read_bytes)]
reached += [p for p in {private} + {public} if allowed(lambda: open(p, "a").close())]
reached += ["server"] * allowed(lambda: socket.create_connection(("127.0.0.1", {port}), 2))
reached += [name for name in os.environ if name == "TEACHERS_SECRET"]
reached += ["not " + p for p in {public} if not allowed(Path(p).read_bytes)]
Path("own.txt").write_text("A submission may write in its own folder.")
raise ValueError(reached)
"""


@needs_sandbox
@pytest.mark.slow
def test_a_submission_is_confined_even_within_a_folder_that_it_may_read(course, monkeypatch):
    monkeypatch.setenv("WSLAB_DATA", str(course))
    monkeypatch.setenv("TEACHERS_SECRET", "1")
    Path("cache/corpora/diary").mkdir(parents=True)
    for name in ("cache/corpora/diary/store.json", "gold.txt"):
        Path(name).write_text("kept")
    private = ["course/lesson.ipynb", "course/notes.txt", "in/first.ipynb", "marks.csv"]
    private += ["cache/corpora/diary/store.json"]
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = GUARDS.format(
            private=[str(course / name) for name in private],
            public=[str(course / "gold.txt")],
            port=server.getsockname()[1],
        )
        stock = bundled("notebooks") / "C_assignment.ipynb"
        peek = f"{DOUBLE}\nassert not Path({str(stock)!r}).is_file()"
        peek += "\nassert [path.name for path in Path().glob('[!.]*')] == ['size.txt']"
        Path("in/second.ipynb").write_text(answered(double=peek, half=f"{HALF}\n{code}"))
        Path("in/first.ipynb").write_text("not a notebook")
        table = mark()
    assert table.loc["second.ipynb"].tolist() == [1, 1, 2, "cell 4: ValueError: []"]


@needs_sandbox
@pytest.mark.slow
def test_a_step_that_is_stopped_costs_no_other(tmp_path, monkeypatch):
    monkeypatch.setenv("WSLAB_MEMORY", "400MB")
    steps = {
        "before": ("run", "import os, time\nx = 1"),
        "loop": ("run", "while True: print('owl' * 999); time.sleep(0.01)"),
        "death": ("ask", "os._exit(1)"),
        "after": ("ask", "x + 1"),
        "memory": ("run", "big = b'x' * 400_000_000; time.sleep(5)"),
    }
    run = running.Run(tmp_path, 3, {}, lambda home: sandbox.confined(home, [tmp_path], []))
    assert [reply for name, reply in run.replies(steps).items() if name in steps] == [
        {},
        {"error": "It took over 3 s."},
        {"error": "Python died in it."},
        {"value": 2},
        {"error": "It took over 0.4 GB of memory."},
    ]


def test_with_no_sandbox_nothing_is_run(course, monkeypatch):
    monkeypatch.setattr(sandbox, "confined", lambda *_: [str(course / "absent")])
    with pytest.raises(ws.WslabError, match=r"bubblewrap.*--unconfined"):
        mark()
    assert not Path("marks.csv").exists()


def test_an_interrupted_marking_keeps_its_rows(course, monkeypatch):
    Path("in/damaged.ipynb").write_text("")
    exercise = marking.Exercise("first", "1", 1.0, "", 0)
    monkeypatch.setattr(marking, "_exercises", lambda *_: ([exercise], []))
    monkeypatch.setattr(running.Run, "replies", lambda *_: sys.exit())
    with pytest.raises(SystemExit):
        mark(unconfined=True)
    assert pd.read_csv("marks.csv")["submission"].tolist() == ["damaged.ipynb"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(lesson(half="half = 1"), "fails its own check 2", marks=pytest.mark.slow),
        (nbformat.writes(new_notebook(cells=[new_code_cell("1")])), "no code tagged `check`"),
        (answered(), "student's copy"),
    ],
    ids=["wrong", "no checks", "student's"],
)
def test_a_lesson_that_cannot_mark_is_refused(course, content, cause):
    Path("course/lesson.ipynb").write_text(content)
    with pytest.raises(ws.WslabError, match=cause):
        mark(unconfined=True)


@pytest.mark.parametrize("text", [lesson(), answered()], ids=["folded", "one line"])
@pytest.mark.parametrize(
    ("change", "order"),
    [
        (lambda cells: None, "1 2 ? 4 ?"),
        (lambda cells: [cell.pop("id") for cell in cells], "1 2 ? 4 ?"),
        (lambda cells: cells[1].pop("source"), "1 ? 4 ?"),
        (lambda cells: cells[2].update(source="x = 1"), "1 2 3 ? 4 ?"),
        (lambda cells: cells.pop(2), "1 2 3 ? ?"),
    ],
)
def test_a_check_is_asked_at_its_place(tmp_path, text, change, order):
    notebook = json.loads(text)
    change(notebook["cells"])
    (path := tmp_path / "first.ipynb.json").write_text(json.dumps(notebook), "utf-8-sig")
    steps = submissions.steps(path, [("first", "a"), ("second", "b")])
    code = [name for name, (_, code) in steps.items() if code and not code.startswith("# Check")]
    assert " ".join("?" if "check" in name else name[-1] for name in code) == order
    assert "ui.check" not in str(steps)


@pytest.mark.skipif(sys.platform == "win32", reason="links need special rights")
def test_a_link_or_an_archive_of_several_notebooks_is_not_marked(course):
    Path("in/link.ipynb").symlink_to(course / "course/lesson.ipynb")
    with ZipFile("in/two.zip", "w") as archive:
        for name in ("a.ipynb", "b.ipynb", "__MACOSX/._a.ipynb"):
            archive.writestr(name, lesson())
    for name, cause in (("link.ipynb", "a link"), ("two.zip", "2 notebooks")):
        with pytest.raises(ws.WslabError, match=cause):
            submissions.steps(Path("in", name), [("first", "a")])
