import csv
import re
from importlib.util import find_spec

import pytest

import wslab as ws
from scripts import try_install
from wslab._base.paths import bundled
from wslab.cli import doctor
from wslab.corpus.annotation import parser
from wslab.corpus.readers import english
from wslab.io import downloads, needed, nltk_data

ROOT = bundled("data").parent
PACKAGES = {package for name in needed.purposes() for package in nltk_data.packages_of(name)}


@pytest.fixture
def after_pip(tmp_path, monkeypatch):
    """Nothing installed, and an empty cache."""
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(nltk_data, "search_path", lambda: [tmp_path / "nltk"])
    for module in (needed, parser):
        monkeypatch.setattr(module, "find_spec", lambda name: None)


def test_every_package_that_the_code_or_a_notebook_reads_is_listed():
    paths = [*ROOT.glob("wslab/**/*.py"), *ROOT.glob("notebooks/*.ipynb")]
    reads = re.compile(r'nltk_data\.(?:files|require|prepare)\(\\?"(\w+)')
    names = {name for path in paths for name in reads.findall(path.read_text("utf-8"))}
    assert {f"corpora/{name}" for name in names | set(english.SOURCES)} == PACKAGES
    assert set(needed.purposes()).isdisjoint(downloads.gold_sets())


def test_the_manual_has_the_same_list():
    manual = (ROOT / "docs/installing.md").read_text("utf-8")
    with (ROOT / "data/needed.csv").open(encoding="utf-8") as file:
        rows = [(row["name"], row["megabytes"]) for row in csv.DictReader(file)]
    assert re.findall(r"^\| `(\w+)` \| ([\d.]+) \|", manual, re.M) == rows
    assert f"wslab fetch {' '.join(needed.purposes())} --to" in manual


def test_the_doctor_and_fetch_know_what_pip_leaves_out(after_pip):
    missing = {f.what: f.detail for f in doctor.findings() if not f.present}
    assert all(missing[name].endswith(f"wslab fetch {name}") for name in needed.purposes())
    assert needed.to_fetch() == [*downloads.gold_sets(), *needed.purposes()]


def test_what_is_installed_is_not_fetched(after_pip, tmp_path):
    (tmp_path / "nltk/corpora/rte").mkdir(parents=True)
    assert set(needed.purposes()) - set(needed.to_fetch()) == {"rte"}


def test_with_no_network_the_parser_is_named_with_its_remedy(after_pip):
    with pytest.raises(ws.WslabError, match=r"lemmas.*`wslab fetch en_core_web_sm`"):
        parser.edition(parser.DEFAULT_MODEL)


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="needs en_core_web_sm")
def test_the_parsers_wheel_gives_the_installed_edition_and_parses(tmp_path, monkeypatch, request):
    model, sentence = parser.DEFAULT_MODEL, ["Two mice ran under the stairs."]
    expected = parser.edition(model), parser.parse(model, [0], sentence).rows()
    (pin,) = downloads.sets()[model]
    try_install.pack(pin.file, tmp_path / pin.file)
    pin = pin._replace(checksum=try_install.checksum(tmp_path / pin.file))
    monkeypatch.setattr(downloads, "sets", lambda: {model: [pin]})
    monkeypatch.setenv("WSLAB_DATA", str(tmp_path))
    request.getfixturevalue("after_pip")
    monkeypatch.setattr(parser, "_load", parser._load.__wrapped__)
    assert (parser.edition(model), parser.parse(model, [0], sentence).rows()) == expected
