"""`score`: from a model and a task to a result."""

from collections.abc import Iterable, Mapping
from typing import Any

from wslab._base.errors import WslabError, check_name, whole_number
from wslab.metrics import Metric, look_up_metric
from wslab.scoring.candidates import Candidates
from wslab.scoring.datasets.catalogue import TaskSource, load_task
from wslab.scoring.kinds.kind import Options, Scorable
from wslab.scoring.result import Result
from wslab.scoring.task import Task
from wslab.spaces.loading import as_model
from wslab.spaces.space import Space


def score(
    model: Scorable | Mapping[str, Iterable[str]],
    task: TaskSource,
    *,
    metric: str | Metric | None = None,
    ways: int | None = None,
    method: str | None = None,
    seed: int = 0,
    missing: str | None = None,
    prune: bool = False,
    idf: bool = False,
    ranking: str | None = None,
    candidates: Iterable[str] | Candidates | None = None,
) -> Result:
    """Score a space, or any model with `word in model` and `distances(words, candidates, metric)`.

    Parameters
    ----------
    model
        A space or other model, or anything that `load_vectors` takes. For property generation,
        also a dict of each word to its properties, best first.
    task
        Anything that `load_task` takes.
    metric
        By default that of the model's recipe, or else cosine.
    ways
        The number of clusters. The gold classes are the task's level with as many, if it has one,
        and otherwise its column `class`.
    method, prune, idf
        As in `cluster`.
    seed
        For the clustering's random starts.
    missing
        `"skip"` leaves out the items with a missing word; `"worst"` counts them as wrong, misplaced
        or least similar. Correlations skip by default, and the rest count.
    ranking
        For prediction. `"peirsman"`, the default, ranks the response among the 10,000 commonest
        words and the responses, and stops at 101; `"wandmacher"` among all words, and at 100.
    candidates
        For a task that looks for neighbours: the words to search, in place of the model's own.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke"])
    >>> space = ws.count(toy, ws.Window(1))
    >>> ws.score(space, {"animal": ["owl", "bat"], "thing": ["cup"]})
    <Result on your words: purity 1.000, entropy 0.000, coverage 1.000>
    """
    task = load_task(task)
    scorable = task.scorer.scorable(as_model(model))
    if not (hasattr(scorable, "distances") and hasattr(scorable, "__contains__")):
        raise WslabError(
            f"{model!r:.60} is not a model for {task.name}; give a space or a file of vectors, or "
            "call recipe.score(corpus, task)."
        )
    options = options_for(
        scorable, task, metric=metric, ways=ways, method=method, seed=seed, missing=missing,
        prune=prune, idf=idf, ranking=ranking, candidates=candidates,
    )  # fmt: skip
    return Result(scorable, task, options)


def options_for(model: Any, task: Task, **given: Any) -> Options:
    """The options of `score`, checked, and with the model's and the task's defaults filled in."""
    kind, given = task.scorer, {name: value for name, value in given.items() if value is not None}
    defaults: dict[str, Any] = {"metric": "cosine", "missing": kind.default_missing}
    defaults |= kind.own_options(list(task.levels))
    for name in given:
        check_name(name, Options._fields[:-1], "option of scoring")
        if name in ("ways", "ranking") and name not in defaults:
            raise WslabError(f"{task.name} is a {kind.name} task; leave out {name}.")
    if isinstance(model, Space):
        look_up_metric(given.setdefault("metric", model.metric))
    elif "metric" not in given:  # I2 needs cosines, and this model's distances may be anything
        defaults["method"] = "agglo"
    options = Options(**defaults | given)
    check_name(options.missing, ("skip", "worst"), "rule for missing words")
    wanted, candidates = kind.candidates(options.ranking), options.candidates
    if wanted == 0 and candidates is not None:
        raise WslabError(f"{task.name} looks for no neighbours; leave out candidates.")
    if wanted != 0 and not isinstance(candidates, Candidates):
        candidates = Candidates.of(model, wanted, candidates)
    ways = None if options.ways is None else whole_number(options.ways, "ways")
    seed = whole_number(options.seed, "The seed", 0)
    return options._replace(ways=ways, seed=seed, candidates=candidates)
