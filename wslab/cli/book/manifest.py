"""Replacing an exported site. A manifest of checksums tells its files from the user's."""

import re
from hashlib import sha256
from pathlib import Path

from wslab._base.errors import WslabError
from wslab._base.paths import atomic_write

MANIFEST = ".wslab-export-1.sha256"  # 1 is the version; the lines are those of `sha256sum`


def replace_site(folder: Path, site: dict[str, bytes]) -> None:
    """Write these files in place of the last export's, or nothing if a user's is in the way."""
    lines = "".join(f"{sha256(content).hexdigest()}  {name}\n" for name, content in site.items())
    try:
        last = (
            (folder / MANIFEST).read_text("utf-8", "replace")
            if (folder / MANIFEST).exists()
            else ""
        )
        exported = {name: checksum for checksum, name in re.findall(r"(\w+)  (.+)", last)}
        present = [name for name in exported | site if (folder / name).exists()]
        for name in present:
            if sha256((folder / name).read_bytes()).hexdigest() != exported.get(name):
                raise WslabError(
                    f"{folder / name} was changed after its export, or is not from this exporter; "
                    "move it, or choose a new folder."
                )
        for name in site:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        # In this order, the manifest lists all that an interrupted export leaves behind.
        for name in present:
            (folder / name).unlink()
        for name, content in ({MANIFEST: lines.encode()} | site).items():
            with atomic_write(folder / name) as draft:
                draft.write_bytes(content)
    except OSError as error:
        raise WslabError(f"Cannot write in {folder} ({error.strerror}); choose another.") from None
