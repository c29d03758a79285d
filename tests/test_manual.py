"""The manual's examples run, its links lead somewhere, and its generated pages are current."""

import re
from pathlib import Path

import nbformat
import pytest

from scripts import write_reference
from wslab import metrics, weighting
from wslab.io import nltk_data

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
NOVELS = {
    "emma.txt": "austen-emma.txt",
    "persuasion.txt": "austen-persuasion.txt",
    "brown.txt": "chesterton-brown.txt",
    "thursday.txt": "chesterton-thursday.txt",
}


def prose(path):
    """The Markdown of a page or notebook, without its code."""
    if path.suffix == ".ipynb":
        cells = nbformat.read(path, as_version=4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    else:
        text = path.read_text("utf-8")
    return re.sub(r"```.*?```|<!--.*?-->", "", text, flags=re.S)


def anchors(path):
    headings = re.findall(r"^#+ (.+)", prose(path), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(source, link):
    name, _, anchor = link.partition("#")
    target = source.parent / name if name else source
    return target.exists() and (not anchor or anchor.lower() in anchors(target))


def found(*patterns):
    return [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def test_every_link_leads_to_a_file_and_a_heading():
    pages = found("*.md", "docs/*.md", "data/**/*.md", "research/*.md", "notebooks/*.ipynb")
    links = [
        (page, link) for page in pages for link in re.findall(r"\]\(([\w./#-]+)\)", prose(page))
    ]
    assert len(links) > 100
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def test_every_page_that_the_code_names_exists():
    files = found("wslab/**/*.py", "scripts/**/*.py", "research/**/*.py")
    named = {
        link
        for f in files
        for link in re.findall(r"docs/[\w-]+\.md(?:#[\w-]+)?", f.read_text("utf-8"))
    }
    assert [link for link in named if not leads_somewhere(ROOT / "README.md", link)] == []


def test_the_readme_links_every_page():
    readme = prose(ROOT / "README.md")
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_every_weighting_and_metric_has_its_formula():
    page = prose(DOCS / "spaces.md")
    assert [n for n in [*weighting.WEIGHTINGS, *metrics.METRICS] if f"`{n}`" not in page] == []


@pytest.mark.parametrize("page", write_reference.PAGES)
def test_the_generated_pages_are_current(page):
    written = (DOCS / page).read_text("utf-8")
    assert written == write_reference.PAGES[page](), "run scripts/write_reference.py"


@pytest.fixture
def follow(english, tmp_path, monkeypatch):
    """Run a page's code beside the files that it speaks of, and give the names that it defines."""
    gutenberg = dict(nltk_data.files("gutenberg"))
    for folder in ("texts", "novels"):
        (tmp_path / folder).mkdir()
        for name, source in NOVELS.items():
            (tmp_path / folder / name).write_bytes(gutenberg[source])
    monkeypatch.chdir(tmp_path)

    def run(page):
        text, names = (DOCS / page).read_text("utf-8"), {}
        for name, table in re.findall(r"`(\w+\.csv)`[^`]*```csv\n(.*?)```", text, re.S):
            Path(name).write_text(table, "utf-8")
        for code in re.findall(r"```python\n(.*?)```", text, re.S):
            exec(code, names)
        return names

    return run


def test_the_quick_start_gives_what_it_says(follow):
    names = follow("quickstart.md")
    recipe, result = names["recipe"], names["result"]
    assert list(recipe.neighbours(names["corpus"], "red")["word"][:3]) == ["black", "white", "blue"]
    assert result.summary["purity"] == 0.75
    assert result.chance()["purity"] == pytest.approx(0.38, abs=0.005)
    assert recipe.score(names["mine"], names["classes"]).summary["coverage"] == 1


def test_the_page_on_word_lists_runs(follow):
    names = follow("word-lists.md")
    assert names["table"]["chosen"].sum() == 1
    assert all(word in names["vectors"] for word in names["classes"]["metal"])


def test_the_page_on_comparing_runs(follow):
    with pytest.warns(UserWarning, match="documents"):
        names = follow("comparing.md")
    assert list(names["early"].documents["author"]) == ["Austen", "Austen"]
