"""Put conda-forge's copy of the corpus, WordNet and the parser into this Python's environment.

run.py runs this where there is no conda and the data's publishers cannot be reached. It needs
py-rattler, conda's library for packages.
"""

import asyncio
import shutil
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

from rattler import Client, Gateway
from rattler.package_streaming import download_and_extract

from wslab.io import needed, nltk_data

PACKAGES = ["nltk_data ==2022.05.27", "spacy-model-en_core_web_sm 3.8.*"]
PLATFORMS = ["linux-64", "noarch"]  # the files suit any system, and Arm's edition is older


async def unpack(folder: Path) -> None:
    for package in PACKAGES:
        found = await Gateway().query(["conda-forge"], PLATFORMS, [package], recursive=False)
        record = max(record for records in found for record in records)
        await download_and_extract(Client.default_client(), record.url, folder, record.sha256)


def move(source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)  # from an interrupted run
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)


if __name__ == "__main__":
    with TemporaryDirectory(dir=sys.prefix) as scratch:
        asyncio.run(unpack(Path(scratch)))
        for name in needed.purposes():
            for package in nltk_data.packages_of(name):
                move(
                    Path(scratch, "lib/nltk_data", package), Path(sys.prefix, "nltk_data", package)
                )
        for part in Path(scratch, "site-packages").iterdir():
            move(part, Path(sysconfig.get_path("purelib"), part.name))
