"""The map that the browser draws: the plain JSON that map.js takes, and its widget."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import pandas as pd
import traitlets

from wslab._base.errors import WslabError
from wslab.analysis.explain import explain
from wslab.scoring.kinds.pictures import PAIRED, Scatter, Words
from wslab.spaces.space import Space
from wslab.ui.plots.look import house_style, palette
from wslab.ui.plots.words import gather, layout

MOST_WORDS = 2_000
NEIGHBOURS, CONTEXTS, LINES = 5, 8, 2


@house_style()
def map_of(source: Any) -> dict[str, Any] | None:
    """The map of a result or a space, if its usual picture is one of words or of rated pairs."""
    picture = source.picture() if hasattr(source, "picture") else source
    if isinstance(picture, Scatter):
        x, y = picture
        dots = zip(x.index, x.tolist(), y.tolist(), strict=True)
        words = [{"word": pair, "x": a, "y": b} for pair, a, b in dots]
        return {"words": words, "axes": {"x": x.name, "y": y.name}}
    if isinstance(picture, Words) and len(picture.distances) > MOST_WORDS:
        return None
    if not isinstance(picture, Words | Space):
        return None
    distances, table = gather(picture, None, None, MOST_WORDS)
    points = layout(distances, table["group"].to_numpy(), table["cluster"].to_numpy())
    others = distances + np.diag(np.full(len(table), np.inf))
    nearest = others.argsort(axis=1, kind="stable")[:, : min(NEIGHBOURS, len(table) - 1)]
    frequency = getattr(getattr(source, "model", source), "frequency", lambda word: None)
    clusters = picture.clusters.to_dict() if isinstance(picture, Words) else {}
    classed = table[table["group"] >= 0].sort_values("group")
    words = [
        {
            "word": word,
            "x": round(x, 4),
            "y": round(y, 4),
            "class": classed["class"].get(word),
            "cluster": clusters.get(word),
            "frequency": frequency(word),
            "neighbours": table.index[near].tolist(),
            "misplaced": ringed,
        }
        for (word, ringed), (x, y), near in zip(
            table["ringed"].items(), points.tolist(), nearest, strict=True
        )
    ]
    colours = dict(zip(classed["class"], (style.colour for style in classed["style"]), strict=True))
    return {"words": words, "classes": colours, "clusterColours": [] if colours else palette()}


def explanation(
    source: Any, words: list[str], context: str | None = None, quote: bool = True
) -> dict[str, Any]:
    """Why a word is in its cluster, or near another: the contexts, and the lines of one of them."""
    word, *others = words[0].split(PAIRED) if PAIRED in words[0] else words
    space = getattr(source, "model", source)
    if isinstance(space, Space) and space.axes and not (space.origin.lines or space.origin.project):
        return _without_counts(space, word, others)
    why = explain(source, word, others or None)
    top = why.contexts.head(CONTEXTS)
    partners = dict(zip(top["context"], top["partner"], strict=True))
    quoted, lines = context if context in partners else next(iter(partners), None), []
    for each in filter(None, (word, partners.get(quoted)) if quote else ()):
        with suppress(WslabError):  # bundled counts have no text behind them
            lines += why.lines(quoted, each, LINES)[["left", "word", "right"]].to_numpy().tolist()
    near = others[0] if others else why.others[0] if len(why.others) == 1 else "its cluster"
    text = f"The {why.measure} is {why.similarity:.2g}. " + (
        "These contexts add most to it." if partners else "They share no context."
    )
    return {
        "title": f"Why is {word} near {near}?",
        "text": text + " Choose one to read its lines." * bool(lines),
        "contexts": top[["context", "share"]].fillna(0).to_dict("records"),
        "quoted": quoted if quote else None,
        "lines": lines,
    }


def _without_counts(space: Space, word: str, others: list[str]) -> dict[str, Any]:
    """Finished vectors have lost their contexts, so their neighbours are all that can be shown."""
    said = [f"Their distance is {space.distance(word, other):.2f}." for other in others]
    for each in [word, *others]:
        nearest: pd.Series = space.neighbours(each, 8)["word"]
        said.append(f"Nearest to {each}, of {len(space.rows):,} words: {', '.join(nearest)}.")
    said.append("These vectors keep no counts. Explore a corpus to see contexts and their lines.")
    return {"title": " and ".join([word, *others]), "text": "\n\n".join(said)}


class LiveMap(anywidget.AnyWidget):
    """`source` is the result or space on show. `add` takes a typed word, and returns its label."""

    _esm = Path(__file__).with_name("map.js").read_text("utf-8")
    _css = Path(__file__).with_name("map.css").read_text("utf-8")
    data = traitlets.Dict().tag(sync=True)

    def __init__(self, add: Callable[[str], str] | None, source: Any, data: dict[str, Any]) -> None:
        self.add, self.source = add, source
        super().__init__(data=data)
        self.on_msg(lambda _, message, __: self.send(self.answer(message)))

    def answer(self, message: dict[str, Any]) -> dict[str, Any]:
        """What the browser shows beside the map, after a click or a typed word."""
        try:
            if self.add and "text" in message:
                return {"word": (word := self.add(message["text"])), "text": f"Adding {word}."}
            return explanation(self.source, message["words"], message.get("context"))
        except WslabError as error:
            return {"text": str(error)}
