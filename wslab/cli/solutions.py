"""The student's copy of a notebook, which has neither the solutions nor a trace of them."""

import ast
import re
from difflib import get_close_matches
from textwrap import shorten
from typing import Any

import nbformat

from wslab._base.errors import WslabError
from wslab.ui.exercises import encode_check

BLANK, BLANK_SENTENCE = "# Your answer", "*What does it show? Say it here, in a sentence.*"
DEFINED = re.compile(r"^(?:def |class |(?=[^(#\n]*=))([\w, ]+)", re.MULTILINE)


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
            assigned = [name.id for name in _names(statement) if isinstance(name.ctx, ast.Store)]
            blanks |= {name: f"{name} = ..." for name in assigned}
    last = [ast.unparse(each) for each in statements[-1:] if ast.unparse(each) in blanks]
    asked = [name for name in blanks if name in {each.id for each in _names(ast.parse(check))}]
    kept = asked or last or list(blanks)[-1:]
    return "\n".join([BLANK, *(blanks[name] for name in kept), *(set(last) & set(kept))])


def _names(code: ast.AST) -> list[ast.Name]:
    """The names in some code, but for the variables of its loops and lambdas."""
    nodes = list(ast.walk(code))
    loops = [node.target for node in nodes if isinstance(node, ast.For | ast.comprehension)]
    own = {name.id for target in loops for name in _names(target)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return [node for node in nodes if isinstance(node, ast.Name) and node.id not in own]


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
            answers |= _defined(cell.source)
            cell.update(outputs=[], execution_count=None)
        if is_solution:
            cell.metadata = {}
            cell.pop("attachments", None)
        if is_solution and cell.cell_type == "code":
            cell.source = starter(cell.source, "\n".join(check.source for check in checks[:1]))
            answers |= _defined(cell.source)
        elif is_check:
            cell.source = _one_line(checks.pop(0).source)
            cell.metadata = {"tags": ["check"], "jupyter": {"source_hidden": True}}
    return nbformat.writes(notebook).encode()


def _defined(source: str) -> set[str]:
    """The names that a cell sets or changes. It may hold magics, so it is not parsed."""
    return {*re.findall(r"\w+", " ".join(DEFINED.findall(source)))}


def _one_line(check: str) -> str:
    call = ast.get_source_segment(check, ast.parse(check).body[0]) or ""
    line = f'ui.check_answer("{encode_check(call)}")'
    imports = "" if call.startswith("ui.") else "from wslab import ui; "
    return f"# Check: run this cell.\n{imports}{line}"


def _validate_exercises(cells: list[Any]) -> None:
    """Refuse the slips that would hand out a solution, or a check that cannot run."""
    aliases = re.findall(r"\bcheck as (\w+)", "\n".join(cell.source for cell in cells))
    has_solution = follows_check = False
    for number, cell in enumerate(cells, 1):
        where = f"Cell {number} ({shorten(cell.source, 50, placeholder=' …')})"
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
        if called == "ui.check_answer":
            raise WslabError("This is a student's copy; use the notebook that has the solutions.")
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
