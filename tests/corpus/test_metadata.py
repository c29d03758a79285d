import pickle
import shutil
import tracemalloc

import pandas as pd
import polars as pl
import pytest
from openpyxl import Workbook

import wslab as ws
from wslab._base.errors import WslabWarning
from wslab.corpus.readers import records

pytestmark = pytest.mark.filterwarnings("error::wslab._base.errors.WslabWarning")

NOVELS = {
    "emma.txt": "Her heart was glad. A young man came.",
    "old/persuasion.txt": "Her heart was sad.",
    "Hard Times.txt": "The fog was thick. The heart was hard.",
}
ROWS = [
    ("emma.txt", "Austen", 1815),
    ("persuasion.txt", "Austen", 1817),
    ("Hard Times.txt", "Dickens", 1854),
]
TABLE = pd.DataFrame(ROWS, columns=["file", "author", "year"])


@pytest.fixture
def folder(tmp_path):
    for name, text in NOVELS.items():
        (tmp_path / "novels" / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "novels" / name).write_text(text)
    return tmp_path / "novels"


@pytest.fixture
def novels(folder):
    return ws.load_corpus(folder, metadata=TABLE)


def authors(corpus):
    return corpus.documents.set_index("title")["author"].to_dict()


def test_metadata_joins_the_documents_and_changes_no_store(folder, novels):
    assert authors(novels) == {"emma": "Austen", "persuasion": "Austen", "Hard Times": "Dickens"}
    plain = ws.load_corpus(folder)
    assert (plain.fingerprint, plain.store.folder) == (novels.fingerprint, novels.store.folder)
    assert list(plain.documents) == ["title", "genre", "tokens"]


@pytest.mark.parametrize(
    "text",
    [
        "file,author,year\nemma.txt,Austen,1815\nold/persuasion.txt,Austen,1817\n{},Dickens,1854",
        "\ufeffMy novels\n\nFile;Author;Year\nEMMA;Austen;1815\n;;\n"
        "novels\\old\\persuasion.txt; Austen ;1817\n{};Dickens;1854\n",
        "Title\tauthor\tyear\nEmma\tAusten\t1815\npersuasion\tAusten\t1817\n"
        "hard times\tDickens\t1854",
    ],
)
def test_a_table_as_people_save_it_may_lie_among_the_texts(folder, novels, text):
    (path := folder / "about.csv").write_text(text.format("Hard Times.txt"), "utf-8")
    corpus = ws.load_corpus(folder, metadata=path)
    assert authors(corpus) == authors(novels) and corpus.documents["year"].sum() == 5486


def test_a_workbook_and_an_archive(folder, novels, tmp_path):
    TABLE.to_excel(tmp_path / "authors.xlsx", index=False)
    archive = shutil.make_archive(tmp_path / "all", "zip", folder)
    assert authors(ws.load_corpus(archive, metadata=tmp_path / "authors.xlsx")) == authors(novels)


def test_what_finds_no_partner_is_named(folder):
    with pytest.warns(WslabWarning) as said:
        corpus = ws.load_corpus(folder, metadata=TABLE.replace("emma.txt", "ema.txt"))
    assert [str(w.message).partition(": ")[2] for w in said] == ["ema.txt.", "emma.txt."]
    assert corpus.size == 20
    with pytest.warns(WslabWarning, match="1 of the documents have no author"):
        assert corpus.split("author")["Austen"].size == 4


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (TABLE.drop(columns="file"), "needs a column `file` or `title`"),
        (TABLE.assign(file=list("abc")), "No row of the metadata names a document"),
        (TABLE.assign(file="emma.txt"), "two different rows for 'emma.txt'"),
        (3, "is no metadata"),
    ],
)
def test_bad_metadata_is_refused(folder, table, cause):
    with pytest.raises(ws.WslabError, match=cause):
        ws.load_corpus(folder, metadata=table)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xlsx", ""])
def test_a_corpus_keeps_its_own_columns(tmp_path, suffix):
    frame = pd.DataFrame({"text": NOVELS.values(), "shelf": ["007", "010", "007"]}).join(TABLE)
    path = tmp_path / f"novels.{suffix}"
    if suffix == "jsonl":
        frame.to_json(path, orient="records", lines=True)
    elif suffix:
        (frame.to_csv if suffix == "csv" else frame.to_excel)(path, index=False)
    for _ in range(2):  # the second time from the store
        corpus = ws.load_corpus(path if suffix else frame)
        assert corpus.where(shelf="007", year=1815).size == 8
        assert corpus.documents["year"].max() == 1854


def test_where_takes_values_lists_and_masks(novels):
    austen = novels.where(author="Austen")
    assert (austen.size, austen.frequency("heart"), austen.frequency("fog")) == (12, 2, 0)
    same = [
        novels.where(year=[1815, "1817"]),
        novels.where(novels.documents["year"][::-1] < 1850),
        novels.split("Author")["Austen"],
        pickle.loads(pickle.dumps(novels)).where(author="Austen"),
    ]
    assert {part.fingerprint for part in same} == {austen.fingerprint}
    assert austen.where(novels.documents["year"] > 1815).size == 4
    assert {name: part.name for name, part in austen.split("year").items()} == {
        1815: "1815",
        1817: "1817",
    }


def test_a_part_counts_as_its_own_texts_do(novels):
    alone = ws.Corpus.from_texts(list(NOVELS.values())[:2])
    ours, theirs = (ws.count(c).weight("pmi") for c in (novels.where(author="Austen"), alone))
    pd.testing.assert_frame_equal(ours.to_frame(), theirs.to_frame())


def test_a_value_that_matches_nothing_is_reported(novels):
    with pytest.warns(WslabWarning, match="author='Eliot'"):
        assert novels.where(author=["Austen", "Eliot"]).size == 12
    for mask, values, cause in [
        (None, {"author": "Austin"}, "some have Austen\\."),
        (None, {"writer": "Austen"}, "no column of the documents 'writer'"),
        (None, {"author": "Austen", "year": 1854}, "No document meets"),
        ("year < 1850", {}, "True or False for each document"),
        (novels.documents["year"], {}, "True or False for each document"),
    ]:
        with pytest.raises(ws.WslabError, match=cause):
            novels.where(mask, **values)


def test_english_gives_the_year_of_its_speeches(english):
    dated = english.documents.dropna(subset="year")
    assert (dated["year"].min(), dated["year"].max()) == (1789, 2021)
    assert set(dated["genre"]) == {"politics"} and len(english.where(year=1865).documents) == 1


def test_a_folder_that_is_called_like_a_named_corpus_is_matched_by_path(tmp_path):
    table = pd.DataFrame({"file": ["a/one.txt", "b/one.txt"], "author": ["Ann", "Bo"]})
    for name in table["file"]:
        (tmp_path / "english" / name).parent.mkdir(parents=True)
        (tmp_path / "english" / name).write_text("An owl hoots.")
    corpus = ws.load_corpus(tmp_path / "english", metadata=table)
    assert corpus.documents["author"].tolist() == ["Ann", "Bo"]


def with_files(folder, names, metadata):
    for name in names:
        (folder / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "texts" / name).write_text("Rooks nest.")
    return ws.load_corpus(folder / "texts", metadata=metadata)


@pytest.fixture(params=["csv", "xlsx", "frame", "own csv", "own frame"])
def having(request, tmp_path):
    """A corpus whose column `x` has these cells, from each kind of table."""

    def load(*cells):
        names = [f"t{n}.txt" for n in range(len(cells))]
        table = pd.DataFrame({"file": names, "x": cells})
        is_own, path = "own" in request.param, tmp_path / f"table.{request.param.split()[-1]}"
        table = table.assign(text="Rooks nest.") if is_own else table
        if path.suffix != ".frame":
            (table.to_csv if path.suffix == ".csv" else table.to_excel)(path, index=False)
            table = path
        return ws.load_corpus(table) if is_own else with_files(tmp_path, names, table)

    return load


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1701", "n/a", " 1702", "NA", ""], [1701, None, 1702, None, None]),
        (["2,25", "11", "−1,5"], [2.25, 11, -1.5]),
        (["1,200.5", "3,400", "1e+05"], [1200.5, 3400, 100_000]),
        (["1.200,5", "3.400", "12\u202f000"], [1200.5, 3400, 12_000]),
        (["TRUE", "false", "NA"], [True, False, None]),
        (["042", "42"], ["042", "42"]),
        (["NA", "ZA", "#N/A"], ["NA", "ZA", None]),
        (["Zoë Li", "Zoe\u0308\xa0 Li\u200b"], ["Zoë Li", "Zoë Li"]),
        (["25/12/1999", "01/02/2000", "3 May 2001"], ["1999-12-25", "2000-02-01", "2001-05-03"]),
        (["12/25/1999", "01/02/2000"], ["1999-12-25", "2000-01-02"]),
    ],
)
def test_cells_have_one_type_from_any_table(having, cells, values):
    assert [None if pd.isna(v) else v for v in having(*cells).documents["x"]] == values


@pytest.mark.parametrize("cells", [["2.1", "2.10"], ["1,200", "950"], ["01/02/2000", "03/04/2000"]])
def test_cells_with_two_readings_stay_as_written(having, cells):
    with pytest.warns(WslabWarning, match=f"kept as text, since {cells[0]}"):
        corpus = having(*cells)
    assert [list(corpus.where(x=cell).documents["x"]) for cell in cells] == [[c] for c in cells]


@pytest.mark.parametrize(
    ("cells", "value"),
    [
        (["Eliot", "ELIOT ", "Gaskell"], "eliot"),
        (["03", "03", "11"], 3),
        ([2.5, 2.5, 3], "2,50"),
        (
            pd.to_datetime(["1999-12-25 00:00", "1999-12-25 18:30", "2000-01-01 00:00"]),
            "25.12.1999",
        ),
        (["1999-12-25", "1999-12-25", "2000-01-01"], pd.Timestamp(1999, 12, 25)),
    ],
)
def test_a_value_is_found_however_it_is_written(having, cells, value):
    assert having(*cells).where(x=value).documents.index.tolist() == [0, 1]


def test_a_cell_that_spoils_a_column_of_numbers_is_named(having):
    with pytest.warns(WslabWarning, match="since 'c. 1750' is no number"):
        assert having("1701", "c. 1750", "1799").where(x=1799).size == 2


def test_a_long_id_is_never_rounded():
    corpus = ws.load_corpus([{"text": "Rooks nest.", "id": 2**60}])
    with pytest.raises(ws.WslabError, match="No document has id"):
        corpus.where(id=2**60 + 1)


def test_semicolons_tell_which_mark_may_part_thousands(tmp_path):
    (path := tmp_path / "t.csv").write_text("file;share;price\na;1,250;1.200\nb;3;950\n")
    with pytest.warns(WslabWarning, match="'price' is kept as text, since 1.200"):
        assert with_files(tmp_path, "ab", path).documents["share"].tolist() == [1.25, 3]


def test_genres_are_compared_as_other_values_are(tmp_path):
    corpus = with_files(tmp_path, ["Ge\u0301ne\u0301ral/a.txt", "other/b.txt"], None)
    assert corpus.subset(genre="Général").size == corpus.split("genre")["Général"].size == 2
    table = pd.DataFrame({"File Name": ["a", "b"], "genre": [4, None]})
    assert with_files(tmp_path, [], table).subset(genre=4).genres.to_dict() == {"4": 2}


def test_a_row_describes_one_file(tmp_path):
    table = pd.DataFrame({"path": ["diary", "play", 12.0], "title": ["Days", "", "Twelve"]})
    with pytest.warns(WslabWarning, match=r"no row in the metadata: diary\.old\.txt\.$"):
        corpus = with_files(tmp_path, ["0012.txt", "diary.old.txt", "diary.txt", "play.md"], table)
    assert corpus.documents["title"].tolist() == ["Twelve", "diary.old", "Days", "play"]
    with pytest.raises(ws.WslabError, match="'diary' fits both"):
        with_files(tmp_path, ["copy/diary.txt"], table)


def test_a_workbook_keeps_its_zeros_and_counts_a_merged_text_once(tmp_path):
    page = (book := Workbook()).active
    for row in (["text", "shelf"], ["Rooks nest.", 5], [], ["Owls hoot."]):
        page.append(row)
    page["B2"].number_format = "000"
    page.merge_cells("A2:A3")
    page.merge_cells("B2:B4")
    book.save(tmp_path / "t.xlsx")
    corpus = ws.load_corpus(tmp_path / "t.xlsx")
    assert corpus.where(shelf="005").size == corpus.size == 4


def test_a_mask_of_another_table_is_right_or_refused(folder):
    frame = TABLE.assign(text="Rooks nest.")
    corpus = ws.load_corpus(backwards := frame[::-1])
    assert corpus.where(backwards["year"] > 1850).documents["year"].tolist() == [1854]
    for each in (corpus, ws.load_corpus(folder, metadata=TABLE)):
        with pytest.raises(ws.WslabError, match="not in the order of the documents"):
            each.where(frame["year"] > 1850)


def test_advice_names_no_option_that_metadata_lacks(folder, tmp_path):
    (tmp_path / "t.csv").write_bytes(b"file,author\nemma,Ren\xe9\n")
    with pytest.raises(ws.WslabError, match="save it as UTF-8") as refusal:
        ws.load_corpus(folder, metadata=tmp_path / "t.csv")
    assert "option" not in refusal.value.args[0].rpartition("t.csv")[2]


def test_a_value_with_no_words_has_no_part():
    corpus = ws.Corpus.from_texts(["Rooks nest.", "?!", "Owls hoot."], genres=["a", "b", "A"])
    with pytest.warns(WslabWarning, match="no words, and no part: b"):
        assert {name: part.size for name, part in corpus.split("genre").items()} == {"a": 4}


def test_the_parts_of_a_split_stay_within_the_budget(monkeypatch):
    texts = [" ".join(f"w{n}x{i}" for i in range(200)) for n in range(300)]
    parts = ws.Corpus.from_texts(texts, titles=map(str, range(300))).split("title")
    assert parts["0"].frequency("w0x0") == 1
    monkeypatch.setattr("wslab._base.memory.budget", lambda: 20_000_000)
    tracemalloc.start()
    assert all(part.frequency(f"w{name}x7") == 1 for name, part in parts.items())
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 20_000_000  # an array for each part would take 144 MB


def test_parquet_is_read_whole_in_small_slices(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "BYTES_AT_ONCE", 1_000)
    table = pl.DataFrame({"text": ["Rooks nest."] * 555, "n": range(555)})
    table.write_parquet(tmp_path / "t.parquet", row_group_size=130)
    assert ws.load_corpus(tmp_path / "t.parquet").documents["n"].tolist() == list(range(555))


def test_documents_show_no_mathematics():
    corpus = ws.Corpus.from_texts(["Rooks nest."], titles=["$x$"])
    assert "mathjax_ignore" in corpus.documents.head()._repr_html_()
