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
from wslab.cli import lab
from wslab.cli.lab import RECORD, copy_notebooks, open_lab, working_copy


@pytest.fixture
def source(tmp_path):
    source = tmp_path / "source"
    (source / ".ipynb_checkpoints").mkdir(parents=True)
    for name in ("a.ipynb", "b.ipynb", ".ipynb_checkpoints/a.ipynb"):
        (source / name).write_text("first edition")
    return source


@pytest.fixture
def folder(source, tmp_path):
    folder = tmp_path / "my course" / "week 1"
    copy_notebooks(source, folder)
    return folder


def test_copies_once_and_leaves_out_hidden_files(source, folder):
    assert sorted(path.name for path in folder.iterdir()) == [RECORD, "a.ipynb", "b.ipynb"]
    assert (folder / "a.ipynb").read_text() == "first edition"
    assert copy_notebooks(source, folder) == ([], [])


def test_a_new_edition_replaces_only_unedited_copies(source, folder):
    (folder / "a.ipynb").write_text("my answers")
    assert copy_notebooks(source, folder) == ([], [])
    for edition in ("second edition", "third edition"):
        for name in ("a.ipynb", "b.ipynb"):
            (source / name).write_text(edition)
        assert copy_notebooks(source, folder) == ([folder / "b.ipynb"], [folder / "a.ipynb"])
        assert (folder / "a.ipynb").read_text() == "my answers"
        assert (folder / "b.ipynb").read_text() == edition


def test_renaming_a_copy_brings_the_original_back(source, folder):
    (folder / "a.ipynb").rename(folder / "mine.ipynb")
    assert copy_notebooks(source, folder) == ([folder / "a.ipynb"], [])
    assert (folder / "mine.ipynb").exists()


@pytest.mark.parametrize("record", [None, "", "[]", '{"version": 2, "sha256": {}}'])
def test_without_a_usable_record_nothing_is_replaced(source, folder, record):
    (folder / RECORD).unlink()
    if record is not None:
        (folder / RECORD).write_text(record)
    (source / "a.ipynb").write_text("second edition")
    assert copy_notebooks(source, folder) == ([], [folder / "a.ipynb"])
    assert (folder / "a.ipynb").read_text() == "first edition"


def test_the_originals_can_be_opened_in_place(source):
    assert copy_notebooks(source, source) == ([], [])
    assert not (source / RECORD).exists()


def test_a_file_in_the_folders_place_is_explained(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(WslabError, match=r"Cannot copy the notebooks .* --folder"):
        open_lab(tmp_path / "taken", [])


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
def start(tmp_path, monkeypatch, capsys):
    """Copies a series of three to `work`; gives what is said, and which copies have solutions."""
    (series := tmp_path / "series").mkdir()
    for name in "abc":
        solution = new_code_cell("6 * 7", metadata={"tags": ["solution"]})
        cells = [new_markdown_cell("Question"), solution]
        nbformat.write(new_notebook(cells=cells), series / f"{name}.ipynb")
    monkeypatch.setattr(lab, "bundled", lambda name: series)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.chdir(tmp_path)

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
@pytest.mark.parametrize("damage", [str, as_first_released, lambda r: r[:90], lambda r: "", None])
def test_a_folder_keeps_its_edition_and_its_edits_whatever_befalls_its_record(
    start, student, damage
):
    start(student)
    mine, record = edit("work/a.ipynb"), Path("work", RECORD)
    Path("work/c.ipynb").unlink()
    record.write_text(damage(record.read_text())) if damage else record.unlink()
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
    Path("work/b.ipynb").write_text(Path("series/b.ipynb").read_text() + "\n")
    said, solved = start()
    assert solved == "b" and "Your b.ipynb has its solutions" in said


def test_a_read_only_folder_is_refused(start):
    Path("work").mkdir(0o555)
    with pytest.raises(WslabError, match=r"read-only; .* --folder"):
        start()
    assert os.listdir("work") == []


def test_a_link_or_a_read_only_copy_is_kept(source, folder, tmp_path):
    (folder / "a.ipynb").chmod(0o444)
    (folder / "b.ipynb").rename(tmp_path / "elsewhere")
    (folder / "b.ipynb").symlink_to(tmp_path / "elsewhere")
    for name in ("a.ipynb", "b.ipynb"):
        (source / name).write_text("second edition")
    assert copy_notebooks(source, folder) == ([], [folder / "a.ipynb", folder / "b.ipynb"])


def test_links_between_the_copied_notebooks_and_manual_lead_to_files(tmp_path):
    copy_notebooks(lab.bundled("notebooks"), tmp_path)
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
