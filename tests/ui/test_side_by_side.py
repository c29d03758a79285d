import wslab as ws
from wslab import ui

ROWS = [
    ("Die Eule <ruft> laut.", "<i>Ann"),
    ("Die Eule schläft tief.", "Bo"),
    ("Ein Uhu ruft.", "Cy"),
]
CORPUS = ws.load_corpus([{"text": text, "author": author} for text, author in ROWS])


def shown(widget, **values):
    for name, value in values.items():
        widget.controls[name].value = value
    widget.settle()
    return widget.snapshot().above


def test_a_word_in_two_parts_with_its_text_kept_as_text():
    widget = ui.side_by_side(CORPUS, "eule")
    page = shown(widget)
    assert "&lt;i&gt;Ann" in page and "&lt;ruft&gt;" in page and "schläft (1, 1)" in page
    assert "No line has both" in shown(widget, **{"with": "die", "word": "tief", "window": 1})
    assert "is not in the corpus" in shown(widget, word="uhu")


def test_the_explorer_opens_on_it_where_the_task_has_no_words():
    explorer = ws.explore(CORPUS)
    assert explorer.children[1] is explorer.parts and "collocates" in explorer.snapshot().above
    assert ws.explore(CORPUS, {"a": ["eule", "uhu"], "b": ["ruft"]}).parts is None
