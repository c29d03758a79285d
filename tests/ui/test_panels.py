from io import BytesIO

import ipywidgets as widgets
import nbformat
import pandas as pd
import pytest
from nbconvert import HTMLExporter
from PIL import Image

from scripts.execute_notebooks import WIDGET_VIEW, tidy
from wslab import ui
from wslab._base.errors import WslabError, warn
from wslab.metrics import METRICS
from wslab.ui.testing import operate, operate_all
from wslab.ui.widgets import live
from wslab.ui.widgets.live import Live


@pytest.fixture(autouse=True)
def only_this_tests_widgets(monkeypatch):
    monkeypatch.setattr(Live, "instances", type(Live.instances)())


def line(n):
    fig, ax = ui.figure(size=(2, 1.5))
    fig.set_layout_engine("none")
    ax.plot([0, 1], [0, n])
    return fig


def descendants(widget):
    return [widget, *(d for child in getattr(widget, "children", ()) for d in descendants(child))]


def test_controls_start_at_the_given_or_default_values():
    seen = []

    def record(window, dims, metric, flag, word, named, k=3, kind="b", roles=("y",)):
        seen.append((window, dims, metric, flag, word, named, k, kind, roles))

    widget = ui.panel(
        record,
        window=6,
        dims=None,
        metric="kl",
        flag=True,
        word="owl",
        named={"one": [1], "two": [2]},
        k=range(1, 9),
        kind=["a", "b"],
        roles={"x", "y"},
    )
    assert seen == [(6, None, "kl", True, "owl", [1], 3, "b", ("y",))]
    assert widget.controls["metric"].choices == list(METRICS)
    widget.controls["roles"].boxes["x"].value = True
    widget.controls["dims"].choose(100)
    assert seen[-1] == (6, 100, "kl", True, "owl", [1], 3, "b", ("x", "y"))
    widget.controls["window"].choose(1)
    widget.controls["dims"].choose(None)
    assert seen[-1][:2] == (1, None)


def test_every_control_reports_on_release_only():
    own = widgets.IntSlider()
    widget = ui.panel(lambda **_: "", window=2, k=range(9), word="owl", text="a\nb", own=own)
    assert [c.continuous_update for c in widget.controls.values()] == [False] * 5


def test_thirty_changes_leave_one_figure_of_the_last_value_at_the_same_height():
    widget = ui.panel(line, n=range(31))
    height = widget.view.layout.height
    for n in range(1, 31):
        widget.controls["n"].choose(n)
    (image,) = [w for w in descendants(widget) if isinstance(w, widgets.Image)]
    assert bytes(image.value) == line(30)._repr_png_()[0] != line(29)._repr_png_()[0]
    assert widget.view.layout.height == height


def test_a_setting_is_computed_once():
    calls = []
    widget = ui.panel(lambda n: calls.append(n), n=range(3))
    for n in (1, 0, 1, 2):
        widget.controls["n"].choose(n)
    assert calls == [0, 1, 2]


def test_the_busy_mark_is_on_while_the_function_runs():
    marks, made = [], []
    made.append(ui.panel(lambda n: marks.extend(w.view._dom_classes for w in made), n=range(3)))
    made[0].controls["n"].choose(1)
    assert "wslab-busy" in marks[0]
    assert "wslab-busy" not in made[0].view._dom_classes


def test_bad_input_gets_its_sentence_in_place_of_the_picture_and_is_no_failure():
    def look_up(word):
        if word != "owl":
            raise WslabError(f"No {word} here.")
        return line(1)

    widget = ui.panel(look_up, word="owl")
    widget.controls["word"].value = "<b>"
    assert "No &lt;b&gt; here." in widget.view.above.value
    assert widget.view.image not in widget.view.children
    widget.controls["word"].value = "owl"
    assert widget.view.image in widget.view.children
    assert operate_all() == 1


def test_text_and_tables_are_escaped():
    text = "<script>x</script>"
    widget = ui.panel(lambda: (text, pd.DataFrame({text: [text]}, index=[text])))
    html = widget._repr_mimebundle_()[0]["text/html"]
    assert "<script>" not in html
    assert html.count("&lt;script&gt;x") == 4


def test_a_callback_that_divides_by_zero_fails_the_check():
    widget = ui.panel(lambda n=1: str(1 / n), n=range(3))
    with pytest.raises(AssertionError, match=r"moving 'n' raised ZeroDivisionError"):
        operate_all()
    assert "ZeroDivisionError" in widget.view.above.value


def test_operating_moves_every_kind_of_control_and_puts_it_back():
    seen = []
    own = widgets.FloatSlider(0.5, max=1)
    controls = {"window": 2, "metric": "cosine", "on": True, "word": "a", "ticks": {1, 2}}
    widget = ui.panel(lambda **values: seen.append(values) or str(values), own=own, **controls)
    assert operate(widget) == 6
    moved = [name for values in seen[1:] for name in values if values[name] != seen[0][name]]
    assert moved == ["own", *controls]
    assert widget.view.page.text == str(seen[0])


@pytest.mark.parametrize("output", [line(1), "text", pd.DataFrame({"a": [1]}), ("text", line(1))])
def test_without_widget_state_the_html_export_shows_one_still(output, monkeypatch):
    shown = []
    monkeypatch.setattr(live, "display", lambda data, **_: shown.append(data))
    ui.panel(lambda n: output, n=range(3))._ipython_display_()
    view, still = shown
    assert WIDGET_VIEW in view and WIDGET_VIEW not in still
    assert ("image/png" in still) != isinstance(output, str | pd.DataFrame)
    outputs = [nbformat.v4.new_output("display_data", data) for data in shown]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=outputs)])
    pictures = int(not isinstance(output, str | pd.DataFrame))
    for _ in ("as saved", "as committed"):
        html, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
        assert (html.count("<img"), html.count("bring it to life")) == (pictures, 1)
        assert ("<td>1</td>" in html) == isinstance(output, pd.DataFrame)
        assert "model_id" not in html
        tidy(notebook)
    assert len(notebook.cells[0].outputs) == 1
    assert nbformat.writes(notebook).count("iVBOR") == pictures


def test_spaces_around_a_typed_word_are_not_passed_on():
    widget = ui.panel(lambda word, gap: f"[{word}][{gap}]", word="owl", gap=" ")
    widget.controls["word"].value = " hen\N{NO-BREAK SPACE}"
    assert widget.view.page.text == "[hen][ ]"


def test_a_figure_is_described_by_its_title_and_labels():
    fig = line(1)
    fig.axes[0].set(title="It rises", xlabel="window", ylabel="purity")
    assert fig._repr_png_()[1]["alt"] == "Figure: It rises; window; purity."


def test_a_figure_is_a_small_png_with_a_white_background():
    picture, size = line(1)._repr_png_()
    assert size == {"width": 192, "height": 144, "alt": "Figure: untitled."}
    assert Image.open(BytesIO(picture)).convert("RGB").getpixel((287, 0)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("controls", "message"), [({"k": 3}, "list or range"), ({"metric": "cosin"}, "'cosine'")]
)
def test_a_control_that_cannot_be_made_is_refused(controls, message):
    with pytest.raises(WslabError, match=message):
        ui.panel(lambda **_: "", **controls)


@pytest.mark.filterwarnings("error")
def test_a_warning_is_shown_once_with_the_setting_that_caused_it():
    def function(n):
        for _ in range(n - 1):
            warn("<b>Too few</b> words.")
        return f"n is {n}"

    live = ui.panel(function, n=[1, 3])
    for position, text in [(1, "<b>Too few</b> words.\n\nn is 3"), (0, "n is 1")] * 2:
        live.controls["n"].value = position
        assert live.view.page.text == text and "<b>" not in live.view.page.above
