"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

import inspect
import json
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

import wslab as ws
from wslab._base.errors import WslabError, check_name
from wslab._base.paths import cache_folder

app = typer.Typer(
    help="A teaching and analysis kit for count-based word spaces.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

# The arguments of `ws.sweep` itself.
NOT_SETTINGS = ("corpus", "task", "recipe", "interval", "choose_on", "results", "executor")

CorpusName = Annotated[
    str, typer.Argument(metavar="CORPUS", help="A corpus's name, or a file, folder or glob.")
]
TaskName = Annotated[str, typer.Argument(metavar="TASK", help="A task's name, or a table.")]
RecipeName = Annotated[str, typer.Option("--recipe", help="The named recipe to start from.")]
Several = Annotated[str | None, typer.Option(metavar="A,B", help="Values, with commas between.")]
Student = Annotated[bool, typer.Option("--student", help="Leave the solutions out.")]
Course = Annotated[
    Path | None, typer.Option("--from", help="A folder of your own notebooks, in place of ours.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def reading(
    encoding: Annotated[str, typer.Option(help="The encoding of the corpus's files.")] = "utf-8",
    format: Annotated[
        str | None, typer.Option(help="The corpus's format, if its files do not tell.")
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(help="A table's text column, or a vertical file's: word,tag,lemma."),
    ] = None,
    tokenised: Annotated[
        bool, typer.Option("--tokenised", help="Cut the text at white space only.")
    ] = False,
    keep_case: Annotated[
        bool, typer.Option("--keep-case", help="Count Turkey and turkey apart.")
    ] = False,
) -> dict[str, Any]:
    """The options for reading a corpus, as `load_corpus` takes them."""
    options = {"encoding": encoding, "format": format, "columns": columns, "keep_case": keep_case}
    return options | {"tokeniser": "whitespace" if tokenised else None}


def model(
    recipe: RecipeName = "default",
    window: Annotated[int | None, typer.Option(help="Words on each side of the target.")] = None,
    dims: Annotated[int | None, typer.Option(help="The number of contexts to keep.")] = None,
    weighting: Annotated[str | None, typer.Option(help="ppmi, probability, ...")] = None,
    metric: Annotated[str | None, typer.Option(help="cosine, euclidean, ...")] = None,
) -> dict[str, Any]:
    """The options that name a recipe and change it, where they are given."""
    changes = {"window": window, "dims": dims, "weighting": weighting, "metric": metric}
    changes["recipe"] = None if recipe == "default" else recipe
    return {name: value for name, value in changes.items() if value is not None}


def varied(recipe: str = "default", **changes: Any) -> "ws.Model":
    return ws.load_recipe(recipe).vary(**changes)


def with_options(group: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the options of `group`. What that returns is its argument of the same name."""
    shared = inspect.signature(group).parameters

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command, assigned=("__name__", "__doc__"))
        def run(**given: Any) -> None:
            given[group.__name__] = group(**{name: given.pop(name) for name in shared})
            command(**given)

        own = inspect.signature(command).parameters
        merged = [p for name, p in {**own, **shared}.items() if name != group.__name__]
        run.__signature__ = inspect.Signature(merged)  # type: ignore[attr-defined]
        return run

    return decorate


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context,
    folder: Annotated[Path | None, typer.Option(help="Where your copies are kept.")] = None,
    student: Student = False,
    source: Course = None,
    copy_only: Annotated[
        bool, typer.Option("--copy-only", help="Start nothing: for JupyterHub, VS Code or Binder.")
    ] = False,
) -> None:
    """Copy the notebooks to a working folder, and open them. Other options go to JupyterLab."""
    from wslab.cli.lab import open_lab, working_copy

    if not copy_only:
        open_lab(folder, context.args, student, source)
    elif unknown := [argument for argument in context.args if argument != "--no-browser"]:
        # A mistyped --student must not hand out the solutions.
        raise WslabError(f"--copy-only takes --folder, --from and --student, not {unknown[0]!r}.")
    else:
        working_copy(folder, student, source)


@app.command()
def prepare(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NOTEBOOK...]", help="Such as 03; by default all."),
    ] = None,
    corpus: Annotated[str | None, typer.Option(help="By default the notebooks' own.")] = None,
) -> None:
    """Build every cache that the notebooks use, by running a copy of each."""
    from wslab.cli import preparing

    preparing.prepare(names, corpus)


@app.command()
def doctor(
    folders: Annotated[
        list[Path] | None, typer.Argument(metavar="[STORE...]", help="Stores to verify.")
    ] = None,
    verify: Annotated[
        bool, typer.Option("--verify", help="Read the cache's stores and fits, to find damage.")
    ] = False,
) -> None:
    """Say what is installed and what is missing. It fails only if something essential is."""
    from wslab.cli import stores
    from wslab.cli.doctor import findings

    if verify or folders:
        raise typer.Exit(int(not stores.report(folders or ())))
    report = list(findings())
    for finding in report:
        print(f"{'ok' if finding.present else 'MISSING':<9}{finding.what:<18}{finding.detail}")
    raise typer.Exit(int(any(finding.essential and not finding.present for finding in report)))


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(help="Where the book is written.")],
    source: Course = None,
    student: Student = False,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Show the assignment's solutions too.")
    ] = False,
    slides: Annotated[bool, typer.Option(help="Make decks of the cells tagged slide.")] = True,
) -> None:
    """Write the notebooks and the manual as a book of web pages, which needs no network."""
    from wslab.cli import book

    print(book.export(folder.expanduser(), source, student, solutions, slides))


@app.command()
def mark(
    folder: Annotated[Path, typer.Argument(help="The folder of submissions.")],
    notebook: Annotated[
        str,
        typer.Option(help="The notebook with the solutions: its path, or C for our assignment."),
    ] = "C",
    out: Annotated[Path, typer.Option(help="A new CSV, TSV or xlsx file.")] = Path("marks.csv"),
    seconds: Annotated[int, typer.Option(min=1, help="The most that one cell may take.")] = 600,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Run the submissions with all of your rights.")
    ] = False,
) -> None:
    """Run each submission in a sandbox, check its answers, and write a table of marks."""
    from wslab.cli import marking

    table = marking.mark(folder.expanduser(), notebook, out.expanduser(), seconds, unconfined)
    print(f"Marked {len(table)} submissions; see {out}")


@app.command()
@with_options(reading)
@with_options(model)
def score(
    corpus: CorpusName,
    task: TaskName,
    model: dict[str, Any],
    reading: dict[str, Any],
    ways: Annotated[int | None, typer.Option(help="The number of clusters.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score a recipe on a task."""
    items = ws.load_task(task)
    result = varied(**model).score(ws.load_corpus(corpus, **reading), items, ways=ways)
    facts = {name: value for name, value in result.facts().items() if value}
    if as_json:
        print(json.dumps(result.record["summary"]))
        if result.missing:
            print(f"Missing: {facts['missing']}", file=sys.stderr)
    else:
        print("\n".join(f"{name:<12}{value}" for name, value in facts.items()))


@app.command()
@with_options(reading)
@with_options(model)
def neighbours(
    corpus: CorpusName,
    word: Annotated[str, typer.Argument(metavar="WORD")],
    model: dict[str, Any],
    reading: dict[str, Any],
    n: Annotated[int, typer.Option("-n", help="How many to list.")] = 10,
    as_json: AsJson = False,
) -> None:
    """List a word's nearest neighbours. In place of a corpus, `wikipedia` is the bundled space."""
    if corpus != "wikipedia" or Path(corpus).exists():
        nearest = varied(**model).neighbours(ws.load_corpus(corpus, **reading), word, n)
    elif model.keys() <= {"metric"}:
        nearest = ws.load_vectors(corpus).neighbours(word, n, model.get("metric"))
    else:
        raise WslabError("wikipedia is a finished space; give a corpus to change the recipe.")
    if as_json:
        print(nearest.to_json(orient="records"))
    else:
        for near, value, *others in nearest.itertuples(index=False):
            named = zip(nearest.columns[2:], others, strict=True)
            print(f"{near:<23} {value:.4f}", *(f"{name} {x}" for name, x in named), sep="  ")
    if among := nearest.attrs.get("among"):
        print(among, file=sys.stderr)  # so that what is piped on is the table alone


@app.command()
@with_options(reading)
def annotate(
    corpus: CorpusName,
    reading: dict[str, Any],
    quick: Annotated[bool, typer.Option("--quick", help="Only prepare the quick path.")] = False,
    parser: Annotated[str | None, typer.Option(help="A spaCy model.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Processes to parse in.")] = None,
) -> None:
    """Lemmatise, tag and parse a whole corpus. If it is interrupted, run it again to go on."""
    from wslab.methods.contexts.parsed_samples import prepare_quick

    text = ws.load_corpus(corpus, **reading, parser=parser)
    if not quick:
        text.annotate(workers=workers)
    tasks = ("nouns", "concreteness", "verbs")
    prepare_quick(text, (word for task in tasks for word in ws.load_task(task).words))
    print(f"{text.name}: {text.annotation.description}")


@app.command()
@with_options(reading)
def sweep(
    corpus: CorpusName,
    task: TaskName,
    reading: dict[str, Any],
    out: Annotated[
        Path | None, typer.Option(help="The CSV file; by default it is printed.")
    ] = None,
    recipe: RecipeName = "default",
    window: Several = None,
    dims: Several = None,
    weighting: Several = None,
    metric: Several = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="NAME=A,B", help="Any other setting's values.")
    ] = None,
    choose_on: Annotated[list[str] | None, typer.Option(help="A development task.")] = None,
    interval: Annotated[bool, typer.Option("--interval", help="Add low and high.")] = False,
) -> None:
    """Score every combination of some settings. Run again with the same --out, it resumes."""
    from wslab.io.tables import write_csv

    values_by_name = {"window": window, "dims": dims, "weighting": weighting, "metric": metric}
    for setting in vary or ():
        name, equals, values = setting.partition("=")
        if not equals or name.strip() in NOT_SETTINGS:
            raise WslabError(f"{setting!r} is not a setting with values; write it as rank=100,300.")
        values_by_name[name.strip()] = values
    grid: dict[str, Any] = {
        name: list(map(_value, text.split(",")))
        for name, text in values_by_name.items()
        if text is not None
    }
    items, start = ws.load_task(task), ws.load_recipe(recipe)
    text = ws.load_corpus(corpus, **reading)
    results = out and out.with_name(f"{out.name}.jsonl")
    development: Any = choose_on or None
    table = ws.sweep(
        text, items, start, interval=interval, choose_on=development, results=results, **grid
    )
    for name in grid:
        table[name] = table[name].map(lambda value: "all" if value is None else value)
    write_csv(table, out or sys.stdout)


def _value(text: str) -> object:
    words = {"all": None, "none": None, "true": True, "false": False}
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return words.get(text.strip().lower(), text.strip())


@app.command()
def cache(
    clear: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Delete this entry, 'old' or 'all'.")
    ] = None,
) -> None:
    """List the stores of corpora and the rest of the cache, or clear some of it."""
    from wslab.cli import stores

    entries = stores.clear(None if "all" in clear else clear) if clear else stores.entries()
    print(f"{'Deleted from' if clear else 'In'} {cache_folder()}:")
    for entry in entries:
        print(f"{entry.size / 1e6:10,.0f} MB  {entry.name}  ({entry.what})")
    print(f"{sum(entry.size for entry in entries) / 1e6:10,.0f} MB  in all")


@app.command()
def fetch(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME...]", help="By default all that the notebooks use."),
    ] = None,
    to: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Copy them here, to serve as WSLAB_DATA.")
    ] = None,
) -> None:
    """Download gold sets, corpora, WordNet or the parser, for later use with no network."""
    from wslab.io import downloads, needed

    for name in names or ():
        check_name(name, downloads.sets(), "download")
    for name in names or needed.to_fetch():
        paths = list(downloads.fetch(name, to).values())
        print(f"{name}: {paths[0] if len(paths) == 1 else f'{len(paths)} files, as {paths[0]}'}")


def main() -> None:
    """Run the command `wslab`. Bad input ends it with one sentence and the status 1."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a word must not crash a narrow terminal encoding
            stream.reconfigure(errors="backslashreplace")

    def show(message: Warning | str, *where: Any, **more: Any) -> None:
        print("Warning:", *str(message).splitlines(), file=sys.stderr)

    try:
        with warnings.catch_warnings():
            warnings.showwarning = show
            app(prog_name="wslab", windows_expand_args=False)  # a glob is one corpus
    except WslabError as error:
        sys.exit(f"Error: {error}")
