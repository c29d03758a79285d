import os
import re
from pathlib import Path

import nbformat
import probes
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook, new_output

from scripts.execute_notebooks import NOTEBOOKS, WIDGET_VIEW, execute, problems, tidy
from wslab.cli.solutions import is_tagged
from wslab.io import needed

PATHS = sorted(NOTEBOOKS.glob("*.ipynb"))
PAPERS = [path for path in PATHS if "02" <= path.name[:2] <= "11"]
OPERATE = "from wslab.ui.testing import operate_all\noperate_all()"
OFFLINE = """
def _go_offline():
    import sys

    def refuse(event, arguments):
        if event == "socket.getaddrinfo" and arguments[0] not in (None, "localhost", "127.0.0.1"):
            raise OSError("the notebooks are tested with no network")

    sys.addaudithook(refuse)

_go_offline()
"""
THREADS = ["NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"]
VIEW = {WIDGET_VIEW: {"model_id": "1"}, "text/plain": "VBox(children=())"}


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def execute_offline(notebook):
    notebook.cells.insert(0, new_code_cell(OFFLINE))
    # Side by side, notebooks would only fight over the cores.
    threads = dict.fromkeys(THREADS, "1") if "PYTEST_XDIST_WORKER" in os.environ else {}
    execute(notebook, no_proxy="*", **threads)
    del notebook.cells[0]


def showing(*outputs, count=1):
    return new_notebook(cells=[new_code_cell("x", execution_count=count, outputs=list(outputs))])


def test_the_series_opens_with_the_start_notebook():
    assert PATHS[0].name == "00_start_here.ipynb"


@each(PATHS)
def test_is_committed_executed_and_clean(path):
    notebook = read(path)
    nbformat.validate(notebook)
    assert problems(notebook) == []


@each(PATHS)
def test_links_lead_to_notebooks_that_exist(path):
    text = "\n".join(cell.source for cell in read(path).cells)
    assert set(re.findall(r"\((\w+\.ipynb)", text)) <= {other.name for other in PATHS}


@each(PATHS)
def test_each_exercise_has_a_hint_a_check_a_likely_mistake_and_a_sentence(path):
    cells = read(path).cells
    solved = [i for i, c in enumerate(cells) if is_tagged(c, "solution") and c.cell_type == "code"]
    assert len(solved) >= 3
    for question, solution, check, sentence in (cells[i - 1 : i + 3] for i in solved):
        assert "Hint" in question.source and solution.metadata["mistake"][0] in solution.source
        assert is_tagged(check, "check") and is_tagged(sentence, "solution")


@each(PATHS)
def test_each_prediction_gets_a_finding_whose_numbers_are_held(path):
    text = "\n\n".join(c.source for c in read(path).cells if c.cell_type == "markdown")
    assert all("**We found**" in after for after in re.split(r"\*\*Predict\b", text)[1:])
    for finding in re.findall(r"(?s)\*\*We found\*\*.*?(?=\n\n|$)", text):
        assert probes.HELD.search(finding)
        assert not re.search(r"\d\.\d|\d%", probes.HELD.sub("", finding)), finding


@each(PAPERS)
def test_a_paper_has_controls_and_ends_with_what_was_learnt(path):
    text = "\n".join(cell.source for cell in read(path).cells)
    assert "ui.panel(" in text and "## What we learnt" in text


@each(PAPERS)
def test_a_paper_ends_with_at_most_six_claims_and_tests_none_itself(path):
    text = "\n".join(cell.source for cell in read(path).cells)
    claims = text.partition("## The paper's claims")[2].partition("\n## ")[0]
    rows = [line for line in claims.splitlines() if line.startswith("|")][2:]
    assert 1 <= len(rows) <= 6 and all("verdict_on_wiki(" in row for row in rows)
    assert "scorecard.md" in claims and not re.search(r"\b(verdicts|claims_table|Evidence)\(", text)


def test_few_cells_are_long():
    cells = [cell for path in PATHS for cell in read(path).cells if cell.cell_type == "code"]
    assert sum(len(cell.source.splitlines()) > 15 for cell in cells) < 15


def test_a_probe_names_prose_that_the_run_belies(capsys):
    text = "0.50<!--x--> 50%<!--x--> *a, b*<!--words-->.<!--x > 0--> −0.4<!--0 - x-->.<!--x > 1-->"
    probes.prose({"x": 0.5, "words": ["a", "b"]}, text)
    assert capsys.readouterr().out.splitlines() == [
        "The prose has −0.4, but 0 - x gives −0.5",
        "The prose has a condition, but x > 1 gives False",
    ]


@pytest.mark.parametrize(
    ("arguments", "faults"),
    [
        ("lambda: [x, x], [1, 2]", ["fails the solution"]),
        ("lambda: [abs(x), 2], [1, 2]", ["passes the mistake"]),
        ("lambda: [x, x], [1, 1]", ["expects only one value"]),
        ("lambda: [x == 1, 2], [True, 2]", ["does not say that a blank has no answer"]),
        ("lambda: [[x], [2]], expected=[[1], [2]]", []),
    ],
)
def test_a_probe_names_what_is_wrong_with_a_check(capsys, arguments, faults):
    probes.exercise({"x": 1}, f"ui.check({arguments}, advice='Look again.')", "x = ...", "x = -1")
    assert re.findall("(?m)^This check (.*?):", capsys.readouterr().out) == faults


@pytest.mark.notebook
@each(PATHS[::-1])  # the slow ones early, so that two workers finish together
def test_runs_offline_and_its_widgets_checks_and_prose_are_right(path):
    notebook = read(path)
    notebook.cells.append(new_code_cell(OPERATE))
    probes.insert(notebook, prose=needed.is_present("english"))
    execute_offline(notebook)
    assert probes.remove(notebook) == []
    tidy(notebook)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    warnings = "".join(o.text for o in outputs if o.get("name") == "stderr").splitlines()
    if not needed.is_present("english"):  # as after a pip install, where these notices are right
        notices = "^Using the small corpus|usable occurrences"
        warnings = [line for line in warnings if not re.search(notices, line)]
    assert warnings == []
    assert [output.data for output in outputs if WIDGET_VIEW in output.get("data", {})] == []


def code_of(number):
    (path,) = NOTEBOOKS.glob(f"{number}_*.ipynb")
    return [cell.source for cell in read(path).cells if cell.cell_type == "code"]


def run_own_corpus(**settings):
    """Run notebook 14 here with its variables set; return all that it displays."""
    shown = []
    names = {"display": shown.append}
    for source in code_of(14):
        for name, value in settings.items():
            source = source.replace(f"{name} = None", f"{name} = {value!r}")
        exec(source, names)
    return shown


@pytest.mark.slow
def test_own_corpus_runs_on_one_file_and_rated_pairs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = "An elk grazes here. An ox grazes there. My jug leaks here. My pot leaks badly.\n\n"
    Path("one.txt").write_text(text * 30)
    pairs = "elk,ox,9 jug,pot,8 elk,jug,3 ox,pot,1 elk,pot,2 ox,jug,2.5"
    Path("pairs.csv").write_text("\n".join(["word1,word2,score", *pairs.split()]))
    result, *others = run_own_corpus(MINE="one.txt", MY_TASK="pairs.csv")
    # The rarer "badly" and "there" put elk-pot and ox-jug first: the rank gaps square to 30.
    assert result.summary["spearman"] == pytest.approx(1 - 6 * 30 / 210) and len(others) >= 3
    assert "It needs two documents" in capsys.readouterr().out


@pytest.mark.slow
def test_own_corpus_runs_on_three_short_files_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine = {
        "texts/a.txt": "An elk grazes.",
        "texts/b.txt": "An ox grazes.",
        "texts/c.txt": "My jug leaks. My pot leaks.",
        "14_files/wortliste.csv": "word;class\nelk;beast\nox;beast\njug;ware\npot;ware",
        "14_files/vectors-1/mine.vec": "mine",
    }
    for name, content in mine.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)
    keywords, result, *_ = run_own_corpus(MINE="texts")
    assert keywords["word"][0] == "elk"
    assert result.task.words == ["elk", "ox", "jug", "pot"] and result.summary["purity"] == 1
    assert {name: Path(name).read_text() for name in mine} == mine


def test_offline_kernel_refuses_to_look_up_a_host():
    # The event alone: nothing is looked up even if the guard is broken.
    cell = new_code_cell("import sys; sys.audit('socket.getaddrinfo', 'a.invalid', 80, 0, 0, 0)")
    with pytest.raises(CellExecutionError, match="tested with no network"):
        execute_offline(new_notebook(cells=[cell]))


def test_tidy_keeps_the_picture_and_drops_real_progress_bars():
    source = f"""
import tqdm, tqdm.auto
for bar in (tqdm.tqdm, tqdm.auto.tqdm):
    list(bar(range(3))), list(bar(iter("abc"), unit=" words"))
display({VIEW!r} | {{"image/png": "AAAA"}}, raw=True)
"""
    notebook = new_notebook(cells=[new_code_cell(source)])
    execute(notebook)
    tidy(notebook)
    (picture,) = notebook.cells[0].outputs
    assert set(picture.data) == {"image/png", "text/plain"}
    assert problems(notebook) == []


@pytest.mark.parametrize(
    ("notebook", "problem"),
    [
        (showing(count=None), "not executed"),
        (showing(new_output("error", ename="E", evalue="", traceback=[])), "error"),
        (showing(new_output("stream", name="stderr", text="\r 0%| |\nUserWarning")), "UserWarning"),
        (showing(new_output("display_data", VIEW)), "no static picture"),
        (showing(new_output("stream", text="Saved /home/me/a.csv")), "local path"),
        (showing(new_output("display_data", {"text/html": r"C:\Users\me"})), "local path"),
        (showing(new_output("display_data", {"image/png": "A" * 10**6})), "1 MB"),
    ],
)
def test_what_tidying_cannot_mend_is_reported(notebook, problem):
    tidy(notebook)
    (found,) = problems(notebook)
    assert problem in found
