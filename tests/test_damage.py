"""Every stored file, damaged in each way: the answer is right, or there is a WslabError."""

import gc
import json
import os
import shutil
import warnings
from itertools import cycle, product
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

import wslab as ws
from wslab import cli, shared_task
from wslab._base.cache import in_memory
from wslab.corpus.annotation import parser, parses, usual
from wslab.corpus.store import disk, encoder
from wslab.texts import LSA

RELEASED = Path(__file__).with_name("released") / "formats" / "89165d7"
TEXTS = [
    "Owls hunt voles. Owls sleep by day.\nKites hunt too.",
    "Cooks hone a knife. A knife cuts.",
]
CONLLU = "1\tOwls\towl\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\thunt\thunt\tVERB\t_\t_\t0\troot\t_\t_\n\n"
TASK = {"bird": ["owls", "kites"], "kitchen": ["cooks", "knife"]}


@pytest.fixture(autouse=True, scope="module")
def quick_collections():
    """Each repair collects garbage, which is slow with all that earlier tests have left."""
    gc.freeze()
    yield
    gc.unfreeze()


def flipped(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 0x40]) + content[middle + 1 :]


HARMS = {
    "halved": lambda content: content[: len(content) // 2],
    "a byte short": lambda content: content[:-1],
    "emptied": lambda content: b"",
    "removed": None,
    "flipped": flipped,
}


def harm(path, how):
    content = path.read_bytes()
    path.unlink()
    if HARMS[how]:
        path.write_bytes(content and HARMS[how](content))


def contents(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {f.relative_to(folder): f.read_bytes() for f in sorted(files) if f.suffix != ".lock"}


def restore(folder, files):
    now = contents(folder)
    for name in now.keys() - files.keys():
        (folder / name).unlink()
    for name, content in files.items():
        if now.get(name) != content:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def answers(source):
    corpus = ws.load_corpus(source)
    lemmas = corpus.by("lemma")
    return {
        "frequencies": corpus.vocabulary.to_dict(),
        "counts": ws.count(corpus, ws.Window(2, boundary="paragraph")).matrix.toarray().tolist(),
        "lines": lemmas.concordance(lemmas.vocabulary.index[0]).to_numpy().tolist(),
        "text": [corpus.paragraphs(n) for n in corpus.documents.index],
        "titles": corpus.store.documents.to_numpy().tolist(),
        "lemmas": lemmas.vocabulary.to_dict(),
        "tagged": corpus.by("lemma/tag").vocabulary.to_dict(),
        "arcs": ws.count(lemmas, ws.Dependencies(), ["owl", "knife"]).to_triples().values.tolist(),
    }


@pytest.fixture
def parsed(tmp_path, monkeypatch):
    """A toy parser, by which a sentence's second word heads the rest. Lists what it has parsed."""
    seen = []

    def parse(model, numbers, sentences):
        seen.extend(numbers)
        rows = [
            (number, word, word.lower().rstrip("s"), "NOUN", "NN", 1, "nsubj")
            for number, sentence in zip(numbers, sentences, strict=True)
            for word in sentence.strip(". \n").split()
        ]
        return pl.DataFrame(rows, parser.TOKENS, orient="row")

    monkeypatch.setattr(parser, "edition", lambda model: "en_core_web_sm-3.8.0")
    monkeypatch.setattr(parser, "parse", parse)
    monkeypatch.setattr(parser, "tag_at", lambda _, snippets: [("it", "X")] * len(snippets))
    monkeypatch.setattr(usual, "BACKGROUND", 3)
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("WSLAB_THREADS", "1")
    return seen


def made(kind, tmp_path, monkeypatch):
    """A source of two shards, and its store, with every layer and with parses in two files."""
    monkeypatch.setattr(encoder, "SHARD_CHARACTERS", 100)
    monkeypatch.setattr(parses, "CHUNK", 3)
    (source := tmp_path / "texts").mkdir()
    for name, text in zip("ab", TEXTS, strict=True):
        name, text = (f"{name}.conllu", CONLLU * 2) if kind == "given" else (f"{name}.txt", text)
        (source / name).write_text(text)
    corpus = ws.load_corpus(source)
    if kind == "full":
        corpus.annotate(workers=1)
    answers(source)
    return source, corpus.store.folder


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["given", "full", "quick"])
def test_a_cached_store_is_mended_with_one_notice(kind, parsed, tmp_path, monkeypatch):
    source, folder = made(kind, tmp_path, monkeypatch)
    right, files = answers(source), contents(folder)
    # The next test finds each harm in every file. Here files of each sort take them in turn.
    names = [name for name in files if not {"lemma-tag", "form", "000001"} & set(name.parts)]
    names = [name for name in names if kind == "quick" or "layers" not in name.parts]
    for name, how in zip(names, cycle(HARMS)):
        harm(folder / name, how)
        parsed.clear()
        with warnings.catch_warnings(record=True) as notices:
            warnings.simplefilter("always")
            assert answers(source) == right, (name, how)
            ws.load_corpus(source)
        is_optional = name.name == "done" or (how == "removed" and name.parts[0] == "annotation")
        assert len(notices) == 1 or (is_optional and not notices), (name, how)
        is_a_parse = name.stem.isdigit() or name.parent.name == "sampled"
        assert len(parsed) <= (3 if is_a_parse and kind != "given" else 0), (name, how)
        restore(folder, files)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["given", "full", "quick"])
@pytest.mark.parametrize("age", ["new", "released"])
def test_ones_own_store_is_refused_by_the_files_name(age, kind, parsed, tmp_path, monkeypatch):
    original = RELEASED / kind if age == "released" else made(kind, tmp_path, monkeypatch)[1]
    folder = Path(shutil.copytree(original, tmp_path / "own"))
    right, files = answers(folder), contents(folder)
    if age == "released":  # the toy parser would disagree with spaCy
        for function in ("parse", "tag_at"):
            monkeypatch.setattr(parser, function, lambda *_: ws.load_corpus("no parser here"))
    for (name, content), how in product(files.items(), HARMS):
        if how == "flipped" and (age == "released" or name.name == "store.json"):
            continue  # nothing records their contents
        harm(folder / name, how)
        try:
            ws.load_corpus(folder)
        except ws.WslabError as error:
            blamed = name.parent if name.name == "layer.json" else name.with_suffix("")
            assert blamed.as_posix() in str(error), how
            assert all(os.path.exists(f"{folder}/{other}") for other in files if other != name)
            (folder / name).write_bytes(content)
            continue
        assert name.name == "done" or how == "removed", (name, how)
        try:
            assert answers(folder) == right, (name, how)
        except ws.WslabError as error:
            assert "no parser here" in str(error)
        restore(folder, files)


@pytest.mark.parametrize("name", ["words", "positions", "offsets", "alphabetical", "sentences"])
@pytest.mark.parametrize("byte", [0x7F, 0xFF])
def test_a_wild_number_in_a_store_without_checksums_reaches_no_kernel(name, byte, tmp_path):
    folder = Path(shutil.copytree(RELEASED / "full", tmp_path / "own"))
    path = folder / "layers" / "word" / f"{name}.bin"
    path.write_bytes(path.read_bytes()[:15] + bytes([byte]) + path.read_bytes()[16:])
    with pytest.raises(ws.WslabError, match=f"{name}.bin"):
        ws.load_corpus(folder)


def test_a_cached_store_without_checksums_is_mended_and_keeps_its_parses(parsed, tmp_path):
    (tmp_path / "a.txt").write_text(TEXTS[0])
    right, folder = answers(tmp_path / "a.txt"), ws.load_corpus(tmp_path / "a.txt").store.folder
    for path in folder.rglob("*.json"):
        record = json.loads(path.read_bytes())
        del record["files"]
        path.write_text(json.dumps(record)) if record else path.unlink()
    harm(folder / "documents.bin", "halved")
    parsed.clear()
    with pytest.warns(match="documents.bin"):
        assert answers(tmp_path / "a.txt") == right
    assert parsed == []


def test_a_lost_chunk_of_ones_own_store_is_parsed_again(parsed, tmp_path, monkeypatch):
    folder = Path(shutil.copytree(made("full", tmp_path, monkeypatch)[1], tmp_path / "own"))
    right = answers(folder)
    harm(next(folder.glob("annotation/*/full/000001.parquet")), "removed")
    parsed.clear()
    assert answers(folder) == right
    assert parsed == [3, 4]


def test_a_large_store_is_read_once_and_then_only_by_the_doctor(parsed, tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "ALWAYS_READ", 0)
    source, folder = made("full", tmp_path, monkeypatch)
    copy = shutil.copytree(folder, tmp_path / "own")
    right = answers(copy)
    in_memory.clear()
    with monkeypatch.context() as patch:
        patch.setattr(disk, "compare", None)
        assert answers(copy) == right
    assert CliRunner().invoke(cli.app, ["doctor", "--verify"]).exit_code == 0

    for store in (folder, copy):  # as a failing disk would, leaving the time of change alone
        path = store / "shards" / "000001" / "text.bin"
        status = path.stat()
        path.write_bytes(flipped(path.read_bytes()))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    for argument in ("--verify", str(copy)):
        done = CliRunner().invoke(cli.app, ["doctor", argument])
        assert done.exit_code == 1 and "shards/000001/text.bin has changed" in done.output
    with pytest.warns(match="is mended"):
        assert answers(source) == right


def test_a_damaged_shard_of_an_unfinished_build_is_not_resumed(parsed, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(TEXTS[0])
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(encoder, "link", None)
        ws.load_corpus(tmp_path / "a.txt")
    harm(next(tmp_path.rglob("ids.bin")), "halved")
    assert ws.load_corpus(tmp_path / "a.txt").frequency("hunt") == 2


FITS = {
    "bases": lambda c: ws.Recipe(reduction=ws.Reduction("svd", 2)).build(c).matrix,
    "texts": lambda c: LSA(c, 2, passages=ws.Documents(4), min_count=1).similarity("owls", "hunt"),
    "word2vec": lambda c: ws.Word2Vec(dims=2, min_count=1).build(c).matrix,
    "scores": lambda c: shared_task.results(c, {"a": ws.Recipe()}, ["strength"])["coverage"],
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", FITS)
def test_a_damaged_fit_or_score_is_computed_again(kind, parsed, tmp_path, monkeypatch):
    corpus = ws.load_corpus(made("quick", tmp_path, monkeypatch)[0])
    in_memory.clear()
    right = FITS[kind](corpus)
    (path,) = (tmp_path / "cache" / kind).iterdir()
    for how in HARMS:
        harm(path, how)
        in_memory.clear()
        with warnings.catch_warnings(record=True) as notices:
            warnings.simplefilter("always")
            np.testing.assert_allclose(FITS[kind](corpus), right)
        ours = [notice for notice in notices if path.name in str(notice.message)]
        assert len(ours) == (how != "removed") or how == "flipped"  # it may hit a spare byte
