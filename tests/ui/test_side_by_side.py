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
    assert "&lt;i&gt;Ann" in page and "&lt;ruft&gt;" in page
    assert "No line has both" in shown(widget, **{"with": "die", "word": "tief", "window": 1})
    assert "is not in the corpus" in shown(widget, word="uhu")


def test_the_explorer_opens_on_it_where_the_task_has_no_words():
    explorer = ws.explore(CORPUS)
    assert explorer.children[1] is explorer.parts and "neighbours" in explorer.snapshot().above
    assert ws.explore(CORPUS, {"a": ["eule", "uhu"], "b": ["ruft"]}).parts is None


def test_lines_name_their_book_and_collocates_occur_twice():
    rows = [
        {"file": "a.txt", "title": "<First>", "author": "x", "text": "So gay. So gay, and bright."},
        {"file": "b.txt", "title": "Second", "author": "y", "text": "All (gay) things"},
    ]
    widget = ui.side_by_side(ws.load_corpus(rows), "gay")
    page = shown(widget, window=1)
    assert "<b>x</b>" in page and "<b>y</b>" in page
    assert "So <b>gay</b>. So" in page and "All (<b>gay</b>) things" in page
    assert "&lt;First&gt;" in page and "Second" in page
    assert "so (3, 1)" in page and "and (1, 1)" not in page
