"""Replacing an exported site. A manifest of checksums tells its files from the user's."""

import re
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from wslab._base.errors import WslabError
from wslab._base.paths import atomic_write

MANIFEST = ".wslab-export-1.sha256"  # 1 is the version; the lines are those of `sha256sum`


def replaceable(folder: Path, names: Iterable[str]) -> list[Path]:
    """The files of the last export. It raises if one was changed, or a user's has a needed name."""
    manifest = folder / MANIFEST
    lines = manifest.read_text("utf-8", "replace") if manifest.exists() else ""
    exported = {folder / name: checksum for checksum, name in re.findall(r"(\w+)  (.+)", lines)}
    present = sorted(filter(Path.exists, {*exported, *(folder / name for name in names)}))
    for path in present:
        if sha256(path.read_bytes()).hexdigest() != exported.get(path):
            raise WslabError(
                f"{path} is your own, or was changed, or is from an older wslab; "
                "move it, or choose a new folder."
            )
    return present


def replace_site(folder: Path, site: dict[str, bytes]) -> None:
    """Write these files in place of the last export's, or none if a user's is in the way."""
    lines = "".join(f"{sha256(content).hexdigest()}  {name}\n" for name, content in site.items())
    stale = replaceable(folder, site)
    for name in site:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    # In this order, the manifest lists all that an interrupted export leaves behind.
    for path in stale:
        path.unlink()
    for name, content in ({MANIFEST: lines.encode()} | site).items():
        with atomic_write(folder / name) as draft:
            draft.write_bytes(content)
