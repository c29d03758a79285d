"""The command line."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from wslab.corpus.annotation.parser import DEFAULT_MODEL
from wslab.errors import WslabError

app = typer.Typer(
    help="A teaching and analysis kit for count-based word spaces.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

CorpusName = Annotated[
    str, typer.Argument(metavar="CORPUS", help="A corpus's name, or a file, folder or glob.")
]
TaskName = Annotated[str, typer.Argument(metavar="TASK", help="A task's name, or a table.")]
RecipeName = Annotated[str, typer.Option("--recipe", help="The named recipe to start from.")]
WindowSize = Annotated[int | None, typer.Option(help="Words on each side of the target.")]
Dims = Annotated[int | None, typer.Option(help="The number of contexts to keep.")]
WeightingName = Annotated[str | None, typer.Option(help="ppmi, probability, ...")]
MetricName = Annotated[str | None, typer.Option(help="cosine, euclidean, ...")]
Encoding = Annotated[str, typer.Option(help="The encoding of the corpus's files.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _recipe(name: str, **changes: object) -> Any:
    from wslab.named_recipes import load_recipe

    return load_recipe(name).vary(**{k: v for k, v in changes.items() if v is not None})


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context,
    folder: Annotated[Path | None, typer.Option(help="Where your copies are kept.")] = None,
) -> None:
    """Copy the notebooks to a working folder, and open them. Other options go to JupyterLab."""
    from wslab.lab import open_lab

    raise typer.Exit(open_lab(folder, context.args))


@app.command()
def score(
    corpus: CorpusName,
    task: TaskName,
    recipe: RecipeName = "default",
    window: WindowSize = None,
    dims: Dims = None,
    weighting: WeightingName = None,
    metric: MetricName = None,
    ways: Annotated[int | None, typer.Option(help="The number of clusters.")] = None,
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Score a recipe on a task."""
    from wslab import load_corpus, load_task

    chosen = _recipe(recipe, window=window, dims=dims, weighting=weighting, metric=metric)
    items = load_task(task)
    result = chosen.score(load_corpus(corpus, encoding=encoding), items, ways=ways)
    facts = {name: value for name, value in result._facts().items() if value}
    if as_json:
        print(json.dumps(result.record["summary"]))
        if result.missing:
            print(f"Missing: {facts['missing']}", file=sys.stderr)
    else:
        print("\n".join(f"{name:<12}{value}" for name, value in facts.items()))


@app.command()
def neighbours(
    corpus: CorpusName,
    word: Annotated[str, typer.Argument(metavar="WORD")],
    n: Annotated[int, typer.Option("-n", help="How many to list.")] = 10,
    recipe: RecipeName = "default",
    window: WindowSize = None,
    dims: Dims = None,
    weighting: WeightingName = None,
    metric: MetricName = None,
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """List a word's nearest neighbours among the 10,000 commonest words."""
    from wslab import load_corpus

    chosen = _recipe(recipe, window=window, dims=dims, weighting=weighting, metric=metric)
    found = chosen.neighbours(load_corpus(corpus, encoding=encoding), word, n)
    if as_json:
        print(found.to_json(orient="records"))
    else:
        print("\n".join(f"{row.word:<24}{row.distance:.4f}" for row in found.itertuples()))


@app.command()
def annotate(
    corpus: CorpusName,
    quick: Annotated[bool, typer.Option("--quick", help="Only prepare the quick path.")] = False,
    parser: Annotated[str, typer.Option(help="A spaCy model.")] = DEFAULT_MODEL,
    workers: Annotated[int | None, typer.Option(min=1, help="Processes to parse in.")] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Lemmatise, tag and parse a whole corpus. If it is interrupted, run it again to go on."""
    from wslab import load_corpus, load_task
    from wslab.corpus.annotation.samples import parse_ahead

    text = load_corpus(corpus, encoding=encoding, parser=parser)
    if not quick:
        text._annotation.parses.complete(workers)
    for unit in ("lemma", "lemma/tag"):
        text.by(unit)
    tasks = ("nouns", "concreteness", "verbs")
    parse_ahead(text, (word for task in tasks for word in load_task(task).words))
    print(f"{text.name}: {text._annotation.description}")


@app.command()
def fetch(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME...]", help="By default every set but the corpora."),
    ] = None,
    to: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Copy them here, to serve as WSLAB_DATA.")
    ] = None,
) -> None:
    """Download gold sets or corpora, for later use with no network."""
    from wslab.errors import check_name
    from wslab.io import downloads

    for name in names or ():
        check_name(name, downloads.sets(), "download")
    for name in names or downloads.gold_sets():
        paths = list(downloads.fetch(name, to).values())
        print(f"{name}: {paths[0] if len(paths) == 1 else f'{len(paths)} files, as {paths[0]}'}")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a word must not crash a narrow terminal encoding
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="wslab")
    except WslabError as error:
        sys.exit(f"Error: {error}")
