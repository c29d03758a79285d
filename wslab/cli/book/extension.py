"""Our extension of Sphinx: formulas as MathML, links to the glossary, and alt text."""

import re
from typing import Any

from bs4 import BeautifulSoup
from docutils import nodes  # type: ignore[import-untyped]

from wslab.cli.book.cells import mathml

GLOSSARY = "manual/docs/glossary"
# Terms that are used too often in their everyday sense to be linked.
EVERYDAY = {"Chance", "Dependency", "Keyword", "Store", "The workshop", "type"}
RUNNING_TEXT = ":is(p, p > strong):not(table *, .cell *, .live-map *, .toctree-wrapper *)"


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (_visit_formula, None), (_visit_formula, None))
    app.connect("html-page-context", _finish_page)


def _visit_formula(writer: Any, node: nodes.Element) -> None:
    writer.body.append(mathml(node.astext(), isinstance(node, nodes.math_block)))
    raise nodes.SkipNode


def _finish_page(app: Any, name: str, template: str, context: Any, tree: Any) -> None:
    page: Any = BeautifulSoup(context.get("body", ""), "html.parser")
    for picture in page.find_all("img"):
        if re.fullmatch(r"(?is)|data:.*|.*\.(png|jpe?g|gif|svg)", picture.get("alt", "")):
            heading = picture.find_previous(re.compile(r"^h\d"))
            picture["alt"] = f"A picture in the section “{heading and heading.text.rstrip('#')}”"
    for dead in page.select('a[href^="#"]:has(> .xref.myst)'):  # MyST found no such page
        dead.unwrap()
    if name != GLOSSARY:
        glossary = app.env.doc2path(GLOSSARY).read_text("utf-8")
        paragraphs = page.select(RUNNING_TEXT)
        for terms, meaning in re.findall(r"(?m)^## (.+)\n+(.+)", glossary):
            address = f"{context['pathto'](GLOSSARY)}#{nodes.make_id(terms)}"
            title = re.sub(r"\]\(.*?\)|[\[*`]", "", meaning)
            link = page.new_tag("a", attrs={"class": "term", "href": address, "title": title})
            _link_first_use(paragraphs, {*terms.split(", ")} - EVERYDAY, link)
    context["body"] = str(page)


def _link_first_use(paragraphs: list[Any], terms: set[str], link: Any) -> None:
    """A term counts as the glossary writes it, or in lower case, when it may also be a plural.

    Code, links and quoted words do not count.
    """
    plain = [f"{re.escape(term.lower())}s?" for term in terms if not term.isupper()]
    use = re.compile(rf"(?<![\w-])({'|'.join([*plain, *map(re.escape, terms)])})(?![\w-])")
    texts = (text for each in paragraphs for text in each.children if not text.name)
    if terms and (text := next(filter(use.search, texts), None)):
        before, link.string, after = use.split(text, maxsplit=1)
        text.replace_with(before, link, after)
