"""The book's front page, opened from a file in a browser, against the package's own answers."""

import json
import random

import pytest

import wslab as ws
from tests.browser import chromium
from wslab._base.cache import in_memory
from wslab.cli.book import front

pytestmark = pytest.mark.slow

WHOLE_GRID = front.GRID
GRID = {
    "task": ["nouns", "verbs"],
    "window": [1, 2],
    "dims": [30, 50_000],
    "weighting": ["pmi", "ppmi"],
    "metric": ["cosine", "hellinger"],
}
FIRST = {"task": "nouns", "window": 2, "dims": 50_000, "weighting": "ppmi", "metric": "cosine"}
WORDS = 3_000
NAME = "r&amp;d.txt"  # which HTML would read as r&d
SECRET = "unpublished"  # in every line, but beyond every window


def write_site(folder, patch):
    """A page for a corpus that has ten of the 44 nouns, and none of the verbs."""
    nouns, draw = ws.load_task("nouns").table[:10], random.Random(0)
    common = [f"word{n}" for n in range(40)]
    lines = [
        " ".join([*draw.choices(common, k=3), word, draw.choice([kind, *common[:3]])])
        + f" then it ends {SECRET}."
        for word, kind in zip(nouns["word"], nouns["class"], strict=True)
        for _ in range(8)
    ]
    (folder / NAME).write_text("\n\n".join(lines), "utf-8")
    patch.setenv("WSLAB_CORPUS", str(folder / NAME))
    patch.setenv("WSLAB_CACHE", str(folder / "cache"))
    patch.setattr(front, "GRID", GRID)
    patch.setattr(front, "load_vectors", lambda name: ws.load_vectors(name, limit=WORDS))
    html = front.write(folder / "_static" / "front")
    head = '<!doctype html><meta charset="utf-8">'
    (folder / "index.html").write_text(head + html, "utf-8")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with pytest.MonkeyPatch.context() as patch:
        write_site(folder, patch)
        yield folder


@pytest.fixture(scope="module")
def browser():
    if not chromium():
        pytest.skip("needs Playwright and Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium())


@pytest.fixture
def page(browser, site):
    page, errors = browser.new_page(reduced_motion="reduce", offline=True), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((site / "index.html").as_uri())
    page.wait_for_selector("[data-word=owl]")
    yield page
    page.close()
    assert errors == []


def data(path):
    return json.loads(path.read_text("utf-8").partition("(")[2].removesuffix(")"))


def move(page, **changes):
    """Move the controls, the sliders by their keys, and return what is said of the score."""
    setting = FIRST | changes
    for name in ("task", "weighting", "metric"):
        page.select_option(f"[name={name}]", label=setting[name])
    for name in ("window", "dims"):
        page.press(f"[name={name}]", "End" if GRID[name].index(setting[name]) else "Home")
    name = "-".join(map(str, setting.values()))
    return page.locator(f'.score[data-setting="{name}"]').inner_text().replace("\xa0", " ")


def cosines(space, word, others):
    return (space.matrix_of(others) @ space.matrix_of([word])[0]).round(12)


def ask(page, word):
    page.fill("[name=word]", word)
    page.press("[name=word]", "Enter")
    return page.locator(".answer", has_text=f"“{word.strip()}”").inner_text()


def test_the_whole_grid_holds_the_explorers_default():
    explorer = ws.explore(ws.Corpus.from_texts(["owl eagle cup pen duck swan"] * 2))
    values = explorer.setting.values() | {"task": explorer.setting.task.name}
    assert {name: values[name] for name in FIRST} == FIRST
    assert all(FIRST[name] in steps for name, steps in WHOLE_GRID.items())


def test_it_opens_on_the_default_and_names_the_corpus(page):
    assert page.get_attribute(".score", "data-setting") == "nouns-2-50000-ppmi-cosine"
    assert page.inner_text("[data-fact=corpus]") == NAME
    assert "The model lacks 34 of 44 words" in page.inner_text(".score")


def test_the_controls_give_the_packages_scores(page):
    seen = set()
    for window, dims, metric in [(1, 30, "cosine"), (2, 30, "hellinger"), (1, 50_000, "hellinger")]:
        changes = {"window": window, "dims": dims, "metric": metric}
        result = ws.Recipe().vary(**changes).score(ws.load_corpus(), "nouns")
        said = move(page, **changes)
        for name, value in (result.summary | {"by chance": result.chance()["purity"]}).items():
            assert f"{name} {value:.2f}" in said
        seen.add(said)
    assert len(seen) > 1


def test_the_clusters_are_the_packages(site):
    result = ws.Recipe().vary(window=1, dims=30).score(ws.load_corpus(), "nouns")
    words = data(site / "_static/front/nouns-1-30-ppmi-cosine.js")["map"]["words"]
    assert {w["word"]: w["cluster"] for w in words} == result.clusters.labels.dropna().to_dict()


def test_a_setting_with_no_map_is_a_sentence_and_the_map_comes_back(page):
    assert "cannot take negative weights" in move(page, weighting="pmi", metric="hellinger")
    assert not page.is_visible(".wslab-map")
    with pytest.raises(ws.WslabError) as too_few:
        ws.Recipe().score(ws.load_corpus(), "verbs")
    assert str(too_few.value) in move(page, task="verbs")
    move(page)
    assert page.is_visible("[data-word=owl]")


def test_hover_search_and_click(page):
    page.hover("[data-word=duck] .dot")
    assert "duck" in page.inner_text(".tip b")
    page.fill("[type=search]", "Eagle")
    page.press("[type=search]", "Enter")
    assert page.get_attribute(".chosen.lit", "data-word") == "eagle"
    page.click("[data-word=owl] .dot")
    why = ws.explain(ws.Recipe().score(ws.load_corpus(), "nouns"), "owl")
    assert "Why is owl near" in page.inner_text(".details")
    assert page.locator(".contexts span").all_inner_texts() == list(why.contexts["context"][:8])


def test_no_line_of_the_corpus_is_published(site):
    texts = [path.read_text("utf-8") for path in (site / "_static/front").iterdir()]
    assert not any(SECRET in text or "then it ends" in text for text in texts)


def test_every_word_has_the_packages_neighbours(site):
    space = ws.load_vectors("wikipedia", limit=WORDS)
    rows = [row for path in site.glob("_static/front/neighbours-*") for row in data(path)]
    assert sorted(word for word, *_ in rows) == sorted(space.rows)
    tied = [row for row in rows if len(set(cosines(space, *row[:2]))) < 10]
    assert tied  # the space is stored in whole numbers
    for word, nearest, distances in rows[::100] + tied:
        expected = space.neighbours(word)
        assert nearest == list(expected["word"])
        assert distances == pytest.approx(list(expected["distance"]), abs=0.005)


def test_the_box_takes_any_case_and_keeps_text_as_text(page):
    space, shown = ws.load_vectors("wikipedia", limit=WORDS), page.locator(".neighbours button")
    for unknown in ("<img src=x>", "constructor", "🦉"):
        assert f"“{unknown}” is not among these 3,000 words" in ask(page, unknown)
        assert shown.count() == 0
    ask(page, " RIVER ")
    expected = space.neighbours("river")
    assert shown.all_inner_texts() == [f"{word} {far:.2f}" for word, far in expected.to_numpy()]
    shown.first.click()
    page.locator(".answer", has_text=f"“{expected['word'][0]}”").wait_for()
    assert shown.first.inner_text().split()[0] == space.neighbours(expected["word"][0])["word"][0]


def test_a_second_export_computes_nothing_until_the_grid_changes(site, tmp_path, monkeypatch):
    in_memory.clear()
    monkeypatch.setattr(ws.Recipe, "score", lambda *_: 1 / 0)
    front.write(tmp_path)
    for path in (site / "_static/front").iterdir():
        assert (tmp_path / path.name).read_bytes() == path.read_bytes()
    monkeypatch.setitem(GRID, "window", [2, 3])
    with pytest.raises(ZeroDivisionError):
        front.write(tmp_path)
