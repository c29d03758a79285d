"""The still picture of a widget, which is on show wherever the widget itself cannot be.

JupyterLab prefers an output's widget to its picture, even when the widget is gone. So a cell gets
two outputs, the widget and then the still, and CSS shows one of them.
"""

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
CLASS = "wslab-still"
NOTE = "A still picture of a widget, as it starts. To bring it to life: Run ▸ Run All Cells."
# Shown in place of the widget by a viewer that will not run it, such as in an untrusted notebook.
NOTHING = {"text/html": "<span></span>", "text/plain": ""}


def html(model_id: str, shown: str) -> str:
    """The still of one widget. It hides JupyterLab's error above it, for a widget that is gone."""
    error = f".jp-OutputArea-child:has(+ * .{CLASS}-{model_id}):not(:has(.wslab))"
    return (
        f'<div class="{CLASS} {CLASS}-{model_id} tex2jax_ignore mathjax_ignore">'
        f"<style>{error} {{ display: none; }}</style><p><i>{NOTE}</i></p>{shown}</div>"
    )


def hiding(model_id: str) -> str:
    """The CSS with which a widget hides its own still."""
    still = f".{CLASS}-{model_id}"
    return f"{still} {{ display: none; }} .jp-OutputArea-child:has({still}) {{ display: none; }}"
