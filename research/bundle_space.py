"""Make the bundled space, data/wikipedia.wslab, from `wiki-82m`: see research/README.md.

    WSLAB_MEMORY=8GB python research/bundle_space.py

It is chosen on the development halves alone. The tests are scored once, from the finished file.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
from drawing.lexicon import Offensive, fingerprint
from search import Rows, Search, fitted_join

import wslab as ws
from wslab._base import arrays

DATA = Path(__file__).resolve().parents[1] / "data"
# Model-labelled slurs that the tasks never met. Adding them to excluded.txt could change the draws.
MORE_EXCLUDED = Path(__file__).with_name("drawing") / "excluded-from-space.txt"
# The tasks avoid these too, but they are ordinary words, which a reader may well want to look up.
ORDINARY = [
    "coloured", "colored", "dike", "dikes", "homosexual", "homosexuals", "hun", "huns",
    "intercourse", "jerry", "jew", "jews", "lesbos", "mickey", "nipple", "nipples", "penis", "rape",
    "raped", "rapes", "screw", "screws", "semen", "sex", "sexes", "sperm", "spices", "spikes",
    "taco", "tart", "tom", "vagina",
]  # fmt: skip
WORDS, DIMS = 40_000, 300
STEPS = 4  # whole numbers to a standard deviation; rounding then moves a cosine by about 0.005

FORMS = ws.Recipe(weighting="smoothed-ppmi", reduction=ws.Reduction("svd", 400, fit_on=20_000))
CONTENT = FORMS.vary(stop_words="english", close_gaps=True, dims=30_000)
CONTEXTS = [
    FORMS,
    CONTENT,
    CONTENT.vary(window=5, shape="triangular", dims=20_000),
    FORMS.vary(context=ws.Links(), dims=100_000),
    FORMS.vary(window=4, side="separate", shape="triangular", boundary="sentence", dims=15_000),
    FORMS.vary(context=ws.Coordination()),
]


def choose_join(search: Search) -> Rows:
    """Choose each context's power, fit the weights of their join, and try leaving each out."""
    parts = []
    for context in CONTEXTS:
        options = [context.vary(power=power) for power in (0, 0.25, 0.5)]
        rows = [search.row("alone", {option: 1}) for option in options]
        parts.append(options[np.argmax([row["mean"] for row in rows])])
        yield from rows
    fitted = {part: share for part, share in fitted_join(search, parts).items() if share > 0.01}
    yield from search.step("joined", [dict.fromkeys(parts, 1), fitted])
    yield from search.step("a part left out", search.changed(list(search.join), [0]))


def vocabulary(corpus: ws.Corpus) -> list[str]:
    """The commonest words that have only letters, without slurs and obscenities."""
    more = set(MORE_EXCLUDED.read_text("utf-8").split())
    offensive, words = Offensive(), corpus.vocabulary.index[: 2 * WORDS]
    kept = (
        word for word in words if word in ORDINARY or (word.isalpha() and word not in offensive)
    )
    return [w for w in kept if not {fingerprint(w), fingerprint(w.removesuffix("s"))} & more][
        :WORDS
    ]


def rounded(space: ws.Space) -> ws.Space:
    """Rows of one length, as small whole numbers."""
    cells = arrays.normalise(space.matrix) * np.sqrt(DIMS) * STEPS
    return space.copy_with(matrix=cells.round().astype(np.int8), origin=None)


def save(space: ws.Space, path: Path) -> None:
    with TemporaryDirectory() as folder:
        space.save_vectors(plain := Path(folder, path.name))
        with ZipFile(plain) as source, ZipFile(path, "w", ZIP_DEFLATED) as packed:
            for name in source.namelist():
                packed.writestr(name, source.read(name))


def tested(space: ws.Space) -> pd.DataFrame:
    tasks = ["wordsim353", "simlex999", "analogies", "nouns", "verbs"]
    return pd.DataFrame(
        {"task": result.task.name, "measure": result.measure}
        | {"value": result.summary[result.measure], "coverage": result.summary["coverage"]}
        | (result.interval().loc[result.measure].to_dict() if result.clusters is None else {})
        for result in (ws.score(space, task) for task in tasks)
    )


def main() -> None:
    corpus = ws.load_corpus("wiki-82m")
    search = Search(corpus)
    tries, development = list(choose_join(search)), search.development
    weights = np.sqrt(list(search.join.values())).round(2).tolist()
    joined = ws.Joined(*search.join, p=2, weights=weights).build(corpus, vocabulary(corpus))
    spaces = [rounded(joined.reduce("svd", DIMS, power=power)) for power in (1, 0.5)]
    for space in spaces:
        rows = space.to_frame().reindex(development.words, fill_value=0).to_numpy(float)
        cosines = arrays.normalise(rows) @ arrays.normalise(rows).T
        np.fill_diagonal(cosines, 1)
        scores = development.score(cosines)
        tries.append({"idea": "reduced and rounded", "recipe": space.record["steps"][-1], **scores})
    space = spaces[np.argmax([row["mean"] for row in tries[-len(spaces) :]])]
    code = f"{joined.record['recipe']['code']}.build(corpus, words).{space.record['steps'][-1]}"
    record = space.record | {"recipe": {"code": code}, "has_targets": False}
    save(space.copy_with(record=record), DATA / "wikipedia.wslab")
    tables = {"search": pd.DataFrame(tries), "scores": tested(ws.load_vectors("wikipedia"))}
    for name, table in tables.items():
        path = DATA / "recorded" / f"wikipedia-{name}.csv"
        table.round(4).to_csv(path, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
