"""A check as it stands in a student's notebook: one line, which gives no answer away.

The line holds the whole check, compressed, so a notebook needs no other file wherever it is sent.
That keeps the check out of sight, but not secret.
"""

import inspect
import zlib
from base64 import b64decode, b64encode

from wslab._base.errors import WslabError
from wslab.ui.checks import Check

VERSION = "v1:"


def encode_check(source: str) -> str:
    """What `check_answer` takes in place of this call of `check`."""
    return VERSION + b64encode(zlib.compress(source.encode())).decode()


def check_answer(encoded: str) -> Check:
    """Run the teacher's `check` of an exercise. `wslab lab --student` writes these calls."""
    try:
        source = zlib.decompress(b64decode(encoded.removeprefix(VERSION), validate=True))
    except (ValueError, zlib.error):
        raise WslabError(
            "This check has been changed, or needs a newer wslab; "
            "copy its cell from a fresh copy of the notebook, or upgrade wslab."
        ) from None
    try:
        return eval(source, inspect.stack(0)[1].frame.f_globals)
    except Exception as error:  # a traceback would show how the expected value is computed
        return Check(False, f"The check stopped at {error!r:.200}. Run the cells above it first.")
