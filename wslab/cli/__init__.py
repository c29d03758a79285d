"""The command line: the lab, the classroom and the doctor."""

from wslab.cli.commands import app, main

__all__ = ["app", "main"]
