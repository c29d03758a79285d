import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

import wslab as ws
from wslab import ui
from wslab._base.paths import bundled
from wslab.cli import classroom, doctor, preparing, solutions


@pytest.mark.slow
def test_the_students_series_differs_only_in_its_exercises_and_comments():
    files, full = (classroom.handout(None, student) for student in (True, False))
    for path in classroom.notebooks():
        original = nbformat.reads(full[path.name].decode(), 4)
        copy = nbformat.reads(files[path.name].decode(), 4)
        nbformat.validate(copy)
        for before, after in zip(original.cells, copy.cells, strict=True):
            assert before.id == after.id and "mistake" not in after.metadata
            if solutions.is_tagged(before, "check"):
                assert re.fullmatch(r'#.*\nui.check_answer\("\S+"\)', after.source)
                assert solutions.is_tagged(after, "check") and not after.outputs
            elif solutions.is_tagged(before, "solution"):
                assert after.source == solutions.BLANK_SENTENCE or "..." in after.source
            else:
                assert after.source == re.sub(r"(?s)<!--.*?-->", "", before.source)


def code(source, *tags, shows=None):
    outputs = [new_output("stream", name="stdout", text=shows)] if shows else []
    return new_code_cell(source, metadata={"tags": list(tags)}, outputs=outputs)


def as_file(*cells, **metadata):
    return nbformat.writes(new_notebook(cells=list(cells), metadata=metadata)).encode()


def for_students(*cells):
    return nbformat.reads(solutions.without_solutions(as_file(*cells)).decode(), 4).cells


@pytest.mark.parametrize("tag", ["solution", "Solution", "solution "])
def test_no_trace_of_a_solution_is_left(tag):
    solution = code("answer = 'SECRET'\ntable['owl'] = 1", tag, shows="SECRET")
    solution.metadata["mistake"] = ["SECRET", "other"]
    sentence = new_markdown_cell("SECRET", metadata={"tags": [tag]})
    sentence["attachments"] = {"a.png": {"image/png": "SECRET"}}
    content = as_file(
        solution,
        code("ui.check(lambda: answer, 'SECRET', 'Again.')  # SECRET", "Check", shows="SECRET"),
        sentence,
        new_raw_cell("SECRET", metadata={"tags": [tag]}),
        new_markdown_cell("It has 6<!--len(\n'SECRET')--> letters."),
        code("first, rest = answer[0], answer[1:]"),
        code("%time print(rest)", shows="SECRET"),
        code("table", shows="SECRET"),
        code("print(corpus)", shows="A lesson's result"),
        widgets={"state": "SECRET"},
    )
    copy = solutions.without_solutions(content).decode()
    assert "SECRET" not in copy
    assert "It has 6 letters." in copy and "A lesson's result" in copy


@pytest.mark.parametrize(
    ("solution", "check", "left"),
    [
        ("a = 1\nb = a + 1\nb", "", "b = ...\nb"),
        ("b: int = 2\nprint(b)", "", "b = ..."),
        ("a, b = 1, 2\nc = 3", "check(lambda: [a, b])", "a = ...\nb = ..."),
        ("total = sum(n for n in ns)\nprint(total)", "", "total = ..."),
        ("for n in ns:\n    top = n", "check(lambda: [top + n for n in ns])", "top = ..."),
        (
            'def f(x, n=2):\n    "Use **."\n    return x**n\nf(3)',
            "",
            "def f(x, n=2):\n    return ...",
        ),
        (
            "def f(x): return x\ndef helper(): return 1\ndef g(y): return y",
            "check(lambda: f(g(1)))",
            "def f(x):\n    return ...\ndef g(y):\n    return ...",
        ),
        ("import math, re\nx = 1", "check(lambda: x, math.e)", "import math, re\nx = ..."),
        ("from math import hypot\nx = hypot(3, 4)", "check(lambda: x, 5)", "x = ..."),
    ],
)
def test_a_starter_has_the_names_to_define(solution, check, left):
    assert solutions.starter(solution, check) == f"# Your answer\n{left}"


@pytest.mark.parametrize(
    ("imports", "name"),
    [
        ("from wslab import ui", "ui.check"),
        ("import wslab.ui", "wslab.ui.check"),
        ("from wslab.ui import check", "check"),
        ("from wslab.ui import check as verify", "verify"),
    ],
)
def test_a_students_check_tells_right_from_wrong_with_no_other_file(imports, name):
    check = (
        f"# Größe\n{name}(lambda: [double(n) for n in ns],\n [2 * n for n in ns], advice='Über');"
    )
    cells = code(imports), code("def double(n): return 2 * n", "solution"), code(check, "check")
    _, starter, line = (cell.source for cell in for_students(*cells))

    def run(answer):
        names = {}
        exec(f"{imports}\n{answer}\n" + re.sub(r"(?=ui.check_answer)", "found = ", line), names)
        return names["found"]

    assert run("ns = 2, 3\ndouble = lambda n: n + n").passed
    assert repr(run("ns = 2, 3\ndouble = lambda n: n * n")) == "✗ Über"
    assert "no answer yet" in run(f"ns = 2, 3\n{starter}").message
    early = run(starter)
    assert not early.passed and "'ns'" in early.message and "2 * n" not in early.message


def test_a_check_of_this_format_stays_readable_and_a_changed_one_is_explained():
    line = "v1:eJwrzdRLzkhNztbIScxNSkm0UqjQUTAx0lFQ98vXU9cEAJn4CMY="
    assert eval(f"ui.check_answer({line!r})", {"ui": ui, "x": 42}).passed
    for changed in (line[:-8], line.replace("v1:", "v2:"), "", "é"):
        with pytest.raises(ws.WslabError, match="fresh copy"):
            ui.check_answer(changed)


SOLUTION, CHECK = code("x = 1", "solution"), code("ui.check(lambda: x, 1, 'No.')", "check")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([code("%time x = 1", "solution")], r"Cell 1 \(%time x = 1\) .* magics"),
        ([code("x = 1\ny = (", "solution")], "at line 2"),
        ([code("x = 1", "solutions")], "tagged 'solutions'; spell the tag `solution`"),
        ([SOLUTION, code(CHECK.source, "chekc")], "tagged 'chekc'"),
        ([SOLUTION, code(CHECK.source)], "Cell 2 .* tag it `check`"),
        (for_students(SOLUTION, CHECK), "a student's copy"),
        ([SOLUTION, code("assert x == 1", "check")], "one call of ui.check"),
        ([SOLUTION, code(f"y = 1\n{CHECK.source}", "check")], "one call of ui.check"),
        ([SOLUTION, new_markdown_cell("x", metadata={"tags": ["check"]})], "one call of ui.check"),
        ([SOLUTION, CHECK, code("y = 2"), code(CHECK.source, "check")], "Cell 4 .* no solution"),
    ],
)
def test_a_slip_in_an_exercise_is_named(cells, message, tmp_path):
    (tmp_path / "first.ipynb").write_bytes(as_file(*cells))
    with pytest.raises(ws.WslabError, match=f"first.ipynb: .*{message}"):
        classroom.handout(tmp_path, student=True)


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"{}", b"\xff", b'{"nbformat": 9}', as_file(SOLUTION).replace(b"source", b"x")],
    ids=range(6),
)
def test_a_damaged_notebook_is_named(content, tmp_path):
    (tmp_path / "first.ipynb").write_bytes(content)
    with pytest.raises(ws.WslabError, match=r"first\.ipynb: This is not a valid notebook"):
        classroom.handout(tmp_path, student=False)


def test_a_handout_has_the_data_that_students_need_and_nothing_else(tmp_path):
    wanted = ["data/texts/a.txt", "words.csv", "lists/b.csv", "my owl.png", "helpers.py"]
    wanted += ["my pic (1).png", "owl(2).png", "owl's.csv"]
    private = ["marks.csv", "key.csv", "site/index.html", "submissions/a.txt", "data/.notes"]
    private += [".ipynb_checkpoints/first.ipynb", "data/old.ipynb", "handout/first.ipynb"]
    for name in [*wanted, *private, "manual/docs/glossary.md"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("mine")
    lesson = as_file(
        code("import helpers\nread('words.csv', \"./lists/b.csv\", 'site', 'handout/first.ipynb')"),
        new_markdown_cell("![An owl](my%20owl.png) I keep `marks.csv` (marks.csv)."),
        new_markdown_cell('![](<my pic (1).png>) ![](owl(2).png "An owl") `read("owl\'s.csv")`'),
        code(f"read({str(tmp_path / 'marks.csv')!r}, '../{tmp_path.name}/marks.csv')"),
        code("x = read('key.csv')", "solution"),
    )
    (tmp_path / "first.ipynb").write_bytes(lesson)
    files = classroom.handout(tmp_path, student=True)
    assert {name for name in files if not name.startswith("manual/")} == {"first.ipynb", *wanted}
    assert files["manual/docs/glossary.md"] == b"mine" and "manual/docs/api.md" in files
    assert "key.csv" in classroom.handout(tmp_path, student=False)
    assert classroom.handout(tmp_path, student=False, unsolved=["first.ipynb"]) == files


@pytest.mark.slow
def test_a_rehearsal_fills_the_cache_and_names_a_failure(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(bundled("notebooks").parent))
    (tmp_path / "mine.txt").write_text("An owl.")
    cells = ["import wslab as ws; ws.load_corpus()", "ws.load_task('nuons')"]
    nbformat.write(new_notebook(cells=list(map(new_code_cell, cells))), tmp_path / "a.ipynb")
    monkeypatch.setattr(classroom, "notebooks", lambda _: [tmp_path / "a.ipynb"])
    with pytest.raises(ws.WslabError, match="1 of 1 notebooks failed"):
        preparing.prepare(None, "mine.txt")
    assert "no task or file 'nuons'" in capsys.readouterr().out
    assert len(list(tmp_path.glob("cache/corpora/mine-*/store.json"))) == 1


@pytest.mark.slow
def test_the_doctor_names_what_is_missing_and_its_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr("wslab.io.nltk_data.search_path", list)
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path))
    missing = {f.what: f.detail for f in doctor.findings() if not f.present}
    assert missing["wordnet"].endswith("wslab fetch wordnet")
    assert missing["mcrae"].endswith("wslab fetch mcrae")
    assert missing["cache"].endswith("wslab prepare") and "numba" not in missing
    done = subprocess.run([sys.executable, "-m", "wslab", "doctor"], capture_output=True, text=True)
    assert done.returncode == 0 and re.search(r"ok +numba +\d", done.stdout)
