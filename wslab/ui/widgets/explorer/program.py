"""The Python that gives a setting's score and picture."""

import ast
from typing import Any

from wslab.ui.widgets.explorer.setting import Setting

PLOTS = {"map": "plot_map", "tree": "plot_tree", "confusion": "plot_confusion"}
_OWN_NAMES = {"pd", "ws"}
_ENDING = """\
if "__file__" in globals():  # a script has no cell to draw in
    fig.savefig(f"{__file__}.png")
    print(f"The picture is in {__file__}.png")
fig
"""


def program(setting: Setting, corpus: Any, view: str | None) -> str:
    """For a cell or a script. `corpus` is of the setting's size; no `view` draws nothing."""
    ways = "" if setting.ways is None else f", ways={setting.ways}"
    given = f"corpus = {corpus.code}\ntask = {setting.source.code}\nrecipe = {setting.recipe!r}\n"
    views = setting.source.task.scorer.views
    plot = PLOTS[view] if view and view in views else "plot_result"
    return (
        _to_define(given)
        + ("import pandas as pd\n" if "pd.DataFrame" in setting.source.code else "")
        + f"import wslab as ws\nfrom wslab import ui\n\n{given}"
        + f"result = recipe.score(corpus, task{ways})\nprint(result)\n"
        + ("" if view is None else f"fig = ui.{plot}(result)\n{_ENDING}")
    )


def _to_define(code: str) -> str:
    """A comment on what exists only in the notebook, such as a list of texts or a function."""
    try:
        nodes = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]
    except SyntaxError:  # a function with no name
        return "# First put your own function in place of its description below.\n"
    names = sorted({node.id for node in nodes if isinstance(node.ctx, ast.Load)} - _OWN_NAMES)
    return f"# First define {', '.join(names)}, as in your notebook.\n" if names else ""
