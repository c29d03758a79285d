"""Time and memory against a corpus's size: the same files once, and many times over.

    python benchmarks/scale.py FOLDER [TIMES ...]

The files are unpacked first, and each store is deleted afterwards. Allow 20 bytes of disk for
each word.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from timing import timed

import wslab as ws
from wslab._base.cache import in_memory
from wslab.io.files import opened


def measure(folder: str) -> None:
    ws.Recipe().score(ws.load_corpus("sample"), "nouns")  # loads the kernels
    build, corpus = timed(lambda: ws.load_corpus(folder))

    def setting(window: int) -> None:
        in_memory.clear("counts")
        ws.Recipe(context=ws.Window(window)).score(corpus, "nouns")

    found = {"tokens": corpus.size, "build": build, "first": timed(lambda: setting(2))[0]}
    found |= {
        f"±{w}": sorted(timed(lambda w=w: setting(w))[0] for _ in range(5))[2] for w in (2, 10)
    }
    found["owl"] = int(ws.count(corpus, ws.Window(2), ["owl"]).matrix.sum())
    print(json.dumps(found))


def in_a_new_process(folder: Path, cache: Path) -> dict[str, float]:
    """With the peak of resident memory that no file backs."""
    variables = os.environ | {"WSLAB_CACHE": str(cache), "TQDM_DISABLE": "1"}
    command, peak = [sys.executable, __file__, "--measure", str(folder)], 0
    with psutil.Popen(command, env=variables, stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                now = process.memory_info()
                peak = max(peak, now.rss - getattr(now, "shared", 0))
            time.sleep(0.05)
        return json.loads(process.stdout.read()) | {"peak": peak}


def main(source: Path, multiples: list[int]) -> None:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        files = [path for path in sorted(source.rglob("*")) if path.is_file()]
        for number, path in enumerate(files):
            with opened(path, "rb") as packed, (scratch / str(number)).open("wb") as plain:
                shutil.copyfileobj(packed, plain)
        first = None
        for times in [1, *multiples]:
            (folder := scratch / f"times-{times}").mkdir()
            for copy in range(times):
                for number in range(len(files)):
                    (folder / f"{copy}-{number}").hardlink_to(scratch / str(number))
            run = in_a_new_process(folder, scratch / "cache")
            shutil.rmtree(scratch / "cache")
            first = first or run
            assert run["owl"] == times * first["owl"], "the counts must scale exactly"
            print(
                f"{run['tokens']:>13,} tokens: built in {run['build']:.0f} s "
                f"({run['build'] / first['build']:.1f} times), peak {run['peak'] / 1e9:.2f} GB; "
                f"nouns first {run['first']:.2f} s, ±2 {run['±2']:.2f} s, ±10 {run['±10']:.2f} s",
                flush=True,
            )


if __name__ == "__main__":
    if sys.argv[1] == "--measure":
        measure(sys.argv[2])
    else:
        main(Path(sys.argv[1]), list(map(int, sys.argv[2:])) or [10])
