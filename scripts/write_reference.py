"""Write docs/api.md from the docstrings, and the tables of docs/scorecard.md."""

# ruff: noqa: E501 (the pages' own lines)

import inspect
from collections.abc import Iterator
from importlib import import_module
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import typer
from write_scorecard import scorecard

from wslab.cli import app

ROOT = Path(__file__).resolve().parents[1]
MODULES = [
    *("wslab", "wslab.ui", "wslab.texts", "wslab.senses", "wslab.shared_task"),
    *("wslab.replication", "wslab.recorded", "wslab.neighbourhoods"),
    "wslab.scoring.property_classes",
]
RETURNED = [
    *("wslab.scoring.task.Task", "wslab.scoring.result.Result"),
    *("wslab.clustering.cluster.Clusters", "wslab.clustering.diagnostics.Diagnostics"),
    *("wslab.analysis.explain.Explanation", "wslab.methods.models.first_order.Associations"),
    "wslab.methods.models.ranker.Responses",
]
# The public members of each class. Its other plain names are for wslab's own modules.
MEMBERS = {
    "Corpus": "annotate by concordance documents frequency from_texts genres paragraphs split subset vocabulary where without",
    "Space": "analogy axis distance distances frequency from_frame marginals neighbours reduce save_vectors select shape to_frame to_gensim to_triples top_contexts vector weight",
    "Model": "build neighbours score settings vary",
    "Joined": "unit",
    "Ranker": "fit",
    "Patterns": "matches rules",
    "TextModel": "keywords left_out problems similarities similarity under vectors",
    "TextVectoriser": "fit get_feature_names_out transform",
    "Topics": "assign top_words",
    "Senses": "lines names table",
    "Claim": "estimate verdict",
    "Estimate": "bootstrap exact mean share",
    "Evidence": "over_chance problem",
    "Trials": "difference over_chance over_text score",
    "Task": "levels table training words",
    "Result": "chance confusion estimate interval missing record rule save words",
    "Clusters": "diagnose",
    "Diagnostics": "cliques descriptive discriminating itemsets table z_scores",
    "Explanation": "lines",
    "Associations": "distances frequency neighbours rows scores vocabulary",
    "Responses": "chances distances",
}
API = """# API reference

What is listed here is public, and keeps working in later releases. So are the functions of `wslab.weighting`, `wslab.metrics` and
`wslab.association` that the manual's tables name, and `wordnet` and `find` and `files` of `wslab.io.nltk_data`, which notebooks import. Anything else may change.
`help(name)` has the parameters and an example. `python scripts/write_reference.py` writes this page.
"""


def _signature(thing: Any) -> str:
    given = inspect.signature(thing)
    bare = [
        p.replace(
            annotation=p.empty, default=_Short(p.default) if p.default is not p.empty else p.empty
        )
        for p in given.parameters.values()
        if p.name != "self" and not p.name.startswith("_")
    ]
    return str(given.replace(parameters=bare, return_annotation=given.empty))


class _Short:
    def __init__(self, value: object) -> None:
        self.text = repr(value)

    def __repr__(self) -> str:
        return self.text if len(self.text) < 32 and "<" not in self.text else "…"


def public() -> Iterator[tuple[str, str, Any]]:
    """Each public name, with its heading on the page and its object; members follow their class."""
    named = [
        (f"`{module.__name__}`", name, getattr(module, name))
        for module in map(import_module, MODULES)
        for name in module.__all__
        if name != "__version__" and not inspect.ismodule(getattr(module, name))
    ]
    for module, _, name in (path.rpartition(".") for path in RETURNED):
        named.append(("What functions return", name, getattr(import_module(module), name)))
    for heading, name, thing in named:
        yield heading, name, thing
        for member in MEMBERS.get(name, "").split():
            yield heading, f"{name}.{member}", getattr(thing, member)


def is_called(heading: str, name: str, thing: Any) -> bool:
    """Whether users call it. Some classes they only get from a function, or only inherit from."""
    handed_out = name in ("Corpus", "Model", "WslabError") or (
        "`" not in heading and "." not in name
    )
    return callable(thing) and not handed_out


def _line(heading: str, name: str, thing: Any) -> str:
    owner, dot, member = name.partition(".")
    head = f"{dot}{member or owner}{_signature(thing) if is_called(heading, name, thing) else ''}"
    if not dot and not callable(thing):
        return f"- `{head}`"
    summary = " ".join((inspect.getdoc(thing) or "").partition("\n\n")[0].split())
    bases = [base.__name__ for base in getattr(thing, "__bases__", ()) if base.__name__ in MEMBERS]
    inherits = "".join(f" It has the methods of `{base}`." for base in bases)
    return f"{'  ' if dot else ''}- `{head}`: {summary}{inherits}"


def api() -> str:
    lines = [API]
    for heading, entries in groupby(public(), itemgetter(0)):
        lines += [f"## {heading}", "", *(_line(*entry) for entry in entries), ""]
    lines += ["## Commands", ""]
    for name, command in sorted(typer.main.get_command(app).commands.items()):
        words = [p.opts[0] if p.opts[0].startswith("-") else p.name.upper() for p in command.params]
        lines.append(f"- `wslab {name}{''.join(f' {word}' for word in words)}`: {command.help}")
    return "\n".join(lines) + "\n"


PAGES = {"api.md": api, "scorecard.md": scorecard}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (ROOT / "docs" / page).write_text(write(), "utf-8")
