"""Kireyev's (2008) tests of a model of texts, and keeping the test texts out of training."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy.stats import kendalltau, rankdata

from wslab._base import display
from wslab._base.arrays import Floats, Numbers
from wslab._base.cache import cached
from wslab._base.errors import WslabError
from wslab._base.settings import name_of
from wslab.cluster_quality import purity
from wslab.clustering.cluster import assign
from wslab.corpus import sequences
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.corpus.store.tokenising import Tokenising
from wslab.corpus.view import View
from wslab.io.tables import column_name
from wslab.scoring.stats.estimate import Estimate
from wslab.texts.model import Text, TextModel, as_texts, words_of

Texts: TypeAlias = pd.DataFrame | Mapping[str, str] | Iterable[str]

SKIPPED = "such a text is skipped"
FEWEST_PARAGRAPHS = 4  # with fewer, the paragraphs that are not adjacent have no spread
# A paragraph is known by its first words. Fewer than the least would match by chance.
OPENING, LEAST = 15, 8
TEXT_COLUMNS = r"(?i)^\s*text[ _]?[12]?\s*$"


@dataclass(frozen=True, eq=False)
class TextResult:
    """A model's score on a test of texts.

    `summary` has the scores, the headline first, and `coverage`: the share of texts that could be
    judged. `items` has the score of each article, category, text or pair. `missing` says of each
    other text why it could not be judged, and `rule` what such a text does to the score.
    `in_training` counts the texts that the model was trained on, as far as it knows: see
    `leave_out`. `record` says how the model was made, as plain JSON.
    """

    test: str
    summary: dict[str, float]
    items: pd.DataFrame
    missing: dict[str, str]
    rule: str
    in_training: int
    record: dict[str, Any]
    details: dict[str, Any]

    @property
    def measure(self) -> str:
        return next(iter(self.summary))

    def estimate(self) -> Estimate:
        """The headline score with its interval."""
        if self.measure == "pearson":
            pairs = self.items.dropna(subset="similarity")
            return Estimate.bootstrap(_pearson, pairs["score"], pairs["similarity"], of="pairs")
        return Estimate.mean(self.items[self.measure], "items")

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {value:.3f}" for name, value in self.summary.items())
        seen = f"; {self.in_training} texts were trained on" if self.in_training else ""
        return f"<{self.test}: {scores}{seen}>"

    def _repr_html_(self) -> str:
        facts = {name: f"{value:.3f}" for name, value in self.summary.items()}
        if self.missing:
            causes = np.array(list(self.missing.values()))
            names = pd.Series(list(self.missing)).groupby(causes, sort=False)
            reasons = [f"{display.some(list(titles), 6)}: {cause}" for cause, titles in names]
            facts["missing"] = f"{'; '.join(reasons[:4])} ({self.rule})"
        if self.in_training:
            facts["warning"] = (
                f"The model was trained on {self.in_training} of these texts, which flatters it; "
                "train it on texts.leave_out(corpus, these)."
            )
        return display.card(self.test, facts)


def title_rank(model: TextModel, articles: Texts) -> TextResult:
    """How far down a text's `keywords` its title comes: from 0, the top, towards 1.

    `articles` is a table with the columns `title` and `text`, or a dict of title to text. Of a
    title with several words the best counts, and a tie goes against it. A missing text scores 1.
    """
    table = text_table(articles, "title", "text")
    rows, problems = [], model.problems(table["text"])
    for i, (title, text) in enumerate(zip(table["title"], table["text"], strict=True)):
        row = {"top_word": "", "rank": 1.0}
        if not problems[i]:
            fit = model.keywords(text).round(12)
            title_fit = fit.reindex(model.space.rows[model.tokens([str(title)])[0]]).max()
            row["top_word"] = fit.index[0]
            if np.isnan(title_fit):
                problems[i] = "has no title word that is both in the text and in the model"
            else:
                row["rank"] = ((fit >= title_fit).sum() - 1) / len(fit)
        rows.append(row)
    items = table.drop(columns="text").join(pd.DataFrame(rows))
    summary = {"rank": items["rank"].mean(), "median_rank": items["rank"].median()}
    rule = "such a text gets the worst rank, 1"
    return _result("Title rank", model, summary, items, table, problems, rule)


def category_separation(model: TextModel, articles: pd.DataFrame) -> TextResult:
    """For each category, (mean similarity within − mean across) / standard deviation across.

    `articles` has the columns `category` and `text`, and perhaps `title`. The result also has the
    purity of an average-link clustering into as many clusters, in which a missing text counts as
    misplaced; its `details` are the `clusters` and `distances`.
    """
    table = text_table(articles, "category", "text")
    categories = table["category"].to_numpy()
    if len(set(categories)) < 2:
        raise WslabError("All texts are in one category; give two categories or more.")
    similarities, problems = model.similarities(table["text"]), model.problems(table["text"])
    pairs = np.triu(np.ones(similarities.shape, bool), 1)
    rows = []
    for category in dict.fromkeys(categories):
        members = (categories == category).astype(int)
        inside = members[:, None] + members
        score = _separation(
            similarities[pairs & (inside == 2)], similarities[pairs & (inside == 1)]
        )
        rows.append({"category": category, "texts": members.sum(), "separation": score})
    items, known = pd.DataFrame(rows), np.isfinite(similarities.diagonal())
    summary, details = {"separation": items["separation"].mean(), "purity": np.nan}, {}
    if known.sum() >= len(items):
        names = pd.Index(_names(table))[known]
        distances = _distances(similarities[np.ix_(known, known)])
        clusters = pd.Series(assign(distances, len(items), "agglo", 0), names)
        summary["purity"] = purity(clusters, pd.Series(categories[known], names)) * known.mean()
        details = {"distances": pd.DataFrame(distances, names, names), "clusters": clusters}
    rule = f"{SKIPPED}, and counts as misplaced"
    return _result("Category separation", model, summary, items, table, problems, rule, details)


def paragraph_coherence(model: TextModel, texts: Texts) -> TextResult:
    """(mean similarity of adjacent paragraphs − that of the others) / the others' deviation.

    `texts` is a list, a dict by title, or a table with the column `text`. A line is a paragraph,
    and a text of under four is skipped.
    """

    def coherence(similarities: Floats, places: Floats) -> float:
        gap = places - places[:, None]
        return _separation(similarities[gap == 1], similarities[gap > 1])

    return _by_paragraphs("Paragraph coherence", "coherence", coherence, model, texts)


def order_recovery(model: TextModel, texts: Texts) -> TextResult:
    """|Kendall's τ| between the paragraphs' order and their places on a line.

    The line is the classical multidimensional scaling of their distances. `texts` is as in
    `paragraph_coherence`. `details["chance"]` is the mean |τ| of a random order.
    """

    def recovery(similarities: Floats, places: Floats) -> float:
        centring = np.eye(len(similarities)) - 1 / len(similarities)
        values, vectors = np.linalg.eigh(-centring @ _distances(similarities) ** 2 @ centring / 2)
        line = vectors[:, -1].round(9) * (values[-1] > 1e-12)
        return abs(kendalltau(line, places).statistic) if np.ptp(line) else 0.0

    result = _by_paragraphs("Order recovery", "tau", recovery, model, texts)
    n = result.items.dropna(subset="tau")["paragraphs"]
    # Under chance τ is close to normal, with this variance.
    variance = 2 * (2 * n + 5) / (9 * n * (n - 1))
    result.details["chance"] = float(np.sqrt(2 / np.pi * variance).mean())
    return result


def sentence_similarity(model: TextModel, pairs: pd.DataFrame) -> TextResult:
    """The similarity of each pair in the columns `text1` and `text2`.

    With a column `score` (ratings, or 1 for a paraphrase and 0 for none) the result has the
    correlations with it, and with a column `kind` each kind's mean. A missing pair is skipped.
    """
    table = text_table(pairs, "text1", "text2")
    items = table.assign(similarity=model.paired(table["text1"], table["text2"]))
    summary: dict[str, float] = {}
    if "score" in items:
        items["score"] = pd.to_numeric(items["score"], errors="coerce").astype(float)
        if (bad := items["score"].isna()).any():
            raise WslabError(f"Pair {bad.argmax() + 1} has no number as its score; give it one.")
        both = items.dropna(subset="similarity")[["score", "similarity"]].to_numpy().T
        summary = {"pearson": _pearson(*both), "spearman": _pearson(*map(rankdata, both))}
    summary["similarity"] = items["similarity"].mean()
    if "kind" in items:
        summary |= items.groupby("kind", sort=False)["similarity"].mean().to_dict()
    causes = zip(model.problems(table["text1"]), model.problems(table["text2"]), strict=True)
    problems = [(a or b) and f"has a text that {a or b}" for a, b in causes]
    rule = "such a pair is skipped"
    return _result("Sentence similarity", model, summary, items, table, problems, rule)


def _by_paragraphs(
    test: str,
    measure: str,
    score: Callable[[Floats, Floats], float],
    model: TextModel,
    texts: Texts,
) -> TextResult:
    """A paragraph with no known word is passed over, but keeps its place between its neighbours."""
    table = text_table(texts, "text")
    rows, problems = [], model.problems(table["text"])
    for i, text in enumerate(table["text"]):
        lines = text.split("\n") if isinstance(text, str) else [text]
        similarities = model.similarities([words for words in model.words_of(lines) if words])
        known = np.flatnonzero(np.isfinite(similarities.diagonal()))
        text_score = np.nan
        if len(known) >= FEWEST_PARAGRAPHS:
            text_score = score(similarities[np.ix_(known, known)], known.astype(float))
        if np.isnan(text_score) and not problems[i]:
            problems[i] = f"has under {FEWEST_PARAGRAPHS} distinct paragraphs with a known word"
        rows.append((len(known), len(similarities) - len(known), text_score))
    scores = pd.DataFrame(rows, columns=["paragraphs", "unknown", measure])
    items = table.drop(columns="text").join(scores)
    return _result(test, model, {measure: items[measure].mean()}, items, table, problems, SKIPPED)


def _pearson(x: Any, y: Any) -> float:
    """NaN where either side does not vary."""
    return float(np.corrcoef(x, y)[0, 1]) if len(x) > 1 and np.ptp(x) and np.ptp(y) else np.nan


def _separation(near: Floats, far: Floats) -> float:
    near, far = near[np.isfinite(near)], far[np.isfinite(far)]
    if not len(near) or len(far) < 2 or np.ptp(far) < 1e-12:
        return np.nan
    return float((near.mean() - far.mean()) / far.std(ddof=1))


def _distances(similarities: Floats) -> Floats:
    distances = np.maximum(similarities.diagonal().max() - (similarities + similarities.T) / 2, 0)
    np.fill_diagonal(distances, 0)
    return distances


def text_table(given: Any, *columns: str) -> pd.DataFrame:
    """Texts as a table that has these columns, under their plain names."""
    if isinstance(given, Mapping):
        given = pd.DataFrame({"title": list(given), "text": list(given.values())})
    elif not isinstance(given, pd.DataFrame):
        given = pd.DataFrame({"text": as_texts(given)})
    table = given.rename(columns=lambda name: column_name(name).replace("text_", "text"))
    if not set(columns) <= set(table):
        raise WslabError(f"This test needs a table with the columns {' and '.join(columns)}.")
    if table.empty:
        raise WslabError("There are no texts to test; give some.")
    texts = {name: as_texts(table[name]) for name in columns if name.startswith("text")}
    return table.assign(**texts).reset_index(drop=True)


def _names(table: pd.DataFrame) -> list[str]:
    if "title" not in table:
        return [f"{'text' if 'text' in table else 'pair'} {i + 1}" for i in range(len(table))]
    titles = table["title"].astype(str)
    numbered = titles + " (" + (table.index + 1).astype(str) + ")"
    return list(titles.mask(titles.duplicated(keep=False), numbered))


def _result(
    test: str,
    model: TextModel,
    summary: Mapping[str, float],
    items: pd.DataFrame,
    table: pd.DataFrame,
    problems: Sequence[str],
    rule: str,
    details: dict[str, Any] | None = None,
) -> TextResult:
    missing = {name: cause for name, cause in zip(_names(table), problems, strict=True) if cause}
    texts = set(table.filter(regex=r"^text[12]?$").to_numpy().ravel())
    holding = [_holders(model.corpus.by("word").view, text) for text in texts if model.corpus]
    scores = {name: float(value) for name, value in summary.items()}
    scores["coverage"] = 1 - len(missing) / len(table)
    record = model.space.record | {"metric": name_of(model.metric)}
    in_training = sum(len(documents) > 0 for documents in holding)
    return TextResult(
        test, scores, display.Table(items), missing, rule, in_training, record, details or {}
    )


def leave_out(corpus: Corpus, *tests: pd.DataFrame | Iterable[Text]) -> Corpus:
    """The corpus without any document that holds a paragraph of the test texts.

    Each test is a list of texts, or a table with the column `text` (or `text1` and `text2`). A
    paragraph is known by its first 15 words; one of under 8 is too short to tell.
    """
    check_corpus(corpus)
    texts: list[Text] = []
    for test in tests:
        if isinstance(test, pd.DataFrame) and len(named := test.filter(regex=TEXT_COLUMNS).columns):
            test = test[named].to_numpy().ravel()
        texts += as_texts(test)
    holders = [_holders(corpus.by("word").view, text) for text in texts]
    return corpus.without(np.concatenate([np.zeros(0, np.int64), *holders]))


@cached
def _holders(view: View, text: Text) -> Numbers:
    """The numbers of the documents that hold one of a text's paragraphs."""
    paragraphs = words_of(text.split("\n") if isinstance(text, str) else [text])
    if isinstance(text, str) and (tokenising := view.store.tokenising) != Tokenising():
        paragraphs += [tokenising.cut(line) for line in text.split("\n") if line.strip()]
    openings = (p[:OPENING] for p in paragraphs if len(p) >= LEAST)
    starts = [sequences.runs(view, [_ids_of(view, w) for w in opening]) for opening in openings]
    sentences = view.layer.sentence_of(np.concatenate([np.zeros(0, np.int64), *starts]))
    return np.unique(view.store.document_of(sentences))


_ids_of = cached(sequences.ids_of)
