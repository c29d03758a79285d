"""Time and memory of a build from one file of one line, beside the same text in many files.

    python benchmarks/one_line.py FOLDER [GIGABYTES]

The text is that of the folder's JSON Lines, over and over. Allow six times its size on disk.
"""

import json
import sys
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from scale import in_a_new_process

from wslab.io.files import opened


def as_one_line(path: Path) -> bytes:
    with opened(path, "rb") as records:
        texts = [json.loads(record)["text"] for record in records]
    return " ".join(" ".join(text.split()) for text in texts).encode() + b" "


def main(source: Path, gigabytes: float) -> None:
    texts = [as_one_line(path) for path in sorted(source.rglob("*.jsonl*"))]
    with TemporaryDirectory() as name:
        one, many = Path(name, "one file.txt"), Path(name, "many files")
        many.mkdir()
        with one.open("wb") as whole:
            for number, text in enumerate(cycle(texts)):
                if whole.tell() >= gigabytes * 1e9:
                    break
                whole.write(text)
                (many / f"{number}.txt").write_bytes(text)
        del texts
        print(f"{one.stat().st_size / 1e9:.2f} GB, in 1 file and in {number}")
        for path in (one, many):
            with TemporaryDirectory() as cache:
                run = in_a_new_process(path, Path(cache))
            print(
                f"{path.stem}: {run['tokens']:,} tokens, built in {run['build']:.0f} s, "
                f"peak {run['peak'] / 1e9:.2f} GB",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 2)
