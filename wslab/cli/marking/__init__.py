"""`wslab mark`: run each submission in a folder, and judge its answers by a lesson's checks.

The lesson is run once, for the expected values. A submission is run in a sandbox, where it is only
asked for its answers: the expected values never go in, and no verdict comes out.
"""

import ast
import inspect
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pandas as pd

from wslab._base.errors import WslabError
from wslab._base.parallel import progress
from wslab._base.paths import cache_root
from wslab.cli import classroom, copies, solutions
from wslab.cli.marking import sandbox, submissions
from wslab.cli.running import Run, Steps
from wslab.io.tables import naming, write_csv
from wslab.ui.checks import UNANSWERED, Check, check, judge

LESSON_SECONDS = 3600  # its first cell may have a corpus to download and encode


class Exercise(NamedTuple):
    """A check's cell id and the code of its answer, with the values that judge that."""

    id: str | None
    answer: str
    expected: Any
    advice: str
    within: float


def mark(folder: Path, notebook: str, out: Path, seconds: int, unconfined: bool) -> pd.DataFrame:
    """Write and return a row for each file: 1 or 0 for each check, their sum, and a note."""
    is_path = notebook.endswith(".ipynb")
    lesson, *others = [Path(notebook).expanduser()] if is_path else classroom.notebooks([notebook])
    if others or not lesson.is_file():
        raise WslabError(
            f"{notebook!r} is not one notebook; give --notebook the file with the solutions, "
            "or a number such as 03."
        )
    if not (paths := submissions.files(folder)):
        raise WslabError(f"There is no notebook in {folder}; name the folder of submissions.")
    if out.exists() or not out.parent.is_dir():
        raise WslabError(f"{out} exists already, or its folder does not; choose another --out.")

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        given = Path(scratch).resolve()
        if not unconfined:
            sandbox.require(given)
        exercises, opened = _exercises(lesson, given)
        run, rows = Run(given, seconds, sandbox.library_folders(given)), []
        if not unconfined:
            hidden = [folder, out, lesson.parent, *(p for p in paths if not p.is_symlink())]
            hidden += [*lesson.parent.glob("*.ipynb"), *lesson.parent.glob(".*")]
            readable = [given, *_link_cache(given / ".cache", opened)]
            run.confined = partial(sandbox.confined, readable=readable, hidden=hidden)
        for path in progress(paths, doing="Marking"):
            name = path.relative_to(folder).as_posix()
            rows.append({"submission": _printable(name), **_marks(path, exercises, run)})
            write_csv(table := pd.DataFrame(rows), out)
    return table


def _exercises(lesson: Path, given: Path) -> tuple[list[Exercise], list[str]]:
    """Run the lesson, for its exercises and the files that it opens. `given` gets its data."""
    with naming(lesson):
        cells = solutions.parse(content := lesson.read_bytes()).cells
        handed_out = solutions.without_solutions(content)
    steps: Steps = {}
    checks: dict[str, tuple[str | None, str]] = {}
    for number, cell in enumerate(cells):
        if solutions.is_tagged(cell, "check"):
            answer, *rest = _arguments(cell.source)
            checks[name := f"check {len(checks) + 1}"] = cell.get("id"), f"({answer})()"
            steps[name] = "ask", f"[({answer})(), {', '.join(rest)}]"
        elif cell.cell_type == "code":
            steps[f"cell {number}"] = "run", cell.source
    if not checks:
        raise WslabError(f"{lesson} has no code tagged `check`; name the teacher's notebook.")

    data = classroom.data_files(lesson.parent, content)
    for name, path in data.items():
        copies.write(given / name, path.read_bytes())
    run = Run(given, LESSON_SECONDS, sandbox.library_folders(given))
    replies = run.replies(steps | {"": ("files", "")})
    for name in data.keys() - classroom.data_files(lesson.parent, handed_out):
        (given / name).unlink()  # it may hold the answers

    exercises = []
    for name, (cell_id, answer) in checks.items():
        if "value" in replies[name]:
            value, *rest = replies[name]["value"]["parts"]
            exercises.append(Exercise(cell_id, answer, *rest))
            if judge({"value": value}, *rest).passed:
                continue
        errors = [replies[step]["error"] for step in steps if "error" in replies[step]]
        raise WslabError(
            f"{lesson} fails its own {name} ({[*errors, 'The answer is wrong'][0].rstrip('.')}); "
            "mend it until Run All passes every check."
        )
    return exercises, replies[""].get("files", [])


def _arguments(source: str) -> list[str]:
    """The code of each argument of a call of `check`, in the order of its signature."""
    call: Any = ast.parse(source).body[0]
    named = {keyword.arg: ast.unparse(keyword.value) for keyword in call.value.keywords}
    try:
        bound = inspect.signature(check).bind(*map(ast.unparse, call.value.args), **named)
    except TypeError as error:
        raise WslabError(f"A check is called wrongly ({error}); see `help(ui.check)`.") from None
    bound.apply_defaults()
    return list(map(str, bound.args))


def _link_cache(cache: Path, opened: list[str]) -> set[Path]:
    """Fill a cache with links to the downloads and to what the lesson used, and return those."""
    root, folders = cache_root(), {each for f in opened for each in (Path(f), *Path(f).parents)}
    used = {*root.glob("downloads/*"), *folders & {*root.glob("*/*")}} - {*root.glob("*/*.lock")}
    for path in used:
        link = cache / path.relative_to(root)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(path.resolve())
    return used


def _marks(path: Path, exercises: list[Exercise], run: Run) -> dict[str, Any]:
    """A file's row. The note has the reason for each lost mark, and then the cells' errors."""
    names = [f"check {number}" for number in range(1, len(exercises) + 1)]
    marks = dict.fromkeys(names, 0)
    try:
        steps = submissions.steps(path, [(each.id, each.answer) for each in exercises])
    except WslabError as error:
        return marks | {"passed": 0, "note": _printable(str(error))}
    replies, notes = run.replies(steps), []
    for name, exercise in zip(names, exercises, strict=True):
        try:
            verdict = judge(replies[name], exercise.expected, exercise.advice, exercise.within)
        except Exception:  # the reply was made in the student's process, and may be anything
            verdict = Check(False, "Its answer cannot be read.")
        marks[name] = int(verdict.passed)
        notes += [] if verdict.passed else [f"{name}: {verdict.message!s:.300}"]
    cells = [name for name in steps if name not in marks and "error" in replies[name]]
    notes += [f"{name}: {replies[name]['error']!s:.300}" for name in cells[:10]]
    note = " | ".join(notes).replace(UNANSWERED, "There is no answer.")
    return marks | {"passed": sum(marks.values()), "note": _printable(note)}


def _printable(text: str) -> str:
    """Without the control characters and broken ones that a spreadsheet cannot hold."""
    return "".join(character if character.isprintable() else " " for character in text)
