"""The data that the notebooks need. conda installs it; otherwise it is downloaded."""

from importlib.util import find_spec

from wslab._base.paths import bundled_rows
from wslab.io import downloads, nltk_data


def purposes() -> dict[str, str]:
    """What each set is for, by its name in `data/downloads.csv`."""
    return {row["name"]: row["purpose"] for row in bundled_rows("needed.csv")}


def is_installed(name: str) -> bool:
    """Whether the environment has a set of its own, as NLTK's packages or as spaCy's."""
    packages = nltk_data.packages_of(name)
    return all(map(nltk_data.installed, packages)) if packages else bool(find_spec(name))


def is_present(name: str) -> bool:
    """Whether a set can be used with no download."""
    if packages := nltk_data.packages_of(name):
        return all(map(nltk_data.find, packages))
    return is_installed(name) or downloads.at_hand(name)


def to_fetch() -> list[str]:
    """What `wslab fetch` gets by default: the gold sets, and what the environment lacks."""
    return downloads.gold_sets() + [name for name in purposes() if not is_installed(name)]
