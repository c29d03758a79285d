"""The one setting that bounds memory."""

import os
import re

from wslab._base.errors import WslabError

USUAL, LEAST = 4_000_000_000, 200_000_000
SIZE = re.compile(r"(\d+(?:[.,]\d+)?)\s*([MGT])(?:I?B)?")


def budget() -> int:
    """`WSLAB_MEMORY` in bytes."""
    if not (given := os.environ.get("WSLAB_MEMORY")):
        return USUAL
    parsed = SIZE.fullmatch(given.strip().upper())
    size = (
        float(parsed[1].replace(",", ".")) * 1000 ** (2 + "MGT".index(parsed[2])) if parsed else 0
    )
    if size < LEAST:
        raise WslabError(
            f"WSLAB_MEMORY is {given!r}; give 200MB or more, with its unit, as in 8GB."
        )
    return int(size)


def check(size: float, what: str, remedy: str) -> None:
    """Refuse a result of over half the budget, since working on it takes a copy."""
    if size > budget() / 2:
        raise WslabError(
            f"{what} would take {size / 1e9:,.1f} GB, and the limit is {budget() / 2e9:.2g} GB, "
            f"half of WSLAB_MEMORY; {remedy}."
        )
