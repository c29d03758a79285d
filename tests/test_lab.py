import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from wslab._base.errors import WslabError
from wslab.cli import classroom, lab
from wslab.cli.lab import RECORD, copy_notebooks, open_lab, working_copy

KEPT = "Kept your {}.ipynb; rename it to get the current one."


def write(path, question="Question", answer="6 * 7"):
    cells = [
        new_markdown_cell(question, id="question"),
        new_code_cell(f"x = {answer}", id="answer", metadata={"tags": ["solution"]}),
        new_code_cell(f"ui.check(lambda: x, {answer}, '')", id="c", metadata={"tags": ["check"]}),
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells), path)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def names(folder):
    return "".join(path.stem for path in sorted(folder.glob("*.ipynb")))


@pytest.fixture
def series(tmp_path, monkeypatch):
    """A series of three and a manual of one page, in place of wslab's."""
    for name in "abc":
        write(tmp_path / "wslab" / "notebooks" / f"{name}.ipynb")
    (tmp_path / "wslab" / "docs").mkdir()
    (tmp_path / "wslab" / "docs" / "glossary.md").write_text("# Glossary")
    monkeypatch.setattr(classroom, "bundled", lambda name: tmp_path / "wslab" / name)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "wslab" / "notebooks"


@pytest.fixture
def folder(series, tmp_path):
    folder = tmp_path / "my course" / "week 1"
    copy_notebooks(None, folder)
    return folder


@pytest.fixture
def course(series, tmp_path):
    for name in "az":
        write(tmp_path / "course" / f"{name}.ipynb", "The teacher's Question")
    return tmp_path / "course"


def test_a_new_edition_replaces_only_unedited_copies(series, folder):
    (folder / "a.ipynb").write_text("my answers")
    assert copy_notebooks(None, folder) == ["It holds the full edition, with solutions."]
    for edition in ("second edition", "third edition"):
        for name in ("a.ipynb", "b.ipynb"):
            write(series / name, edition)
        assert copy_notebooks(None, folder)[1:] == [KEPT.format("a")]
        assert (folder / "a.ipynb").read_text() == "my answers"
        assert edition in (folder / "b.ipynb").read_text()


def test_renaming_a_copy_brings_the_original_back(folder):
    (folder / "a.ipynb").rename(folder / "mine.ipynb")
    assert "Brought back a.ipynb" in copy_notebooks(None, folder)[1]
    assert names(folder) == "abcmine"


@pytest.mark.parametrize("record", [None, "", "[]", '{"version": 2, "sha256": {}}'])
def test_without_a_usable_record_nothing_is_replaced(series, folder, record):
    (folder / RECORD).unlink()
    if record is not None:
        (folder / RECORD).write_text(record)
    write(series / "a.ipynb", "second edition")
    before = contents(folder)
    assert "nothing is copied" in copy_notebooks(None, folder)[0]
    assert contents(folder) == before


def test_the_originals_can_be_opened_in_place_and_are_never_stripped(series):
    before = contents(series)
    copy_notebooks(None, series)
    with pytest.raises(WslabError, match="with solutions; hand them out with --from"):
        copy_notebooks(None, series, student=True)
    assert contents(series) == before


def test_a_copy_that_was_cut_short_is_completed(series, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(lab, "_trust", lambda path: 1 / 0)
        copy_notebooks(None, tmp_path / "work")
    assert names(tmp_path / "work") == "a"
    copy_notebooks(None, tmp_path / "work")
    assert names(tmp_path / "work") == "abc"


@pytest.mark.parametrize("has_record", [True, False])
def test_a_student_who_opens_a_handout_gets_none_of_the_series(course, has_record, monkeypatch):
    handout = working_copy(Path("handout"), True, course)
    assert names(handout) == "az"
    assert not any(b"6 * 7" in content for content in contents(handout).values())
    if not has_record:
        (handout / RECORD).unlink()
    before = contents(handout)
    working_copy(Path("handout"), student=True)
    monkeypatch.chdir(handout)
    assert working_copy(None) == handout and contents(handout) == before


def test_a_second_issue_renews_only_untouched_files_and_stays_a_students(course):
    handout = working_copy(Path("handout"), True, course)
    mine = edit(handout / "a.ipynb")
    for name in "az":
        write(course / f"{name}.ipynb", "Another", "6 * 8")
    assert KEPT.format("a") in copy_notebooks(course, handout)
    renewed = (handout / "z.ipynb").read_text()
    assert (handout / "a.ipynb").read_text() == mine
    assert "Another" in renewed and "6 * 8" not in renewed


def test_a_teacher_is_told_what_is_handed_out(course):
    write(course / "data" / "old.ipynb")
    for name in ("data/words.csv", "marks.csv"):
        (course / name).touch()
    copy_notebooks(course, course / "handout", student=True)
    (course / "z.ipynb").unlink()
    assert copy_notebooks(course, course / "handout", student=True)[1:] == [
        "Copied, with the manual: a.ipynb, data/words.csv",
        "Left out (put a file in data/ to hand it out): data/old.ipynb, handout, marks.csv",
        "Also there, but not from your lessons: z.ipynb",
    ]


def test_the_series_is_kept_whole_however_much_was_deleted(folder):
    for deleted in ("a", "ab", "abc"):
        for name in deleted:
            (folder / f"{name}.ipynb").unlink()
        assert names(working_copy(folder)) == "abc"


def test_a_course_that_was_cut_down_stays_so_and_its_source_is_only_read(folder):
    before = contents(folder)
    course = working_copy(Path("course"), source=folder)
    (course / "b.ipynb").unlink()
    handout = working_copy(Path("handout"), True, course)
    assert names(working_copy(course)) == names(handout) == "ac"
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["other.ipynb", ".ipynb_checkpoints/a-checkpoint.ipynb"])
def test_no_handout_is_made_where_a_solution_lies(course, tmp_path, name):
    write(tmp_path / "handout" / name)
    with pytest.raises(WslabError, match=f"{name} would keep the solutions"):
        working_copy(Path("handout"), True, course)
    assert len(contents(tmp_path / "handout")) == 1


def test_a_wrong_source_is_explained_before_anything_is_written(course, tmp_path):
    (tmp_path / "empty").mkdir()
    write(course / "z.ipynb", answer="(")
    before = contents(tmp_path)
    for source, target, message in [
        ("empty", "handout", "no notebook in empty"),
        ("absent", "handout", "no notebook in absent"),
        ("course", "empty/../course", "the same folder"),
        ("course", "handout", r"z\.ipynb: Cell 2"),
    ]:
        with pytest.raises(WslabError, match=message):
            working_copy(Path(target), True, Path(source))
    assert contents(tmp_path) == before and not (tmp_path / "handout").exists()


def test_only_wslabs_own_notebooks_are_trusted(course, monkeypatch):
    trusted = []
    monkeypatch.setattr(lab, "_trust", lambda path: trusted.append(path.stem))
    working_copy(Path("handout"), False, course)
    working_copy(Path("work"))
    assert trusted == ["a", "b", "c"]


def test_a_file_in_the_folders_place_is_explained(series, tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(WslabError, match=r"Cannot copy the notebooks .* --folder"):
        working_copy(tmp_path / "taken")


def test_starting_inside_a_working_folder_makes_no_second_one(folder, monkeypatch):
    launches = []
    monkeypatch.chdir(folder)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(folder.parent / "jupyter"))
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")  # so that it is restored afterwards
    monkeypatch.setattr(
        "jupyterlab.labapp.LabApp.launch_instance", lambda argv: launches.append(argv)
    )
    open_lab(None, [])
    assert f"--ServerApp.root_dir={folder.resolve()}" in launches[0]
    assert not (folder / "wslab-notebooks").exists()


@pytest.fixture
def start(series, capsys):
    """Copies the series to `work`; gives what is said, and which copies have solutions."""

    def start(student=False):
        copies = sorted(working_copy(Path("work"), student).glob("*.ipynb"))
        return capsys.readouterr().out, "".join(p.stem for p in copies if "6 * 7" in p.read_text())

    return start


def edit(path):
    path = Path(path)
    path.write_text(path.read_text().replace("Question", "Notes").replace("Your answer", "42"))
    return path.read_text()


def as_first_released(record):
    return json.dumps({key: json.loads(record)[key] for key in ("version", "sha256")})


@pytest.mark.parametrize("student", [False, True])
@pytest.mark.parametrize("damage", [str, as_first_released])
def test_a_folder_keeps_its_edition_and_its_edits_with_an_older_record(start, student, damage):
    start(student)
    mine, record = edit("work/a.ipynb"), Path("work", RECORD)
    Path("work/c.ipynb").unlink()
    record.write_text(damage(record.read_text()))
    for _ in range(2):
        said, solved = start()
        assert ("student edition" if student else "full edition") in said
        assert solved == ("" if student else "abc")
        assert Path("work/a.ipynb").read_text() == mine


def test_a_folder_becomes_a_students_whole_or_not_at_all(start):
    start()
    edit("work/b.ipynb")
    with pytest.raises(WslabError, match=r"full edition, and your saved b\.ipynb"):
        start(student=True)
    assert start()[1] == "abc"
    Path("work/b.ipynb").unlink()
    assert start(student=True)[1] == start()[1] == ""


def test_solutions_in_a_students_folder_are_named(start):
    start(student=True)
    Path("work/b.ipynb").write_text(Path("wslab/notebooks/b.ipynb").read_text() + "\n")
    said, solved = start()
    assert solved == "b" and "Your b.ipynb has its solutions" in said


def test_a_read_only_folder_is_refused(start):
    Path("work").mkdir(0o555)
    with pytest.raises(WslabError, match=r"read-only; .* --folder"):
        start()
    assert os.listdir("work") == []


def test_a_link_or_a_read_only_copy_is_kept(series, folder, tmp_path):
    (folder / "a.ipynb").chmod(0o444)
    (folder / "b.ipynb").rename(tmp_path / "elsewhere")
    (folder / "b.ipynb").symlink_to(tmp_path / "elsewhere")
    for name in ("a.ipynb", "b.ipynb"):
        write(series / name, "second edition")
    assert copy_notebooks(None, folder)[1:] == [KEPT.format("a"), KEPT.format("b")]


def test_links_between_the_copied_notebooks_and_manual_lead_to_files(tmp_path):
    copy_notebooks(classroom.bundled("notebooks"), tmp_path)
    links = {
        (path.parent / link).resolve()
        for path in [*tmp_path.glob("*.ipynb"), *tmp_path.glob("manual/docs/*.md")]
        for link in re.findall(r"\]\(([\w./-]+\.\w+)[#)]", path.read_text("utf-8"))
    }
    assert [link for link in links if not link.is_file()] == []
    assert "](manual/docs/" in (tmp_path / "14_your_own_corpus.ipynb").read_text("utf-8")


def wait_for_server(process, runtime):
    """A function that reads from the server, once it answers."""
    opener = build_opener(ProxyHandler({}))

    def get(path):
        (file,) = runtime.glob("jpserver-*.json")
        server = json.loads(file.read_text())
        headers = {"Authorization": f"token {server['token']}"}
        with opener.open(Request(server["url"] + path, headers=headers), timeout=60) as response:
            return response.url, response.read()

    for _ in range(600):
        assert process.poll() is None, "JupyterLab stopped"
        try:
            get("api")
        except (OSError, ValueError):
            time.sleep(0.2)
        else:
            return get
    pytest.fail("JupyterLab did not start")


@pytest.mark.slow
def test_serves_the_trusted_start_notebook_with_this_environments_kernel(tmp_path):
    other_kernel = tmp_path / "data" / "kernels" / "python3"
    other_kernel.mkdir(parents=True)
    (other_kernel / "kernel.json").write_text('{"argv": ["other"], "display_name": "Other"}')
    variables = {
        "PYTHONPATH": str(Path(__file__).parents[1]),
        "JUPYTER_DATA_DIR": str(tmp_path / "data"),
        "JUPYTER_CONFIG_DIR": str(tmp_path / "config"),
        "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime"),
        "JUPYTER_PREFER_ENV_PATH": "0",
    }
    code = "import sys, wslab.cli.lab; wslab.cli.lab.open_lab(None, sys.argv[1:])"
    command = [sys.executable, "-c", code, "--no-browser", "--allow-root"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | variables) as process:
        try:
            get = wait_for_server(process, tmp_path / "runtime")
            address, _ = get("")
            notebook = json.loads(get("api/contents/00_start_here.ipynb")[1])["content"]
            kernels = json.loads(get("api/kernelspecs")[1])["kernelspecs"]
        finally:
            process.terminate()
    assert urlsplit(address).hostname in ("localhost", "127.0.0.1")
    assert urlsplit(address).path == "/lab/tree/00_start_here.ipynb"
    assert (tmp_path / "wslab-notebooks" / "00_start_here.ipynb").is_file()
    assert {c["metadata"]["trusted"] for c in notebook["cells"] if c["cell_type"] == "code"} == {
        True
    }
    assert "ipykernel_launcher" in kernels["python3"]["spec"]["argv"]
