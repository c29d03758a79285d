"""The notebooks and manual for a class: finding them, leaving solutions out, and running them."""

import ast
import asyncio
import os
import re
import signal
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

import nbformat

from wslab._base.errors import WslabError
from wslab._base.paths import bundled
from wslab.ui.exercises import encode_check

BLANK, BLANK_SENTENCE = "# Your answer", "*What does it show? Say it here, in a sentence.*"
MANUAL = "manual"  # its folder, beside copies of the notebooks
DATA_LINK = re.compile(r"\]\(\.\./(data/[^)#]+)")
QUOTED_OR_LINKED = re.compile(r"""(?:["']|\]\()(?:\./)?([^"'()\n]+?) ?(?=["')])""")
IMPORTED = re.compile(r"^(?:from|import) (\w+)", re.MULTILINE)
DEFINED = re.compile(r"^(?:def |class |(?=\w+ *=))(\w+)", re.MULTILINE)


def notebooks(names: list[str] | None = None, source: Path | None = None) -> list[Path]:
    """The series or a teacher's folder: every notebook, or those whose names start with these."""
    series = sorted((source or bundled("notebooks")).glob("[!.]*.ipynb"))
    if not series:
        raise WslabError(f"There is no notebook in {source}; give --from the folder of lessons.")
    for name in names or ():
        if not any(path.name.startswith(name) for path in series):
            raise WslabError(f"No notebook starts with {name!r}; give a number such as 03.")
    return [path for path in series if path.name.startswith(tuple(names or [""]))]


def handout(source: Path | None, student: bool) -> dict[str, bytes]:
    """Each file of a working folder, by name: the notebooks, the manual, and their data.

    Data is what lies in `data/`, or what this edition names in quotes, a link or an import.
    Nothing else is taken, since a teacher's folder may also hold marks and answers.
    """
    folder, files, text = source or bundled("notebooks"), {}, ""
    for path in notebooks(source=source):
        try:
            files[path.name] = without_solutions(relinked(path)) if student else relinked(path)
            text += "".join(f"{cell.source}\n" for cell in parse(files[path.name]).cells)
        except WslabError as error:
            raise WslabError(f"{path}: {error}") from None
    named = {*map(unquote, QUOTED_OR_LINKED.findall(text))}
    named |= {f"{module}.py" for module in IMPORTED.findall(text)}
    files |= {name: relinked(path) for name, path in manual_files(bundled("docs").parent).items()}
    for path in sorted(folder.glob("[!.]*")) + sorted(folder.glob("[!.]*/**/*")):
        name = path.relative_to(folder).as_posix()
        is_wanted = name in named or name.startswith(("data/", f"{MANUAL}/"))
        if is_wanted and path.is_file() and "/." not in name and ".ipynb" not in name.lower():
            files[name] = path.read_bytes()
    return files


def parse(content: bytes) -> nbformat.NotebookNode:
    """The notebook that a file holds."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
        nbformat.validate(notebook, relax_add_props=True)
    except (ValueError, TypeError, AttributeError, KeyError, nbformat.ValidationError):
        raise WslabError("This is not a valid notebook; mend it, or move it away.") from None
    return notebook


def is_tagged(cell: Any, tag: str) -> bool:
    return tag in (each.strip().lower() for each in cell.metadata.get("tags", ()))


def starter(solution: str, check: str = "") -> str:
    """What is left of a solution: the names that its check asks for, or else its last name."""
    statements, blanks = ast.parse(solution).body, {}
    for statement in statements:
        if isinstance(statement, ast.FunctionDef):
            arguments = ast.unparse(statement.args)
            blanks[statement.name] = f"def {statement.name}({arguments}):\n    return ..."
        elif isinstance(statement, ast.ClassDef):
            blanks[statement.name] = f"class {statement.name}: ..."
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            blanks |= {each.asname or each.name: ast.unparse(statement) for each in statement.names}
        else:
            blanks |= {name: f"{name} = ..." for name in _free_and_bound(statement)[1]}
    last = [ast.unparse(each) for each in statements[-1:] if ast.unparse(each) in blanks]
    asked = [name for name in blanks if name in _free_and_bound(ast.parse(check))[0]]
    kept = asked or last or list(blanks)[-1:]
    return "\n".join([BLANK, *(blanks[name] for name in kept), *(set(last) & set(kept))])


def _free_and_bound(code: ast.AST) -> tuple[set[str], list[str]]:
    """The names that some code takes from outside, and those that it gives a value."""
    nodes = list(ast.walk(code))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = [name.id for name in names if isinstance(name.ctx, ast.Store)]
    arguments = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {name.id for name in names} - {*bound, *arguments}, bound


def without_solutions(content: bytes) -> bytes:
    """A notebook with a blank for each cell tagged `solution`, and one line for each `check`."""
    notebook = parse(content)
    notebook.metadata.pop("widgets", None)
    _validate_exercises(notebook.cells)
    checks = [cell for cell in notebook.cells if is_tagged(cell, "check")]
    answers: set[str] = set()  # the names whose values come from a solution
    for cell in notebook.cells:
        is_solution, is_check = is_tagged(cell, "solution"), is_tagged(cell, "check")
        cell.metadata.pop("mistake", None)
        if cell.cell_type != "code":
            text = re.sub(r"<!--.*?-->", "", cell.source, flags=re.DOTALL)
            cell.source = BLANK_SENTENCE if is_solution else text
        elif is_solution or is_check or answers & {*re.findall(r"\w+", cell.source)}:
            answers |= {*DEFINED.findall(cell.source)}
            cell.update(outputs=[], execution_count=None)
        if is_solution:
            cell.metadata = {}
            cell.pop("attachments", None)
        if is_solution and cell.cell_type == "code":
            cell.source = starter(cell.source, "\n".join(check.source for check in checks[:1]))
            answers |= {*DEFINED.findall(cell.source)}
        elif is_check:
            cell.source = _one_line(checks.pop(0).source)
            cell.metadata = {"tags": ["check"], "jupyter": {"source_hidden": True}}
    return nbformat.writes(notebook).encode()


def _one_line(check: str) -> str:
    call = ast.unparse(ast.parse(check))
    line = f'ui.check_answer("{encode_check(call)}")'
    imports = "" if call.startswith("ui.") else "from wslab import ui; "
    return f"# Check: run this cell.\n{imports}{line}"


def _validate_exercises(cells: list[Any]) -> None:
    """Refuse the slips that would hand out a solution, or a check that cannot run."""
    aliases = re.findall(r"\bcheck as (\w+)", "\n".join(cell.source for cell in cells))
    has_solution = follows_check = False
    for number, cell in enumerate(cells, 1):
        where = f"Cell {number} ({cell.source.strip().partition(chr(10))[0]!r:.40})"
        for tag in ("solution", "check"):
            tags = [each.lower() for each in cell.metadata.get("tags", ())]
            if not is_tagged(cell, tag) and (near := get_close_matches(tag, tags, cutoff=0.75)):
                raise WslabError(f"{where} is tagged {near[0]!r}; spell the tag `{tag}`.")
        is_code, is_check = cell.cell_type == "code", is_tagged(cell, "check")
        is_solution = is_code and is_tagged(cell, "solution")
        try:
            statements = ast.parse(cell.source if is_code else "").body
        except SyntaxError as error:
            statements = []
            if is_solution or is_check:
                raise WslabError(
                    f"{where} is not plain Python at line {error.lineno} ({error.msg}); "
                    "mend it, and keep magics such as %time out of solutions and checks."
                ) from None
        match statements:
            case [ast.Expr(value=ast.Call(func=function))]:
                called = ast.unparse(function)
            case _:
                called = ""
        if is_check and (is_solution or called.split(".")[-1] not in ("check", *aliases)):
            raise WslabError(
                f"{where} is tagged `check`; make it one call of "
                "ui.check(lambda: answer, expected, advice), in a cell apart from the solution."
            )
        if called.endswith("ui.check") and not (is_check or is_solution):
            raise WslabError(f"{where} would show what it expects; tag it `check`.")
        if is_check and not (has_solution or follows_check):
            raise WslabError(f"{where} checks no solution; tag the answer above it `solution`.")
        if is_code:
            has_solution, follows_check = (has_solution or is_solution) and not is_check, is_check


def execute(notebook: Any, environment: dict[str, str], **options: Any) -> None:
    """Run every cell in an empty folder. The options are nbclient's, such as `timeout`."""
    from nbclient import NotebookClient

    stopping = []

    def stop() -> None:
        stopping.append(asyncio.ensure_future(manager.signal_kernel(signal.SIGKILL)))

    def started(**_: Any) -> None:
        # nbclient's own answer to Ctrl-C cannot be told from a kernel that has died.
        with suppress(RuntimeError, ValueError):  # on Windows or in a thread, it gives none
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, stop)

    with TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            record_timing=False,
            store_widget_state=False,
            resources={"metadata": {"path": folder}},
            on_notebook_start=started,
            **options,
        )
        manager: Any = client.create_kernel_manager()
        manager.transport_encryption = "auto"  # or the kernel warns that it has none
        try:
            client.execute(env=environment)
        finally:
            if stopping:
                raise KeyboardInterrupt


def kernel_environment(corpus: str | None = None) -> dict[str, str]:
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # as in `wslab lab`
    environment = os.environ | ({"WSLAB_CORPUS": corpus} if corpus else {})
    for name in ("WSLAB_CORPUS", "WSLAB_CACHE", "WSLAB_DATA"):  # the kernel runs in another folder
        if (value := environment.get(name)) and (os.path.exists(value) or "*" in value):
            environment[name] = os.path.abspath(value)
    return environment


def manual_files(root: Path) -> dict[str, Path]:
    """Each file of `root/docs`, and those of `root/data` that it links to, by its copy's name."""
    paths = {path for path in root.glob("docs/[!.]*") if path.is_file()}
    for page in root.glob("docs/[!.]*.md"):
        paths |= {root / name for name in DATA_LINK.findall(page.read_text("utf-8"))}
    return {f"{MANUAL}/{path.relative_to(root).as_posix()}": path for path in sorted(paths)}


def relinked(path: Path) -> bytes:
    """A file's content, with its links between notebooks and manual as the copies need them."""
    content = path.read_bytes()
    if path.suffix == ".ipynb":
        return content.replace(b"](../docs/", f"]({MANUAL}/docs/".encode())
    if path.suffix == ".md":
        return content.replace(b"](../notebooks/", b"](../../")
    return content
