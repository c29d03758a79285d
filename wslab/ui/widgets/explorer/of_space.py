"""The explorer for a finished space, such as loaded vectors, which has no corpus to recount."""

from typing import Any

from wslab._base import arrays
from wslab._base.cache import cached
from wslab.scoring.datasets.catalogue import TASKS, TaskSource, load_task
from wslab.scoring.score import score
from wslab.spaces.space import Space
from wslab.ui.widgets.controls import STEPS
from wslab.ui.widgets.explorer import pages
from wslab.ui.widgets.live import Html
from wslab.ui.widgets.panels import Panel
from wslab.ui.widgets.upload import upload_button, uploaded

UPLOADED = "your upload"


def explore_space(space: Space, first: TaskSource) -> Panel:
    tasks: dict[str, Any] = {(first_task := load_task(first)).name: first_task}
    tasks |= {name: name for name in [*TASKS, UPLOADED] if name not in tasks}
    button = upload_button()

    @cached
    def varied(dimensions: int, weighting: str) -> Space:
        weighted = space if weighting == "frequency" else space.weight(weighting)
        kept = slice(dimensions)
        return weighted.derived(f"[:{dimensions}]", weighted.matrix[:, kept], space.columns[kept])

    def show(
        task: Any, metric: str, word: str, dimensions: int = space.shape[1], **others: Any
    ) -> Any:
        task = uploaded(button) if task is UPLOADED else task
        if task is None:
            return "Upload a table first."
        model, word = varied(dimensions, others.get("weighting", "frequency")), word.strip()
        result = score(model, task, metric=metric)
        nearest = f"“{word}” is not in the space."
        if word in model:
            nearest = f"Nearest to {word}: {', '.join(model.neighbours(word, 8, metric)['word'])}"
        return Html(pages.headline(result, None)), nearest, pages.picture(result, "map")

    steps = [n for n in STEPS["dims"] if n and n < space.shape[1]]
    controls = {
        "task": tasks,
        "metric": space.metric if isinstance(space.metric, str) else "cosine",
        "dimensions": [*steps, space.shape[1]],
        "word": next((word for word in first_task.words if word in space), space.rows[0]),
    }
    if arrays.values(space.matrix).dtype.kind in "iu":  # counts
        controls["weighting"] = "ppmi"
    panel = Panel(show, controls | {"upload": button})
    panel.view.layout.height = "560px"
    button.observe(lambda _: panel.controls["task"].choose(UPLOADED), "value")
    return panel
