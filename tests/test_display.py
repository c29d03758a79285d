import pandas as pd

import wslab as ws
from wslab.recorded import recorded
from wslab.senses import Senses


def test_tables_keep_dollar_signs_from_mathjax():
    toy = ws.load_corpus(["$x$ owl flies", "$x$ bat flies", "my owl broke"], tokeniser="whitespace")
    space = ws.count(toy)
    senses = Senses(toy, "owl", space, 1)
    tables = [
        ws.collocations(toy, "owl"),
        ws.keywords(toy.without([0]), toy),
        ws.measure(pd.DataFrame({"word": ["$x$"]}), toy),
        ws.sweep(toy, {"a": ["owl", "bat"], "b": ["my"]}, window={"$x$": 1}),
        ws.explain(space, "owl", "bat").contexts,
        toy.concordance("owl"),
        senses.table(),
        senses.lines(),
        senses.occurrences,
        recorded("syntax-neighbours"),
    ]
    for shown in [senses, *tables, *(table.head(1).reset_index() for table in tables)]:
        assert "mathjax_ignore" in shown._repr_html_()
