import bz2
import gzip
import json
import lzma
import os
import subprocess
import sys
from pathlib import Path

import pytest

import wslab as ws
from wslab.corpus.readers import plain
from wslab.corpus.store import encoder

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("WSLAB_CACHE", str(folder))
    return folder / "corpora"


def python(code, *arguments, **variables):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), **variables}
    command = [sys.executable, "-c", f"import sys, wslab as ws\n{code}", *map(str, arguments)]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def stores(cache):
    return [path for path in cache.glob("*") if path.suffix != ".lock"]


@pytest.mark.parametrize(
    ("suffix", "pack"),
    [("", bytes), (".gz", gzip.compress), (".BZ2", bz2.compress), (".xz", lzma.compress)],
)
def test_text_and_json_lines_in_any_compression(tmp_path, suffix, pack):
    (tmp_path / f"owls.txt{suffix}").write_bytes(pack(b"Owls hoot.\nOwls fly."))
    lines = '{"Title": "Cats", "TEXT": "Cats purr.", "genre": "pets"}\n\n{"text": "Dogs."}\n'
    (tmp_path / f"more.jsonl{suffix}").write_bytes(pack(lines.encode()))
    corpus = ws.load_corpus(tmp_path)
    assert corpus.documents.values.tolist() == [["Cats", "pets", 2], ["", "", 1], ["owls", "", 4]]
    assert corpus.paragraphs(2) == [["Owls hoot."], ["Owls fly."]]


def test_subfolders_are_genres_and_a_glob_chooses_files(tmp_path):
    for name in ("news/a.txt", "poems/b.txt", "poems/c.md", ".git/config"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("two words")
    assert ws.load_corpus(tmp_path).genres.to_dict() == {"poems": 4, "news": 2}
    assert ws.load_corpus(f"{tmp_path}/**/*.txt").size == 4


def test_a_long_file_stays_one_document(tmp_path, monkeypatch):
    monkeypatch.setattr(plain, "CHUNK", 50)
    monkeypatch.setattr(encoder, "SHARD_CHARACTERS", 200)
    text = "The owl saw a cat. It flew off.\n" * 40
    (tmp_path / "a.txt").write_text(text)
    assert ws.load_corpus(tmp_path).fingerprint == ws.Corpus.from_texts([text], "a").fingerprint
    assert len(ws.load_corpus(tmp_path).paragraphs(0)) == 40


def test_wrapped_lines_are_one_paragraph(tmp_path):
    line = "this line was broken at the margin of a page and\n"
    (tmp_path / "a.txt").write_text(f"{line * 3}ends.\n\n{line}ends.")
    assert [len(paragraph) for paragraph in ws.load_corpus(tmp_path).paragraphs(0)] == [1, 1]


def test_a_store_is_reused_until_its_source_changes(tmp_path, monkeypatch):
    path = tmp_path / "a.txt"
    path.write_text("owl cat")
    first, status = ws.load_corpus(path), path.stat()
    with monkeypatch.context() as patch:
        patch.setattr(encoder, "encode", None)
        assert ws.load_corpus(path).fingerprint == first.fingerprint
    path.write_text("owl dog")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "dog" in ws.load_corpus(path)
    assert "cat" in first


@pytest.mark.slow
def test_two_processes_build_one_store(tmp_path, cache):
    (tmp_path / "a.txt").write_text("The owl saw a cat.\n" * 100_000)
    both = [python("print(ws.load_corpus(sys.argv[1]).size)", tmp_path) for _ in range(2)]
    assert [process.communicate()[0] for process in both] == ["500000\n"] * 2
    assert len(stores(cache)) == 1


def test_a_killed_build_leaves_no_store(tmp_path, cache):
    (tmp_path / "a.txt").write_text("The owl saw a cat.")
    dying = (
        "import os; from wslab.corpus.store import encoder\nencoder.link = lambda *_: os._exit(9)\n"
    )
    with python(dying + "ws.load_corpus(sys.argv[1])", tmp_path) as process:
        assert process.wait() == 9
    assert [path.suffix for path in stores(cache)] == [".partial"]
    assert ws.load_corpus(tmp_path).size == 5
    assert len(stores(cache)) == 1


@pytest.mark.slow
def test_many_files_with_few_allowed_open(tmp_path, cache):
    pytest.importorskip("resource")
    for number in range(300):
        (tmp_path / f"{number}.txt").write_text("red car")
    code = """
import resource
from wslab.corpus.store import encoder
resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
encoder.SHARD_CHARACTERS = 1
corpus = ws.load_corpus(sys.argv[1])
print(ws.count(corpus).to_frame().loc["red", "car"], len(corpus.concordance("red", n=None)))
"""
    assert python(code, tmp_path).communicate()[0] == "300 300\n"
    assert len(stores(cache)) == 1


def test_utf8_with_bom_and_crlf_in_the_c_locale(tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeffcafé Łódź\r\n".encode())
    code = "import json; print(json.dumps(list(ws.load_corpus(sys.argv[1]).vocabulary.index)))"
    process = python(code, tmp_path, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert json.loads(process.communicate()[0]) == ["café", "łódź"]


def test_latin1_needs_the_encoding_option(tmp_path, cache):
    (tmp_path / "old.txt").write_bytes("café au lait".encode("latin-1"))
    with pytest.raises(ws.WslabError, match=r"old\.txt.*encoding option"):
        ws.load_corpus(tmp_path)
    assert stores(cache) == []
    assert "café" in ws.load_corpus(tmp_path, encoding="latin-1")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "no words"),
        ("a.txt", "owl".encode("utf-16-le"), "UTF-16"),
        ("a.txt.gz", gzip.compress(b"owl " * 99)[:-9], "cannot be read"),
        ("a.jsonl", b'{"text": "a"}\n{"text": ', "line 2"),
        ("a.jsonl", b'{"body": "a"}', "fields are body"),
    ],
    ids=["empty", "utf-16", "cut off", "not json", "no text"],
)
def test_bad_files(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ws.WslabError, match=message):
        ws.load_corpus(tmp_path / name)


def test_unknown_names_and_empty_folders(tmp_path):
    with pytest.raises(ws.WslabError, match="did you mean 'english'"):
        ws.load_corpus("englsh")
    with pytest.raises(ws.WslabError, match="no files"):
        ws.load_corpus(tmp_path)


def test_damaged_and_newer_stores_are_refused(tmp_path, cache):
    (tmp_path / "a.txt").write_text("owl cat")
    folder = ws.load_corpus(tmp_path).store.folder
    (folder / "layers" / "word" / "words.bin").write_bytes(b"")
    with pytest.raises(ws.WslabError, match="damaged"):
        ws.load_corpus(folder)
    (folder / "store.json").write_text('{"format": 99}')
    with pytest.raises(ws.WslabError, match="upgrade"):
        ws.load_corpus(folder)


def test_wslab_corpus_sets_the_default(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("owl cat")
    monkeypatch.setenv("WSLAB_CORPUS", str(tmp_path))
    assert ws.load_corpus().size == 2


def test_a_tokeniser_that_changes_only_late_in_the_text_gives_new_tokens(tmp_path, cache):
    (tmp_path / "a.txt").write_text("The owl sleeps. " * 200 + "Zebra.")
    dropped = set()

    def cut(sentence):
        return [word for word in sentence.strip(".").split() if word not in dropped]

    assert ws.load_corpus(tmp_path / "a.txt", tokeniser=cut).frequency("zebra") == 1
    dropped.add("Zebra")
    assert ws.load_corpus(tmp_path / "a.txt", tokeniser=cut).frequency("zebra") == 0
