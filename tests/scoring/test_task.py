import pandas as pd
import pytest

import wslab as ws

QUESTIONS = "1.\tbig\na.\tred\nb.\tlarge\nc.\twet\nd.\told\n\n2.\tcold\na.\ticy\nb.\tnew\nc.\tfar\n"


@pytest.fixture
def load(tmp_path):
    def load(text, name="task.csv", written="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(written))
        return ws.load_task(tmp_path / name, **options)

    return load


@pytest.mark.parametrize(
    "text",
    [
        "word1,word2,score\ncafé,Łódź,1.5\nnan,1990,2\n",
        "```csv\nword1,word2,score\ncafé,Łódź,1.5\nnan,1990,2\n```\n",
        "\ufeffWord 1;Word 2;Similarity\r\ncafé;Łódź;1,5\r\n;;\r\nnan;1990;2\r\n",
        "My ratings\n\nword1\tword2\tscore\t\n café \tŁódź\t1.5\t\nnan\t1990\t2.0\t",
        'word1, word2, score\n"café", "Łódź", 1.5\nword1,word2,score\nnan,1990,2\n\n',
    ],
)
def test_untidy_files_read_as_clean_ones_do(text, load):
    assert load(text).table.values.tolist() == [["café", "Łódź", 1.5], ["nan", "1990", 2]]


def test_another_encoding_must_be_named(load):
    text = "word,class\ncafé,place\n"
    with pytest.raises(ws.WslabError, match=r"task\.csv.*encoding option"):
        load(text, written="latin-1")
    assert load(text, written="latin-1", encoding="latin-1").words == ["café"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "is empty"),
        ("word,class\n", "no items"),
        ("owl,bird\n", "use the columns"),
        ("word,class\nowl,bird\nowl,tool\n", "'owl' is in two classes"),
        ("word,class\nowl,bird\n,tool\n", "Line 3"),
        ("word,class\nowl,bird,big\n", "line 2.*more cells"),
        ("word,class,Class\nowl,a,b\n", "two columns"),
        ("word1,word2,score\na,b,high\n", "Line 2.*'high'.*give a number"),
        ("word,category\nowl,bird\n", "only one category"),
    ],
)
def test_bad_tables(text, message, load):
    with pytest.raises(ws.WslabError, match=message):
        load(text)


def test_a_dict_a_frame_and_a_file_give_one_task(load):
    frame = pd.DataFrame({"Word": ["owl", "hen", "pen"], "Class": ["bird", "Bird", "tool"]})
    tasks = [{"bird": ["owl", "hen"], "tool": "pen"}, frame, load(frame.to_csv())]
    assert len({ws.load_task(task).fingerprint for task in tasks}) == 1


def test_editing_a_table_leaves_the_named_task():
    table = ws.load_task("nouns").table
    table.loc[0, "word"] = "dodo"
    assert "dodo" in ws.load_task(table).words and "dodo" not in ws.load_task("nouns").words


def test_levels():
    assert ws.load_task({"café": "cup", "Cafe\u0301": "mug"}).levels == {1: "class"}
    assert ws.load_task("nouns").levels == {6: "class", 3: "class_3", 2: "class_2"}
    assert list(ws.load_task("concreteness").levels) == [2, 3]


def test_toefls_pair_of_files(load, tmp_path):
    (tmp_path / "toefl.ans").write_text("1\t(a,1)\t2\tb\n\n2\t(a,2)\t1\ta\n")
    assert load(QUESTIONS, "toefl.qst").table.values.tolist() == [
        ["big", "large", "red", "wet", "old"],
        ["cold", "icy", "new", "far", ""],
    ]


@pytest.mark.parametrize(
    ("questions", "answers", "message"),
    [
        (QUESTIONS, None, r"toefl\.ans cannot be read"),
        (QUESTIONS, "1 b\n", "1 answers to 2 questions"),
        (QUESTIONS, "1 b\n2 d\n", "'d' as the answer for 'cold'"),
        ("a. red\n", "1 a\n", "Line 1"),
    ],
)
def test_bad_toefl_files(questions, answers, message, load, tmp_path):
    if answers:
        (tmp_path / "toefl.ans").write_text(answers)
    with pytest.raises(ws.WslabError, match=message):
        load(questions, "toefl.qst")


def test_a_class_is_one_however_it_is_typed():
    task = ws.load_task({"bird": ["owl"], "Bird.": ["swan"], "ｂｉｒｄ": ["duck"], "tool": ["pen"]})
    assert list(task.table["class"]) == ["bird", "bird", "bird", "tool"]
