"""Time building a corpus in an empty cache, and opening it again, each in a new process.

python benchmarks/build.py [CORPUS]
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

LOAD = """
import sys, time
start = time.perf_counter()
import wslab as ws
imported = time.perf_counter()
corpus = ws.load_corpus(sys.argv[1])
print(f"{corpus} in {time.perf_counter() - imported:.2f} s (import: {imported - start:.2f} s)")
"""


def main(source: str) -> None:
    with TemporaryDirectory() as cache:
        variables = {"WSLAB_CACHE": cache, "PYTHONPATH": str(Path(__file__).resolve().parents[1])}
        for step in ("Built", "Reopened"):
            print(step, end=" ", flush=True)
            subprocess.run([sys.executable, "-c", LOAD, source], env=os.environ | variables)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "english")
