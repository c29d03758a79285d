import pickle
import shutil

import pandas as pd
import pytest

import wslab as ws
from wslab._base.errors import WslabWarning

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
