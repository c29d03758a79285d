"""The explorer for a finished space, such as loaded vectors, which has no corpus to recount."""

from typing import Any

from wslab._base import arrays
from wslab._base.cache import cached
from wslab._base.errors import WslabError
from wslab.scoring.datasets.catalogue import TASKS, TaskSource, load_task
from wslab.scoring.score import score
from wslab.spaces.space import Space
from wslab.ui.widgets.controls import STEPS, text_box
from wslab.ui.widgets.explorer import pages
from wslab.ui.widgets.live import Html, alert
from wslab.ui.widgets.panels import Panel
from wslab.ui.widgets.scores import headline
from wslab.ui.widgets.typed import add_word, typed_word, with_words
from wslab.ui.widgets.upload import Upload

UPLOADED = "your upload"


def explore_space(space: Space, first: TaskSource) -> Panel:
    tasks: dict[str, Any] = {(first_task := load_task(first)).name: first_task}
    tasks |= {name: name for name in [*TASKS, UPLOADED] if name not in tasks}
    upload = Upload()

    @cached
    def varied(dimensions: int, weighting: str) -> Space:
        weighted = space if weighting == "frequency" else space.weight(weighting)
        if dimensions == space.shape[1]:
            return weighted
        cells, columns = weighted.matrix[:, :dimensions], space.columns[:dimensions]
        return weighted.derived(f"[:{dimensions}]", cells, columns, {"axes": space.axes})

    def add(text: str) -> str:
        return add_word(text, panel.controls["added"], panel.view.page.source.task, space)

    def show(
        task: Any, metric: str, word: str, dimensions: int = space.shape[1], **others: Any
    ) -> Any:
        model = varied(dimensions, others.get("weighting", "frequency"))
        nearest = _nearest(model, word, metric)
        try:
            task = upload.task() if task is UPLOADED else load_task(task)
            if task is None:
                return "Upload a table first.", nearest
            task = with_words(task, others["added"], space)
            ways = task.scorer.ways_to_offer(task.table, list(task.levels))
            result = score(model, task, metric=metric, ways=next(iter(ways), None))
            return Html(headline(result)), nearest, *pages.live(result, "map")
        except WslabError as error:  # as for an English task in another language's space
            return nearest, alert(f"There is no score. {error}")

    steps = [n for n in STEPS["dims"] if n and n < space.shape[1]]
    controls = {
        "task": tasks,
        "metric": space.metric if isinstance(space.metric, str) else "cosine",
        "dimensions": [*steps, space.shape[1]],
        "word": next(
            (word for word in first_task.words if word in space), pages.common(space.rows)[0]
        ),
        "added": text_box("added words"),
    }
    if arrays.values(space.matrix).dtype.kind in "iu":  # counts
        controls["weighting"] = "ppmi"
    panel = Panel(show, controls | upload.controls, height=480, add=add, name=str(first_task.words))
    upload.observe(lambda: panel.controls["task"].choose(UPLOADED))
    return panel


def _nearest(space: Space, text: str, metric: str) -> str:
    try:
        word = typed_word(text, space)
    except WslabError as error:
        return str(error)
    return f"Nearest to {word}: {', '.join(space.neighbours(word, 8, metric)['word'])}"
