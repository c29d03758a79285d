"""The program that runs a notebook's code for `wslab mark` and `wslab prepare`.

It copies the folder that it is given into the current one, reads steps from its input, and answers
each with a line of JSON. A step is "run" with a cell, "ask" with an expression, or "files" for the
paths that were opened. It needs no kernel, and so no socket in the sandbox.
"""

import json
import os
import shutil
import sys
from functools import partial
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from wslab.ui.checks import attempt


class Shell(InteractiveShell):
    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib inline` calls this, and there is no window to serve."""


def main(given: str) -> None:
    shutil.copytree(given, ".", symlinks=True, dirs_exist_ok=True)
    replies = open(os.dup(1), "w", buffering=1)  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # what a cell prints is thrown away
    shell, opened = Shell.instance(cache_size=0), set[str]()

    def note_files(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.rename"):
            opened.update(map(str, arguments[:2]))

    sys.addaudithook(note_files)
    for kind, code in json.load(sys.stdin):
        if kind == "ask":
            reply = attempt(partial(eval, code, shell.user_ns))
        elif kind == "run":
            result = shell.run_cell(code)
            error = result.error_before_exec or result.error_in_exec
            reply = {} if result.success else {"error": f"{type(error).__name__}: {error!s:.600}"}
        else:
            reply = {"files": list(opened)}
        print(json.dumps(reply), file=replies)


if __name__ == "__main__":
    main(sys.argv[1])
