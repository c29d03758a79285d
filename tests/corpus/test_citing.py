import json

import pandas as pd
import pytest

import wslab as ws

ROWS = [
    {"title": "One", "year": 1891, "text": "\n\nAn owl. A bat.\n\n* * *\n\nThe old owl hoots."},
    {"title": "Empty", "year": 1892, "text": ""},
    {"title": "Two", "year": 1895, "text": "A bat.\nIt flew. Owl and bat met.\nBat, owl."},
]
CORPUS = ws.load_corpus(ROWS)


def test_a_line_has_its_metadata_and_the_same_place_in_any_part():
    lines = CORPUS.concordance("owl")
    assert list(lines)[3:] == ["title", "genre", "year", "document", "position"]
    assert lines["year"].tolist() == [1891, 1891, 1895, 1895]
    texts = [CORPUS.paragraphs(d)[p][-1] for d, p in lines[["document", "position"]].to_numpy()]
    assert texts == ["A bat.", "The old owl hoots.", "Owl and bat met.", "Bat, owl."]
    in_part = CORPUS.where(year=1895).concordance("owl")
    assert in_part.to_numpy().tolist() == lines[2:].to_numpy().tolist()


def test_every_line_of_real_text_is_in_its_paragraph(sample):
    for line in sample.subset(0.5).concordance("water", n=30, sort="R1").itertuples():
        assert line.word in " ".join(sample.paragraphs(line.document)[line.position])


def test_metadata_do_not_take_the_names_of_a_lines_columns():
    row = {"text": "An owl.", "word": "a", "own_word": "b", "position": "c"}
    line = ws.load_corpus([row]).concordance("owl").iloc[0]
    assert line[["word", "own_word", "own_own_word", "own_position"]].tolist() == ["owl", *"abc"]


def test_the_html_names_the_further_columns_and_shows_those_that_are_asked_for():
    lines = CORPUS.concordance("owl")
    assert "1891" not in lines._repr_html_() and "year, document, position" in lines._repr_html_()
    assert "1891" in lines[["word", "year", "position"]]._repr_html_()


@pytest.mark.parametrize(
    ("window", "expected"),
    [
        (ws.Window(2), 3),
        (ws.Window(2, boundary="sentence"), 2),
        (ws.Window(2, "left", boundary="paragraph"), 1),
        (ws.Window(1, shape="offset", boundary="sentence"), 1),
    ],
)
def test_a_window_keeps_its_boundary_and_side(window, expected):
    assert len(CORPUS.concordance("owl", "bat", window=window)) == expected


def test_the_record_says_which_documents():
    corpus = ws.Corpus.from_texts(["An owl."] * 8)
    part = corpus.where(pd.Series([n not in (3, 5) for n in range(8)]))
    record = part.concordance("owl", "an", window=ws.Window(1)).attrs["record"]
    assert record == json.loads(json.dumps(record)) and record["version"] == ws.__version__
    assert record["settings"]["window"]["code"] == "ws.Window(1)"
    assert (record["corpus"]["documents"], record["corpus"]["selected"]) == (6, "0-2, 4, 6-7")
    assert ws.count(part).record["corpus"] == record["corpus"]
    assert part.resampled(0).record()["selected"] == "0-2, 4, 6-7"
    assert corpus.concordance("owl").attrs["record"]["corpus"]["documents"] == 8
