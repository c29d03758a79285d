import os
import shutil
import tempfile
from pathlib import Path

import pytest

import wslab as ws
from tests import windows

LIKE_WINDOWS = (
    "corpus",
    "test_cache",
    "test_damage",
    "test_formats",
    "test_paths",
    "test_scale",
    "test_stores",
)


def pytest_configure(config):
    # Not a fixture: it must also hold for doctests, during collection, and in xdist's workers.
    for name in ("WSLAB_CORPUS", "WSLAB_DATA"):
        os.environ.pop(name, None)
    os.environ["WSLAB_OFFLINE"] = "1"
    if config.getoption("numprocesses", None):  # the workers' BLAS would fight over the cores
        os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    if not os.environ.get("WSLAB_CACHE"):
        cache = os.environ["WSLAB_CACHE"] = tempfile.mkdtemp(prefix="wslab-tests-")
        config.add_cleanup(lambda: shutil.rmtree(cache, ignore_errors=True))


def pytest_itemcollected(item):
    if "english" in getattr(item, "fixturenames", ()):  # building it takes half a minute
        item.add_marker("slow")


def pytest_collection_modifyitems(items):
    # The longest come first, so that no worker is left alone with one at the end.
    items.sort(key=lambda item: not item.get_closest_marker("notebook"))


@pytest.fixture(autouse=True)
def as_on_windows(request):
    """The tests of stores and caches fail if they move or remove what is open or mapped."""
    if not {request.path.stem, request.path.parent.name} & set(LIKE_WINDOWS):
        yield []
        return
    with windows.watching() as refused:
        yield refused
    assert refused == []


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the reference data in ../shared, which is not part of the repository")
    return folder


@pytest.fixture(scope="session")
def english():
    from wslab.io import needed

    if not needed.is_present("english"):
        pytest.skip("needs NLTK's data for the corpus 'english': see docs/installing.md")
    return ws.load_corpus("english")


@pytest.fixture(scope="session")
def sample():
    return ws.load_corpus("sample")
