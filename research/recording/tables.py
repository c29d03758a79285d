"""Counts as the tables that `wslab.recorded.recorded_counts` reads."""

import pandas as pd

import wslab as ws
from wslab.recorded import REST


def as_table(counts: ws.Space, relation: str = REST, own_labels: bool = False) -> pd.DataFrame:
    """The cells, with a row for all other words and a column for all other contexts.

    That column goes under `relation`. So do the others, if their labels name none.
    """
    cells, totals = counts.matrix.tocoo(), counts.marginals
    contexts = (f"{relation}:" if own_labels else "") + counts.columns.to_numpy(object)
    table = pd.DataFrame(
        {"context": contexts[cells.col], "word": counts.rows[cells.row], "count": cells.data}
    )
    rest = f"{relation}:{REST}"
    by_context, by_word = (table.groupby(name)["count"].sum() for name in ("context", "word"))
    other_words = pd.Series(totals.columns, contexts)[by_context.index] - by_context
    other_contexts = pd.Series(totals.rows, counts.rows).sub(by_word, fill_value=0)
    corner = totals.total - by_context.sum() - other_words.sum() - other_contexts.sum()
    parts = [
        table,
        pd.DataFrame({"context": other_words.index, "word": REST, "count": other_words.values}),
        pd.DataFrame(
            {"context": rest, "word": other_contexts.index, "count": other_contexts.values}
        ),
        pd.DataFrame({"context": [rest], "word": REST, "count": corner}),
    ]
    table = pd.concat(parts, ignore_index=True).round().astype({"count": int})
    table[["relation", "feature"]] = table["context"].str.rsplit(":", n=1, expand=True)
    table = table[(table["count"] != 0) | (table["feature"] == REST)]
    return table[["relation", "feature", "word", "count"]].sort_values(
        ["relation", "feature", "word"]
    )
