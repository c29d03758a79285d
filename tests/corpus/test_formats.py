import gzip
import hashlib
import lzma
import zipfile

import pandas as pd
import polars as pl
import pytest

import wslab as ws
from wslab.io import downloads

TEXTS = ["Owls hoot, and owls fly.", 'A "cat" purrs.\nIt sleeps.', "nan null true"]
BNC = """<bncDoc xml:id="X01"><teiHeader><fileDesc><titleStmt><title> Birds </title></titleStmt>
</fileDesc></teiHeader><wtext type="NEWS"><div><head><s><w c5="NN2" hw="owl">Owls</w></s></head>
<p><s n="2"><w c5="NN2" hw="goose" pos="SUBST">Geese </w><w c5="VDB" hw="do">do</w><w c5="XX0"
hw="not">n't </w><mw c5="AV0"><w c5="PRF" hw="of">of </w><w c5="NN1" hw="course">course </w></mw>
<gap desc="picture"/><w c5="VVI-NN1" hw="hoot">hoot</w><c c5="PUN">.</c></s></p>
</div></wtext></bncDoc>"""


@pytest.fixture
def load(tmp_path):
    def load(name, text, **options):
        (tmp_path / name).write_text(text, "utf-8")
        return ws.load_corpus(tmp_path / name, **options)

    return load


def words(corpus):
    layer = corpus.view.layer
    return " ".join(layer.vocabulary[layer.words])


def test_the_vertical_and_conllu_editions_of_a_text_agree(shared):
    conllu = ws.load_corpus(shared / "formats/gum-athens.conllu")
    vertical = ws.load_corpus(shared / "formats/gum-athens.vrt", columns="word,tag,lemma,-,upos")
    assert words(vertical.by("lemma/tag")) == words(conllu.by("lemma/tag"))
    guessed = ws.load_corpus(shared / "formats/gum-athens.vrt")
    assert words(guessed.by("lemma")) == words(conllu.by("lemma"))
    assert guessed.documents.iloc[0].tolist()[:2] == ["Athens", "voyage"]
    with pytest.raises(ws.WslabError, match="no dependencies"):
        ws.count(guessed, ws.Dependencies(), ["city"])


def test_the_other_samples(shared):
    def loaded(name):
        return ws.load_corpus(shared / "formats" / name), (shared / "formats" / name).read_text()

    corpus, raw = loaded("wikiextractor-doc.txt")
    assert len(corpus.documents) == raw.count("<doc ")
    assert words(corpus).startswith("april is the fourth") and "curid" not in corpus
    corpus, raw = loaded("leipzig-eng_news_2016-sentences.txt")
    assert len(corpus.documents) == len(raw.splitlines())
    assert words(corpus).startswith("100 grams of")
    corpus, raw = loaded("oanc-word-tag.txt")
    assert "vbz" not in corpus
    assert corpus.by("lemma/tag").frequency("story/NOUN") == raw.lower().split().count("story/nn")
    corpus, _ = loaded("eltec-level1.tei.xml")
    assert words(corpus).startswith("my first stage at last the tea") and "burnard" not in corpus
    assert corpus.size == pytest.approx(14_002, rel=0.02)  # the header's own count


def test_bnc_xml_keeps_lemmas_and_tags(load):
    corpus = load("X01.xml", BNC)
    assert corpus.paragraphs(0) == [["Owls"], ["Geese don't of course hoot."]]
    tagged = "owl/NOUN goose/NOUN do/VERB not/PART of/ADP course/NOUN hoot/VERB"
    assert words(corpus.by("lemma/tag")) == tagged
    assert corpus.documents.iloc[0].tolist()[:2] == ["Birds", "NEWS"]


def test_tei_leaves_out_the_editors(load):
    body = "<p>An <hi>o</hi>wl<note>sic</note> <choice><sic>hots</sic><corr>hoots</corr></choice>"
    text = f"<TEI><text><body>{body} all\n ni<lb break='no'/>ght</p><p>Long</p></body></text></TEI>"
    corpus = load("a.xml", f"<teiCorpus>{text * 2}</teiCorpus>")
    assert corpus.paragraphs(1) == [["An owl hoots all night"], ["Long"]]
    with pytest.raises(ws.WslabError, match="no TEI or bncDoc"):
        load("b.xml", "<birds>owl</birds>")


def test_ukwac_plain_and_parsed(load):
    opening = '<text id="ukwac:http://a.invalid/?b&c">\n<s>\n'
    plain = load("1.xml", opening + "Owls\tNNS\towl\nhoot\tVVP\thoot\n.\tSENT\t.\n</s>\n</text>\n")
    rows = "Owls\towl\tNNS\t1\t2\tSBJ\nhoot\thoot\tVVP\t2\t0\tROOT\n"
    parsed = load("2.xml", opening + rows + "</text>\n</s>\n")
    assert words(plain.by("lemma/tag")) == words(parsed.by("lemma/tag")) == "owl/NOUN hoot/VERB"
    triples = ws.count(parsed, ws.Dependencies(inverses=False), unit="lemma").to_triples()
    assert triples.query("count > 0").to_numpy().tolist() == [["hoot", "SBJ:owl", 1]]
    assert words(load("3.vrt", opening + rows, columns=["-", "word"])) == "owl hoot"
    with pytest.raises(ws.WslabError, match="line 5 has 2 fields"):
        load("4.vrt", opening + rows + "a\tb\n", columns="word,lemma,tag")


def test_every_kind_of_table_gives_the_same_corpus(tmp_path):
    frame = pd.DataFrame({"Title": list("abc"), "n": [1, 2, 3], "Body": TEXTS})
    (tmp_path / "a.csv").write_text("My text samples\n\n" + frame.to_csv(sep=";", index=False))
    frame.to_csv(tmp_path / "a.tsv.gz", sep="\t")
    frame.to_json(tmp_path / "wiki_00", orient="records", lines=True)
    table = pl.DataFrame(frame.to_dict("list"))
    table.write_parquet(tmp_path / "a.parquet")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(tmp_path / "a.parquet", "mine/a.parquet")
        archive.writestr("__MACOSX/mine/._a.parquet", b"\0")
    expected = ws.Corpus.from_texts(TEXTS, list("abc")).fingerprint
    for source in [*tmp_path.iterdir(), frame, table, iter(frame.to_dict("records"))]:
        assert ws.load_corpus(source, columns="body").fingerprint == expected
    with pytest.raises(ws.WslabError, match="no column called 'text'"):
        ws.load_corpus(tmp_path / "a.csv")


def test_quotation_marks_never_swallow_rows(load):
    corpus = load("a.tsv", 'title\ttext\na\t"Hoot," it said\nb\t"It flew\nc\tand slept\n')
    assert list(corpus.documents["tokens"]) == [3, 2, 2]
    with pytest.raises(ws.WslabError, match="quotation mark on line 2"):
        load("a.csv", 'title,text\na,"It flew\nb,and slept\n')
    assert load("b.csv", "text\nowls, and bats\n").size == 3


def test_a_zips_folders_are_genres_and_a_list_names_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("all/news/1.txt", "a b")
        archive.writestr("all/poems/1.txt.gz", gzip.compress(b"c"))
    (tmp_path / "b.txt").write_text("d e f")
    both = ws.load_corpus([str(tmp_path / "a.zip"), tmp_path / "b.txt"])
    assert both.genres.to_dict() == {"": 3, "news": 2, "poems": 1}


def test_tokens_case_and_scripts(load):
    lists = ws.load_corpus(iter([["Ice cream", "is", "e-free", "!"], ["St. Ives"]]))
    assert set(lists.vocabulary.index) == {"ice cream", "is", "e-free", "st. ives"}
    assert lists.concordance("ice cream")["word"].item() == "Ice cream"
    assert (
        words(load("a.txt", "new_york is n't , 3.5", tokeniser="whitespace"))
        == "new_york is n't 3.5"
    )
    cased = load("b.txt", "The Turkey ate the turkey.", keep_case=True)
    assert list(ws.count(cased, stop_words="english").rows) == ["Turkey", "ate", "turkey"]
    assert cased.fingerprint != load("b.txt", "The Turkey ate the turkey.").fingerprint
    assert words(load("c.txt", "Сова летит. उल्लू उड़ता है। البومة تطير")).split()[2] == "उल्लू"


def test_a_changed_tokeniser_is_a_new_corpus(load, tmp_path):
    assert words(load("a.txt", "猫头鹰飞", tokeniser=list)) == "猫 头 鹰 飞"
    for cut in (1, 3):
        corpus = ws.load_corpus(tmp_path / "a.txt", tokeniser=lambda s, n=cut: [s[:n], s[n:]])
        assert words(corpus).index(" ") == cut
    with pytest.raises(ws.WslabError, match="must return a list"):
        load("a.txt", "owl", tokeniser=str.lower)


def test_the_named_downloads_from_a_mirror(tmp_path, monkeypatch):
    lines = ["", " = Barn owl = \n", "", " It 's well @-@ known . \n", " = Key ; P = \n", ""]
    pl.DataFrame({"text": [*lines, " = = Diet = = \n"]}).write_parquet(tmp_path / "w.parquet")
    pl.DataFrame({"id": ["1"], "title": ["Owl"], "text": ["Owls fly."]}).write_parquet(
        tmp_path / "s.parquet"
    )
    (tmp_path / "text8.gz").write_bytes(gzip.compress(b" anarchism originated as" * 9_000))
    files = {"wikitext103": "w.parquet", "simplewiki": "s.parquet", "text8": "text8.gz"}
    assert files.keys() <= downloads.sets().keys()
    sums = {
        name: hashlib.md5((tmp_path / file).read_bytes()).hexdigest()
        for name, file in files.items()
    }
    pinned = {name: [downloads.Download(files[name], f"md5:{sums[name]}", "")] for name in files}
    monkeypatch.setattr(downloads, "sets", lambda: pinned)
    monkeypatch.setenv("WSLAB_DATA", str(tmp_path))
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
    wikitext = ws.load_corpus("wikitext103")
    assert list(wikitext.documents["title"]) == ["Barn owl"]
    assert wikitext.paragraphs(0) == [["It's well-known."], ["Key; P"], ["Diet"]]
    assert (ws.load_corpus("simplewiki").size, ws.load_corpus("text8").size) == (2, 27_000)


def test_a_fence_round_a_pasted_table_is_no_document(tmp_path):
    (path := tmp_path / "pasted.csv").write_text("```csv\ntitle,text\nOwls,An owl.\n```\n")
    assert list(ws.load_corpus(path).documents["title"]) == ["Owls"]


def test_lines_are_shown_whole_and_as_text():
    corpus = ws.Corpus.from_texts(["a very long way " * 4 + "before <b> the owl"])
    assert "before &lt;b&gt; the</td>" in corpus.concordance("owl")[["left"]]._repr_html_()


@pytest.mark.parametrize("copied", [False, True])
def test_wiki_82m_is_one_corpus_from_its_files_or_their_copies(copied, tmp_path, monkeypatch):
    page = '<doc id="1" url="u" title="{}">\n{}\n\n{}\n</doc>\n'
    raw = page.format("Owl", "Owl", "Owls &amp; bats fly.") + page.format("None", "None", "")
    copy = lzma.compress(b'{"title": "Owl", "text": "Owls &amp; bats fly."}\n')
    files = {"corpora/simple/AA/wiki_00": raw.encode(), "corpora/simple/part-00.jsonl.xz": copy}
    pinned = [downloads.Download(f, f"md5:{hashlib.md5(b).hexdigest()}") for f, b in files.items()]
    (path := tmp_path / pinned[copied].file).parent.mkdir(parents=True)
    path.write_bytes(files[pinned[copied].file])
    monkeypatch.setattr(downloads, "sets", lambda: {"wiki-82m": pinned[:1]})
    monkeypatch.setattr(downloads, "_pinned", lambda _: {"wiki-82m": pinned[1:]})
    monkeypatch.setenv("WSLAB_DATA", str(tmp_path))
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
    corpus = ws.load_corpus("wiki-82m")
    assert corpus.documents[["title", "genre"]].to_numpy().tolist() == [["Owl", "simple"]]
    assert corpus.paragraphs(0) == [["Owls & bats fly."]]
