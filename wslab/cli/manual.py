"""The manual's files, and their links, as they lie beside copies of the notebooks."""

import re
from pathlib import Path

FOLDER = "manual"
DATA_LINK = re.compile(r"\]\(\.\./(data/[^)#]+)")


def files(root: Path) -> dict[str, Path]:
    """Each file of `root/docs`, and those of `root/data` that it links to, by its copy's name."""
    paths = {path for path in root.glob("docs/[!.]*") if path.is_file()}
    for page in root.glob("docs/[!.]*.md"):
        paths |= {root / name for name in DATA_LINK.findall(page.read_text("utf-8"))}
    return {f"{FOLDER}/{path.relative_to(root).as_posix()}": path for path in sorted(paths)}


def relinked(path: Path) -> bytes:
    """A file's content, with its links between notebooks and manual as the copies need them."""
    content = path.read_bytes()
    if path.suffix == ".ipynb":
        return content.replace(b"](../docs/", f"]({FOLDER}/docs/".encode())
    if path.suffix == ".md":
        return content.replace(b"](../notebooks/", b"](../../")
    return content
