import gzip

import numpy as np
import pytest

import wslab as ws
from wslab.corpus.annotation import parser, parses
from wslab.corpus.readers import annotated
from wslab.corpus.store import encoder

TREEBANK = """# newdoc id = birds
# newpar
# text = Owls don't. Sing.
1 Owls owl NOUN NNS _ 5 nsubj _ _
2-3 don't _ _ _ _ _ _ _ SpaceAfter=No
2 do do AUX VBP _ 5 aux _ _
3 n't not PART RB _ 5 advmod _ _
4 . . PUNCT . _ 5 punct _ _
5 Sing sing VERB VB _ 0 root _ SpaceAfter=No
6 . . PUNCT . _ 5 punct _ _

# newpar_block = not a mark
1 Larks lark NOUN NNS _ 0 root _ _
1.1 sing sing VERB VB _ _ _ 0:root _
2 too _ _ _ _ 1 advmod _ _

# newpar id = second
1 Hawks hawk NOUN NNS _ 0 root _ _

# newdoc
1 Fish fish NOUN NN _ _ _ _ _
"""


def load(tmp_path, text=TREEBANK):
    (tmp_path / "tiny.conllu").write_bytes(text.encode())
    return ws.load_corpus(tmp_path / "tiny.conllu")


@pytest.mark.parametrize("in_pieces", [False, True])
def test_structure_and_annotation_are_kept_with_no_parser(tmp_path, monkeypatch, in_pieces):
    monkeypatch.setattr(parser, "edition", None)
    monkeypatch.setattr(parser, "parse", None)
    if in_pieces:
        monkeypatch.setattr(annotated, "SENTENCES_IN_A_PART", 2)
        monkeypatch.setattr(encoder, "SHARD_CHARACTERS", 1)
        monkeypatch.setattr(parses, "CHUNK", 3)
    corpus = load(tmp_path)
    assert list(corpus.documents["title"]) == ["birds", "tiny"]
    assert corpus.paragraphs(0) == [["Owls don't. Sing.", "Larks too"], ["Hawks"]]
    assert (corpus.frequency("don't"), corpus.frequency("do")) == (1, 0)
    layer = corpus.by("lemma/tag").view.layer
    assert " ".join(layer.vocabulary[layer.words]) == (
        "owl/NOUN do/AUX not/PART sing/VERB lark/NOUN too/X hawk/NOUN fish/NOUN"
    )
    assert list(corpus.annotation.parses.of(np.array([1, 3]))["head"]) == [0, 0, 0]
    space = ws.count(corpus, ws.Dependencies(), unit="lemma")
    assert list(space.top_contexts("sing")["context"]) == ["advmod:not", "aux:do", "nsubj:owl"]
    line = space.origin.lines("not", "advmod-of:sing", 1).iloc[0]
    assert (line["left"], line["word"]) == ("Owls do", "n't")
    assert "own files" in space.record["corpus"]["annotation"]


def test_untidy_and_compressed_files_read_alike(tmp_path):
    untidy = "\ufeff\n" + TREEBANK.replace("\n\n", "\n \n\n").replace("\n", "\r\n").rstrip()
    (tmp_path / "tiny.conllu.gz").write_bytes(gzip.compress(untidy.encode()))
    assert ws.load_corpus(tmp_path / "tiny.conllu.gz").fingerprint == load(tmp_path).fingerprint


def test_another_annotation_is_another_corpus(tmp_path):
    assert (
        load(tmp_path).fingerprint != load(tmp_path, TREEBANK.replace("nsubj", "obj")).fingerprint
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("5 nsubj _ _", "5 nsubj", "line 4 has 8 fields"),
        ("5 nsubj", "9 nsubj", "line 4 has the head '9'"),
        ("5 nsubj", "-1 nsubj", "line 4 has the head '-1'"),
        ("_\n\n# newpar_block", "_\n# newpar_block", "where 7 is due"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, message):
    with pytest.raises(ws.WslabError, match=message):
        load(tmp_path, TREEBANK.replace(old, new))


def test_a_mix_with_plain_text_is_refused(tmp_path):
    load(tmp_path)
    (tmp_path / "story.txt").write_text("Owls sing.")
    with pytest.raises(ws.WslabError, match=r"\*\.conllu"):
        ws.load_corpus(tmp_path)
