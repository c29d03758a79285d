import gzip

import pandas as pd
import pytest

import wslab as ws
from wslab._base.paths import gensim_file

PAIRS = [["heron", "null", 7.5], ["oak", "1990", 1]]


def load(folder, text, name="pairs.txt"):
    (folder / name).write_bytes(text.encode())
    return ws.load_task(folder / name)


def pairs(task):
    return task.table[["word1", "word2", "score"]].to_numpy().tolist()


@pytest.mark.parametrize(
    "text",
    [
        "heron null 7.500000\noak 1990 1.000000\n",
        "\ufeffheron;null;7,5;\r\n;;;\r\noak;1990;1;\r\n",
        "heron,null,7.5\noak,1990,1",
        "# Set 2\n#first\tsecond\tmean\n\nheron\tnull\t7.5\noak\t1990\t1\n",
        "Word 1,Word 2,Human (mean),1,2\nheron,null,7.5,7,8\noak,1990,1,0,2\n",
        "word1\tword2\tPOS\tSimLex999\tconcQ\nheron\tnull\tN\t7.5\t4\noak\t1990\tN\t1\t2\n",
        ",ID,word1,word2,Mean\n0,8,heron,null,7.5\n,ID,word1,word2,Mean\n1,9,oak,1990,1\n",
    ],
)
def test_published_layouts(text, tmp_path):
    task = load(tmp_path, text)
    assert pairs(task) == PAIRS and "score" in task.note


@pytest.mark.parametrize("file", ["wordsim353.tsv", "simlex999.txt"])
def test_gensims_copies_are_the_named_tasks(file):
    named = ws.load_task(file.partition(".")[0])
    assert ws.load_task(gensim_file(file)).fingerprint == named.fingerprint


def test_a_workbook_a_frame_and_a_compressed_file(tmp_path):
    frame = pd.DataFrame(PAIRS, columns=["Word 1", "Word 2", "Relatedness"])
    frame.to_excel(tmp_path / "named.xlsx")
    frame.to_excel(tmp_path / "bare.xlsx", header=False, index=False, startrow=1, startcol=1)
    (tmp_path / "pairs.csv.gz").write_bytes(gzip.compress(frame.to_csv().encode()))
    assert [pairs(ws.load_task(s)) for s in (frame, *tmp_path.iterdir())] == [PAIRS] * 4


def test_a_hashtag_is_no_comment(tmp_path):
    assert load(tmp_path, "#oak\t#elm\t3\nash\tyew\t2\n").words == ["#oak", "#elm", "ash", "yew"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word1,word2,mean,SD\noak,elm,3,1\n", "ambiguous.*'mean', 'SD'"),
        ("word1,word2,similarity,rating\noak,elm,3,1\n", "'similarity' and 'rating'"),
        ("word1,word2,pair_id\noak,elm,1\n", "no ratings"),
        ("oak;elm;3,5;4,5\n", "4 columns and no header"),
        ("oak,elm,3\nash,yew,high\n", "Line 2.*'high'"),
        ("oak,elm,3\nash,yew,2,5\n", "line 2 has more cells"),
        ("oak,elm,\nash,yew,2\n", "no header"),
        ("oak\nelm\n", "no header"),
    ],
)
def test_what_is_ambiguous_is_refused(text, message, tmp_path):
    with pytest.raises(ws.WslabError, match=message):
        load(tmp_path, text)


def test_a_workbook_under_another_name(tmp_path):
    pd.DataFrame(PAIRS).to_excel(tmp_path / "pairs.xlsx")
    with pytest.raises(ws.WslabError, match=r"end its name in \.xlsx"):
        ws.load_task((tmp_path / "pairs.xlsx").rename(tmp_path / "pairs.csv"))
