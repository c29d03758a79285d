"""Files as people save, download and publish them."""

import io
import json
import ntpath
import os
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import wslab as ws
from wslab._base.errors import WslabWarning
from wslab.corpus import readers
from wslab.corpus.readers import hyphens, plain

pytestmark = pytest.mark.filterwarnings("error::wslab._base.errors.WslabWarning")
SAID = "red ants dig deep"


@pytest.fixture(autouse=True)
def here(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.chdir(tmp_path_factory.mktemp("here"))


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def words(corpus, unit="word", **options):
    corpus = corpus if isinstance(corpus, ws.Corpus) else ws.load_corpus(corpus, **options)
    layer = corpus.by(unit).view.layer
    return " ".join(layer.vocabulary[layer.words])


def with_warning(source, pattern, **options):
    """The corpus, which must load with exactly one warning."""
    with pytest.warns(WslabWarning, match=pattern) as heard:
        corpus = ws.load_corpus(source, **options)
    assert [w.category for w in heard].count(WslabWarning) == 1
    return corpus


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files, compression="gz"):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


# Paths, folders and archives


def test_any_collection_of_paths_names_files(monkeypatch):
    names = [save("east/1.txt", "red ants"), save("west/2.txt", "dig deep")]
    folders = ["east", "west"]
    for source in (folders, ["east/*.txt", "w*/*"], set(names), pd.Series(names), iter(folders)):
        assert words(source) == SAID
    assert words(Path().glob("*/*.txt")) == SAID
    monkeypatch.chdir("west")
    assert words(["../east", "2.txt"]) == SAID


@pytest.mark.parametrize(
    "source",
    [["eest", "west"], ["west", "eest"], ["a.txt", "b.txt"], ["west/3", "west/4"], ["x/*.txt"]],
)
def test_a_misspelt_path_is_no_text(source):
    save("west/2.txt", "dig deep")
    with pytest.raises(ws.WslabError, match="There is no corpus, file or folder"):
        ws.load_corpus(source)


def test_texts_that_resemble_paths_stay_texts():
    save("west/2.txt", "dig deep")
    assert words(["west", "red ants", "and/or"]) == "west red ants and or"
    assert words(iter([".", "*", "", "see a.txt"])) == "see a txt"


def test_archives_read_as_their_folder_does(monkeypatch):
    files = {"all/in/zoo/2.txt": b"dig deep", "all/in/farm/1.txt": b"red ants"}
    for name, content in files.items():
        save(name, content)
    expected = ws.load_corpus("all/in").fingerprint
    archives = {
        "a.zip": zipped(files),
        "b.zip": zipped({name.replace("/", "\\"): text for name, text in files.items()}),
        "c.zip": zipped({"x/inner.tar.xz": tarred({"y.zip": zipped(files)}, "xz")}),
        "d.tar.gz": tarred({f"./{name}": text for name, text in files.items()}),
        "e.TGZ": tarred(files),
        "f.tar": tarred(files, ""),
    }
    for name, content in archives.items():
        assert ws.load_corpus(save(name, content)).fingerprint == expected, name
    monkeypatch.setattr(os.path, "commonpath", ntpath.commonpath)
    found = readers.read(Path("a.zip"))
    assert [document.genre for document in found] == ["farm", "zoo"]


def test_broken_and_endless_archives_are_refused():
    with pytest.raises(ws.WslabError, match="cannot be read"):
        ws.load_corpus(save("a.tar.gz", tarred({"a.txt": b"ants"})[:-20]))
    with pytest.raises(ws.WslabError, match="cannot be read"):
        ws.load_corpus(save("a.tar", b"ants"))
    content = zipped({"a.txt": "ants"})
    for _ in range(5):
        content = zipped({"a.zip": content})
    with pytest.raises(ws.WslabError, match="within 4 other archives"):
        ws.load_corpus(save("a.zip", content))


def test_a_leipzig_download_is_its_sentences():
    tables = {"sentences.txt": b"1\tRed ants\n2\tdig deep\n", "words.txt": b"1\tants\t1\n"}
    tables |= {"sources.txt": b"1\thttp://a.invalid\t2001\n", "co_s.txt": b"1\t2\t3\t4.5\n"}
    files = {f"x_10K/x_10K-{name}": text for name, text in (tables | {"import.sql": b"a"}).items()}
    for name, content in files.items():
        save(name, content)
    for source in ("x_10K", "x_10K/*", save("x.tar.gz", tarred(files))):
        Path("x_10K/x_10K-import.sql").write_text(source)  # so that no store is used again
        assert words(with_warning(source, "Read 1 of 5 files.*x_10K-words.txt")) == SAID


def test_a_folder_says_what_it_passed_over():
    save("c/a.txt", "red ants")
    save("c/b.html", "<p>dig deep")
    save("c/b_files/site.css", "p {color: red}")
    save("c/README.md", "About these")
    save("c/metadata.csv", "file,author\na.txt,X\n")
    save("c/metadata.json", '{\n "year": 1900\n}')
    save("c/cover.png", b"\x89PNG\r\n\x1a\n\0")
    save("c/guide.pdf", b"%PDF-1.7\n")
    corpus = with_warning(
        "c", "Read 2 of 8 files.*README.md.*metadata.csv.*PDF", tokeniser=str.split
    )
    assert words(corpus) == SAID
    assert words(["c/README.md", "c/a.txt"]) == "about these red ants"
    assert words(str(Path(save("d/readme.txt", SAID)).parent)) == SAID
    with pytest.raises(ws.WslabError, match="no column called 'text'"):
        ws.load_corpus(["c/a.txt", "c/metadata.csv"])


def test_a_folder_of_mostly_unread_texts_is_refused():
    save("c/list.txt", "ants")
    for name in "ab":
        save(f"c/{name}.docx", zipped({"word/document.xml": "<a/>"}))
    with pytest.raises(ws.WslabError, match=r"a.docx: it is a Word document"):
        ws.load_corpus("c")


# Formats that are not read, and encodings


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.odt", zipped({"content.xml": "a"}), "word processor"),
        ("a.epub", zipped({"mimetype": "a"}), "EPUB"),
        ("a.pptx", zipped({"a": "a"}), "presentation"),
        ("a.txt", zipped({"a": "a"}), "zip archive or an office document"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "Word document"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "spreadsheet"),
        ("a.xlsx", zipped({"a": "a"}), "not an xlsx workbook"),
        ("a.doc", b"{\\rtf1 ants}", "RTF"),
        ("a.pdf", b"%PDF-1.4\n1 0 obj", "PDF"),
        ("a.tex", b"% mine\n\\documentclass{book}", "LaTeX"),
        ("a.jpg", b"\xff\xd8\xff\xe0\0", "image"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", "unpack"),
        ("a", tarred({"a": b"a"}, ""), "tar archive"),
        ("a.npy", b"\x93NUMPY\1\0", "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(name, content, kind):
    for encoding in ("utf-8", "latin-1"):
        with pytest.raises(ws.WslabError, match=f"{name}: .*{kind}") as error:
            ws.load_corpus(save(name, content), encoding=encoding)
        assert "encoding option" not in str(error.value)


def test_plain_text_is_read_under_any_name():
    assert words(save("a.doc", SAID)) == SAID


def test_text_from_windows():
    for name in "ab":
        save(f"c/{name}.txt", "it’s café".encode("cp1252"))
    with pytest.raises(ws.WslabError, match="cp1252"):
        ws.load_corpus("c")
    assert words("c/a.txt", encoding="cp1252") == "it's café"
    assert words("c/a.txt", encoding="latin-1") == "it's café"
    with pytest.raises(ws.WslabError, match=r"a.txt: it has control characters.*cp1250"):
        ws.load_corpus("c", encoding="iso-8859-2")
    save("c/c.txt", "café")
    with pytest.raises(ws.WslabError, match=r"c.txt: it looks like UTF-8"):
        ws.load_corpus("c", encoding="cp1252")


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.txt", SAID), ("a.csv", f"text\r\n{SAID}\r\n"), ("b.txt", f"Id\tText\r\n7\t{SAID}\r\n")],
)
def test_unicode_from_notepad_and_excel(name, text):
    save(name, text.encode("utf-16"))
    for encoding in ("utf-8", "cp1252"):
        with pytest.raises(ws.WslabError, match="give utf-16 as the encoding"):
            ws.load_corpus(name, encoding=encoding)
    assert words(name, encoding="utf-16") == SAID


# Plain text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the ants were build-\ning a nest", "the ants were building a nest"),
        ("the ants were build- \r\n  ing a nest", "the ants were building a nest"),
        ("the ants were build-\n\n\fing a nest", "the ants were building a nest"),
        ("build\u00ad\ning, build¬\ning", "building, building"),
        ("муравьи стро-\nят дом", "муравьи строят дом"),
        ("ANTS ARE BUILD-\nING", "ANTS ARE BUILDING"),
        ("in to, in-\nto, into", "in to, into, into"),
        ("a red-hot and red-\nhot nest", None),
        ("the red ants are hot, red-\nhot", None),
        ("the ants are pre-\nand postwar", None),
        ("the ants are anti-\nRoman", None),
        ("the ants of 1914-\n18 -\nor so--\nthey say", None),
        ("I was go-\nyes and then we all went to see the nest\nand it was as big as a house", None),
        ("the ants send e-\nmail", None),
        ("a red-hot ant\n" + "a nest is red-\nhot\n" * 5 + "on a stepping-\nstone", None),
        ("a very well-\nknown author", None),
        ("he was a self-\nmade man with an old-\nfashioned hat", None),
        ("she is my mother-in-\nlaw", None),
        ("some ants ate a thing, or some-\nthing", "some ants ate a thing, or something"),
        ("the ants were very con-\ntent", "the ants were very content"),
        ("it is for all of us a great hon-\nour", "it is for all of us a great honour"),
        ("wir müssen noch lange war-\nten", "wir müssen noch lange warten"),
        ("anti-\nbio-\ngeo-\n", None),
    ],
)
def test_a_hyphen_at_a_lines_end(text, expected):
    assert hyphens.mended(text) == (expected or text)


@pytest.mark.parametrize("chunk", [30, 500_000])
def test_broken_words_are_mended_wherever_they_come_from(monkeypatch, chunk):
    monkeypatch.setattr(plain, "CHUNK", chunk)
    text = "see how\nthe ants are build-\ning nests"
    sources = [save("a.txt", text), [text], save("a.jsonl", json.dumps({"text": text}))]
    for source in sources:
        assert words(source) == "see how the ants are building nests"


@pytest.mark.parametrize("stop", ["।", "۔", "。", "։", "።", "؟", ".»", ".’", "…", ".“", "!)"])
def test_lines_that_end_in_any_stop_are_not_wrapped(stop):
    line = "the red ants dig deep under the old garden wall"
    assert len(ws.load_corpus(save("a.txt", f"{line}{stop}\n" * 3 + "\nend")).paragraphs(0)) == 4


@pytest.mark.parametrize("chunk", [120, 500_000])
def test_gutenbergs_header_and_licence_are_left_out(monkeypatch, chunk):
    monkeypatch.setattr(plain, "CHUNK", chunk)
    first = "Title: Ants\r\n\r\n*** START OF THIS PROJECT GUTENBERG EBOOK ANTS,\r\nOR NESTS ***\r\n"
    first += (
        "red ants\n\nEnd of Project Gutenberg's Ants\n\n***END OF THE PROJECT GUTENBERG EBOOK***\n"
    )
    second = "*** START OF THE PROJECT GUTENBERG EBOOK 7 ***\ndig deep\n"
    second += "*** END OF THE PROJECT GUTENBERG EBOOK 7 ***\n"
    terms = "Terms apply.\n" * 30
    assert words(with_warning(save("a.txt", first + terms + second + terms), "Gutenberg")) == SAID
    assert words(save("b.txt", "End of Project Gutenberg's year\nants")).endswith("year ants")


# Markup


def test_a_web_page_is_its_visible_text():
    page = """<!-- saved --><HTML><head><title>Site</title><script>var a = "<p>"</script></head>
    <body><nav>Home</nav><h1>R<b>ed</b>\n ants</h1><!-- x --><table><tr><td>dig<td>d&eacute;ep"""
    for name in ("a.htm", "a.txt", "a.xml"):
        assert ws.load_corpus(save(name, page)).paragraphs(0) == [["Red ants"], ["dig déep"]]
    assert ws.load_corpus(save("b.html", "<p>ants" * 3_000)).size == 3_000


def test_a_tokenised_files_lines_stay_as_they_are():
    lines = ["the red ants dig deep under the old garden wall and the co-"] * 3
    name = save("a.txt", "\n".join([*lines, "", "end"]))
    paragraphs = ws.load_corpus(name, tokeniser="whitespace").paragraphs(0)
    assert paragraphs == [[line] for line in [*lines, "end"]]


@pytest.mark.parametrize(
    "text",
    [
        "red ants<br/>dig deep",
        "red ants &amp; <i>d</i>ig&nbsp;deep",
        '<P class="x">red <a href="b.html?c=1&d=2" download>ants</a></P>dig<!-- no --> d&#101;ep',
        "red ants<script>var a;</script> dig <img src=a.png alt='an ant'>deep",
    ],
)
def test_remnants_of_html_are_no_words(text):
    frame = pd.DataFrame({"text": [text, text]})
    frame.to_csv("a.csv")
    folder = str(Path(save("c/a.txt", text), "..").resolve())
    save("c/b.txt", text)
    for source in (frame, [text, text], "a.csv", folder):
        assert words(source) == words(source, format="html") == f"{SAID} {SAID}"


def test_what_only_resembles_html_stays():
    assert words(["R&D; a < b, c > d, e<b and f>g <unk>"]) == "r d a b c d e b and f g unk"
    assert words(["a<b>c"]) == "a b c"
    for source in (save("a.txt", "Type <br> or &amp;"), ["Type <br> or &amp;"]):
        assert words(source, format="text") == "type br or amp"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff1\r\n00:00:01,000 --> 00:00:02,500\r\n{\\an8}<b>Red</b>\r\nants\r\n\r\n"
        "2\r\n00:00:03,000 --> 00:00:04,000 X1:1\r\ndig deep",
        "1\n00:00:01,000 --> 00:00:02,500\nRed ants\n2\n00:00:03,000 --> 00:00:04,000\ndig deep\n",
        "WEBVTT - Ants\nKind: captions\n\nNOTE a\n\nopening\n00:01.000 --> 00:02.000 align:start\n"
        "<v Queen>Red ants\n\nSTYLE\n::cue {}\n\n00:03.000 --> 00:04.000\ndig&#32;deep\n",
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \nRed<00:01.500><c> ants</c>\n\n"
        "00:02.000 --> 00:03.000\nRed ants\ndig<00:02.500><c> deep</c>\n",
        "0:00:01.000,0:00:02.000\nRed ants\n\n0:00:03.000,0:00:04.000\ndig deep\n",
    ],
    ids=["srt", "no gaps", "vtt", "rolling", "sbv"],
)
def test_subtitles_are_what_is_said(text):
    assert ws.load_corpus(save("film.txt", text)).paragraphs(0) == [["Red ants dig deep"]]


# Tables and Python's objects


def test_json_in_any_layout():
    rows = [{"text": "red ants"}, {"text": "dig deep"}]
    layouts = [json.dumps(rows), json.dumps(rows, indent=1), '["red ants", "dig deep"]']
    for number, text in enumerate([*layouts, json.dumps({"text": SAID}, indent=1)]):
        assert words(save(f"{number}.json", text)) == SAID
    assert words(save("a.txt", layouts[1])) == SAID
    with pytest.raises(ws.WslabError, match="array of records"):
        ws.load_corpus(save("a.json", pd.DataFrame(rows).to_json()))
    with pytest.raises(ws.WslabError, match=r"JSON array.*line 2"):
        ws.load_corpus(save("b.json", '[{"text": "a"},\n{"text": }]'))


def test_wikiextractors_two_forms_agree():
    text = "R&amp;D\n\nAnts &amp; bees, x &lt; y"
    record = {"id": "1", "url": "?curid=1", "title": "R&D", "text": text}
    doc = f'<doc id="1" url="?curid=1" title="R&amp;D">\n{text}\n</doc>'
    as_json = ws.load_corpus(save("wiki_00", json.dumps(record)))
    assert as_json.fingerprint == ws.load_corpus(save("wiki_01", doc)).fingerprint
    assert words(as_json) == "ants bees x y"


def test_a_workbook_reads_as_its_csv_does():
    rows = [["Text"], [], ["Title", "Text"], [1900, "red ants"], [], ["NA", "dig deep"]]
    with pd.ExcelWriter("a.xlsx") as book:
        pd.DataFrame([["notes"]]).to_excel(book, sheet_name="About", header=False, index=False)
        pd.DataFrame(rows).to_excel(book, startcol=1, header=False, index=False)
    save(
        "a.csv", "\ufeffsep=;\r\nMine;\r\n;\r\nTitle;Text\r\n1900;red ants\r\n;\r\nNA;dig deep\r\n"
    )
    expected = ws.Corpus.from_texts(["red ants", "dig deep"], ["1900", "NA"]).fingerprint
    for source in (
        "a.xlsx",
        "a.csv",
        save("a.zip", zipped({"a.xlsx": Path("a.xlsx").read_bytes()})),
    ):
        assert ws.load_corpus(source).fingerprint == expected


def test_stray_quotation_marks_do_not_join_rows():
    with pytest.raises(ws.WslabError, match="quotation mark on line 2 joins 2 lines"):
        ws.load_corpus(save("a.tsv", 'genre\ttext\na\t"red ants\nb\tdig deep"\n'))
    assert words(save("b.tsv", 'genre\ttext\na\t"red ants\ndig deep"\n')) == SAID


def test_an_empty_cell_is_an_empty_text():
    cells = [None, "red ants", np.nan, pd.NA, "dig deep"]
    tokens = [np.nan, np.array(["red", "ants"]), None, [], ["dig", "deep"]]
    for source in (cells, pd.Series(cells), pl.Series([None, *SAID.split()]), pd.Series(tokens)):
        corpus = ws.load_corpus(source)
        assert (words(corpus), len(corpus.documents)) == (SAID, 5)
    assert list(ws.Corpus.from_texts(["a", "b"], ["x", np.nan]).documents["title"]) == ["x", ""]


def test_tables_dicts_and_strings_are_not_taken_apart():
    for frame in (pd.DataFrame({"text": [SAID]}), pl.DataFrame({"text": [SAID]})):
        with pytest.raises(ws.WslabError, match="one column"):
            ws.Corpus.from_texts(frame)
        with pytest.raises(ws.WslabError, match="one column"):
            ws.Corpus.from_texts([SAID], titles=frame)
    corpus = ws.Corpus.from_texts({"A": "red ants", "B": "dig deep"}, genres="farm")
    assert corpus.documents.to_numpy().tolist() == [["A", "farm", 2], ["B", "farm", 2]]
    assert list(ws.Corpus.from_texts(SAID, titles="Ants").documents["title"]) == ["Ants"]
    assert (
        list(ws.Corpus.from_texts(SAID.split(), titles="Ants").documents["title"]) == ["Ants"] * 4
    )
    with pytest.raises(ws.WslabError, match="not a dict"):
        ws.load_corpus([{"text": "red"}, "ants"])


# Annotation


def columns(*rows):
    return "".join(row.replace(" ", "\t") + "\n" for row in rows)


def tei(body):
    return save("a.xml", f"<TEI><text><body><p>{body}</p></body></text></TEI>")


def test_a_taggers_bare_output_is_vertical():
    text = columns("Ants NNS ant", "dug VVD dig", ". SENT .", "Bees NNS bee", "lay VVD lie|lay")
    corpus = ws.load_corpus(save("a.txt", text))
    assert words(corpus, "lemma/tag") == "ant/NOUN dig/VERB bee/NOUN lie/VERB"
    assert corpus.paragraphs(0) == [["Ants dug .", "Bees lay"]]
    with pytest.raises(ws.WslabError, match="spaces between the columns"):
        ws.load_corpus(save("b.txt", text.replace("\t", " ")))
    assert words(save("c.txt", "go to\ncome in\ngo at\n")) == "go to come in go at"


@pytest.mark.parametrize("blank", ["-", "_", "--", "0", "B-NP"])
def test_a_blank_column_gives_no_lemmas(blank):
    for order in ("{} {} " + blank, "{} " + blank + " {}"):
        rows = [order.format(*row) for row in [("Ants", "NNS"), ("dug", "VBD"), (".", ".")]]
        name = save(f"{order.index(blank)}.vrt", columns("<s>", *rows, "</s>"))
        assert words(name, "lemma/tag") == "ants/NOUN dug/VERB"


@pytest.mark.parametrize(
    "tags", ["DT JJ NN VBZ", "ART ADJA NN VVFIN", "AT0 AJ0 NN1 VVZ-NN2", "at jj-tl nn-hl vbz"]
)
def test_a_known_tag_set_is_mapped_whole(tags):
    pairs = list(zip(["the", "red", "ant", "digs"], tags.split(), strict=True))
    files = [
        save("a.txt", " ".join(map("/".join, pairs))),
        save("a.vrt", columns(*map(" ".join, pairs))),
        tei("".join(f'<w pos="{tag}">{word}</w>' for word, tag in pairs)),
    ]
    for name in files:
        assert words(name, "lemma/tag") == "the/DET red/ADJ ant/NOUN digs/VERB", name


def test_an_unknown_tag_set_is_left_whole():
    for name in "ab":
        save(f"c/{name}.txt", columns("en DT en", "myra NN myra", "gräver VRB gräva", "nu AB nu"))
    corpus = with_warning("c", "unknown tag set")
    assert words(corpus, "lemma/tag").startswith("en/DT myra/NN gräva/VRB nu/AB")


@pytest.mark.parametrize(
    "body",
    [
        'ant\n <lb break="no"/>hill\'s top',
        'ant-<lb break="no"/>\n hill\'s top',
        "ant¬<lb/>hill's<lb/>top",
        'ant <pb break="no"/><fw>12</fw> <lb break="no"/>hill\'s top',
        '<w>anthill</w> <w join="left">\'s</w> <w>top</w>',
        '<w pos="NN">ant <lb break="no"/>hill</w> <w join="left">\'s</w> <w>top</w>',
        '<w pos="NN">anthill</w><pc join="both">\'</pc><w>s</w><w>top</w>',
    ],
)
def test_tei_joins_what_it_says_is_joined(body):
    assert ws.load_corpus(tei(body)).paragraphs(0) == [["anthill's top"]]


@pytest.mark.parametrize(
    "body",
    [
        *(f"red<{mark}/>ants" for mark in ("pb", "cb", "gb", "milestone", "space", "gap")),
        *(f"<{tag}>red</{tag}><{tag}>ants</{tag}>" for tag in ("salute", "dateline", "w", "q")),
        "<persName><forename>red</forename><surname>ant</surname></persName>s",
        "red<note>or <hi>black</hi></note>ants",
        "red an-<pb/><fw>12</fw><lb/>ts",
        "red <app><rdg>ants</rdg><rdg>bees</rdg></app>",
        "red <app><rdg>bees</rdg><rdgGrp><lem>ants</lem></rdgGrp><wit>B</wit></app>",
        "red <choice><unclear>ants</unclear><unclear>arts</unclear></choice>",
        "red a<choice> <orig>u</orig> <reg>n</reg> </choice>ts",
        "red <choice><sic>ants</sic><orig>antes</orig></choice>",
    ],
)
def test_tei_parts_words_and_takes_one_reading(body):
    assert words(tei(body)) == "red ants"


@pytest.mark.parametrize("end", ["\t", ""])
def test_an_empty_lemma_costs_no_other(end):
    name = save("a.vrt", f"<s>\nAnts\tNNS\tant\ndug\tVVD{end}\nnests\tNNS\tnest\n</s>\n")
    assert words(name, "lemma") == "ant dug nest"


def test_each_token_of_an_annotated_file_is_one_word():
    forms = ["我", "喜欢", "学习", "học sinh", "e-mail", "。"]
    rows = (
        f"{n}\t{form}\t_\tX\t_\t_\t0\troot\t_\tSpaceAfter=No\n" for n, form in enumerate(forms, 1)
    )
    for name in (
        save("a.conllu", "".join(rows)),
        save("a.vrt", "".join(f"{form}\tNN\t{form}\n" for form in forms)),
        tei("".join(f'<w pos="NN" join="right">{form}</w>' for form in forms)),
    ):
        assert ws.load_corpus(name).vocabulary.to_dict() == dict.fromkeys(forms[:-1], 1)


def test_the_first_of_a_lemmas_alternatives_is_taken():
    name = tei('<w pos="VERB" lemma="find|found">found</w><w lemma="|ant|">ants</w>')
    assert words(name, "lemma") == "find ant"
    assert words(save("a.conllu", columns("1 lay lie|lay VERB _ _ 0 root _ _")), "lemma") == "lie"
