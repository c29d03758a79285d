"""Write a tiny sample of every stored format, from invented text, with what each should hold.

    python scripts/pin_formats.py FOLDER

Run it once, into a new folder of tests/released/formats, when a format's version is released.
Never run it over an old folder: those files stand for what users have on their disks.
"""

import json
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import pandas as pd

import wslab as ws
from wslab import ui
from wslab.cli.lab import copy_notebooks
from wslab.corpus.annotation import usual

TEXTS = {
    "wood/night.txt": "The grey owls hunted mice. Owls and other birds sleep by day.\n"
    "A young eagle hunted hares. The eagle sleeps in a high nest.",
    "town/kitchen.txt": "She stirred the tea with a spoon. Spoons and other tools lay there.\n"
    "He cut the bread with a knife. The café’s knife was blunt.",
}
CONLLU = """# newdoc id = barn
1\tOwls\towl\tNOUN\tNNS\t_\t2\tnsubj\t_\t_
2\thunt\thunt\tVERB\tVBP\t_\t0\troot\t_\t_
3\tmice\tmouse\tNOUN\tNNS\t_\t2\tobj\t_\t_
"""
TASK = {"bird": ["owls", "eagle"], "tool": ["spoon", "knife"]}
VECTOR_FILES = ("vectors.vec", "vectors.bin", "vectors.mat", "vectors.tsv", "vectors.csv")
EXTRACTIONS = {"left": ["the", "=a"], "word": ["owl", "knife"], "right": ["sleeps", "cuts"]}


def cells(space: ws.Space) -> list[list[object]]:
    return space.to_triples().to_numpy().tolist()


def store(source: Path, folder: Path, annotate: bool = False) -> dict[str, object]:
    os.environ["WSLAB_CACHE"] = str(source.with_name(f"cache-{folder.name}"))
    corpus = ws.load_corpus(source)
    if annotate:
        corpus.annotate(workers=1)
    expected = {
        "fingerprint": corpus.fingerprint,
        "documents": corpus.documents.to_dict("list"),
        "paragraphs": [corpus.paragraphs(n) for n in corpus.documents.index],
        "window": cells(ws.count(corpus, ws.Window(2))),
        "lemmas": corpus.by("lemma").vocabulary.to_dict(),
        "tagged": corpus.by("lemma/tag").vocabulary.to_dict(),
        "dependencies": cells(ws.count(corpus, ws.Dependencies(), ["owl", "knife"], unit="lemma")),
    }
    (made,) = Path(os.environ["WSLAB_CACHE"]).glob("corpora/*/")
    shutil.copytree(made, folder)
    return expected


def main(folder: Path, scratch: Path) -> None:
    folder.mkdir(parents=True)
    for name, text in {**{f"toy/{k}": v for k, v in TEXTS.items()}, "barn.conllu": CONLLU}.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_text(text, "utf-8")
    usual.BACKGROUND = 3  # so that so small a corpus is sampled at all
    expected = {
        "given": store(scratch / "barn.conllu", folder / "given"),
        "full": store(scratch / "toy", folder / "full", annotate=True),
        "quick": store(scratch / "toy", folder / "quick"),
    }

    corpus, recipe = ws.load_corpus(folder / "quick"), ws.Recipe(metric="cityblock")
    ws.Recipe(reduction=ws.Reduction("svd", 2)).build(corpus)
    shutil.copytree(Path(os.environ["WSLAB_CACHE"], "bases"), folder / "cache" / "bases")
    words = [word for words in TASK.values() for word in words]
    spaces = {"sparse": recipe.build(corpus, ["Owls", *words])}
    spaces["dense"] = spaces["sparse"].reduce("svd", 2)
    for name, space in spaces.items():
        space.save_vectors(folder / f"{name}.wslab")
        totals = [*space.marginals.rows, *space.marginals.columns, space.marginals.total]
        expected[name] = {
            "cells": cells(space),
            "record": space.record,
            "totals": totals,
            "frequencies": space.frequencies.tolist(),
            "distance": space.distance("Owls", "knife"),
        }
    for name in VECTOR_FILES:
        spaces["dense"].save_vectors(folder / name)

    models = {
        "recipe": recipe.vary(rank=2),
        "joined": ws.Joined(recipe, recipe.vary(context=ws.Links())),
        "first-order": ws.FirstOrder(),
        "word2vec": ws.Word2Vec(dims=4, min_count=1),
        "ranker": ws.Ranker([ws.FirstOrder(), recipe], weights=[1, 1, 1, 1, 1]),
    }
    expected["sweeps"] = {}
    for name, model in models.items():
        grid = {"power": [0.5, 1.0]} if name == "ranker" else {"window": [1, 3]}
        table = ws.sweep(corpus, TASK, model, results=folder / "sweep.jsonl", **grid)
        expected["sweeps"][name] = {"code": repr(model), "table": table.to_dict("list")}
    recipe.score(corpus, TASK).save(folder / "result.json")

    marking = ui.mark(pd.DataFrame(EXTRACTIONS), folder / "marked.csv")
    marking.buttons[0].value, marking.buttons[1].value = "hit", "miss"
    expected["marks"] = marking.marks().to_dict("list")

    (scratch / "series").mkdir()
    for name in ("edited", "untouched"):
        nbformat.write(nbformat.v4.new_notebook(), scratch / "series" / f"{name}.ipynb")
    copy_notebooks(scratch / "series", folder / "lab")
    shutil.rmtree(folder / "lab" / "manual")  # it is large, and no stored format
    mine = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("My notes")])
    nbformat.write(mine, folder / "lab" / "edited.ipynb")

    for lock in folder.rglob("*.lock"):
        lock.unlink()
    (folder / "expected.json").write_text(json.dumps(expected) + "\n", "utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
