import pytest

from wslab._base.errors import WslabError
from wslab.corpus.readers import wikipedia


def test_articles_have_titles_and_paragraphs_and_no_markup():
    articles = {document.title: document.text for document in wikipedia.sample()}
    assert len(articles) == 103
    assert articles["Anarchism"].startswith("Anarchism is a political philosophy")
    assert articles["Anarchism"].count("\n") > 50
    text = "\n".join(articles.values())
    assert [mark for mark in ("[[", "{{", "{|", "<ref", "==", "'''", "&nbsp") if mark in text] == []


def test_pictures_tables_and_references_leave_no_words():
    markup = (
        "[[File:Owl.png|thumb|An [[owl]] asleep]]\n"
        "'''Owls''' ({{IPA|aul}}) are [[bird|birds]].<ref name=a>A book</ref>\n\n"
        "== Diet ==\n{| class=x\n| cell\n{|\n| inner\n|}\n|}\n* Mice\n"
        "== References ==\nAnother book"
    )
    assert wikipedia._prose(markup) == "Owls are birds.\nDiet\nMice"


def test_gensim_files_are_found_or_named():
    assert "tiger\tcat" in wikipedia.gensim_file("wordsim353.tsv").read_text("utf-8")
    with pytest.raises(WslabError, match=r"'absent\.txt' is not installed"):
        wikipedia.gensim_file("absent.txt")
