"""Install wslab into a bare virtual environment, and use it with the downloads on loopback.

    python scripts/try_install.py FOLDER [--git] [--venv VENV] [--originals ZIPS]

Run it in the conda environment, whose data is packed again to stand in for the public files. The
installed list of downloads is replaced by one of loopback addresses, and every file's first
connection is broken half way. Files in ZIPS that have their pinned checksum are served as they are.
"""

import argparse
import csv
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
import venv
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata
from pathlib import Path
from threading import Thread
from urllib.request import ProxyHandler, build_opener
from zipfile import ZIP_DEFLATED, ZipFile

from wslab.corpus.readers.english import FINGERPRINT
from wslab.io import downloads, needed, nltk_data

ROOT = Path(__file__).resolve().parents[1]
PLOT = """
import wslab as ws
from wslab import ui
corpus = ws.load_corpus()
ui.plot_result(ws.Recipe().score(corpus, "nouns")).savefig("first.png")
print(corpus.name, corpus.size, corpus.fingerprint)
"""
PARSE = """
import wslab as ws
corpus = ws.Corpus.from_texts(["The geese were flying home."])
print(corpus.by("lemma").frequency("goose"), corpus.annotation.parses.edition)
"""
WORDNET = """
from wslab.io.nltk_data import wordnet
print(wordnet().synset("owl.n.01").hypernyms()[0].name())
"""


class Handler(BaseHTTPRequestHandler):
    """Serves `server.folder`. The first time that a file is asked for, it breaks off half way."""

    def do_GET(self):
        body = (self.server.folder / self.path[1:]).read_bytes()
        end = len(body) if self.path in self.server.asked else len(body) // 2
        self.server.asked.add(self.path)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.server.sent += self.wfile.write(body[:end])

    def log_message(self, *_):
        pass


def checksum(path):
    return "sha256:" + hashlib.sha256(path.read_bytes()).hexdigest()


def pack(file, target):
    """Make the zip file or wheel that has what conda installed."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if file.endswith(".whl"):
        paths = metadata.files(target.name.partition("-")[0])
        members = {str(path): path.locate() for path in paths if path.suffix != ".pyc"}
    else:
        folder = nltk_data.installed(target.stem)
        members = {path.relative_to(folder.parent): path for path in sorted(folder.rglob("*"))}
    with ZipFile(target, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in members.items():
            archive.write(path, name)


@contextmanager
def serving(folder, listing, originals=None, names=None):
    """Serve the needed sets, while the list of downloads at `listing` names them alone."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.sent, rows = folder, 0, [["name", *downloads.Download._fields]]
        server.asked = set()
        for name in names or needed.purposes():
            for file, pinned, _ in downloads.sets()[name]:
                served = folder / file
                original = originals and originals / served.name
                if original and original.exists() and checksum(original) == pinned:
                    served.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(original, served)
                elif not served.exists():
                    pack(file, served)
                url = f"http://127.0.0.1:{server.server_port}/{file}"
                rows.append([name, file, checksum(served), url])
        public = listing.read_bytes()
        with listing.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows(rows)
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
            listing.write_bytes(public)


def megabytes(folder):
    return sum(path.lstat().st_size for path in folder.rglob("*")) / 1e6


def open_lab(wslab, work, variables):
    """Start the server, ask it for the first notebook, and stop it."""
    command = [wslab, "lab", "--no-browser", "--ip=127.0.0.1"]
    with subprocess.Popen(command, cwd=work, env=variables, stderr=subprocess.DEVNULL) as lab:
        try:
            for _ in range(600):
                time.sleep(0.2)
                if any(work.glob(f"jupyter/jpserver-{lab.pid}-open.html")):
                    break
            about = json.loads((work / f"jupyter/jpserver-{lab.pid}.json").read_bytes())
            url = f"{about['url']}api/contents/00_start_here.ipynb?token={about['token']}"
            with build_opener(ProxyHandler({})).open(url, timeout=60) as answer:
                assert json.load(answer)["type"] == "notebook"
        finally:
            lab.send_signal(signal.SIGTERM)
    print("wslab lab serves 00_start_here")


def main():
    options = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    options.add_argument("folder", type=Path, help="for the environment, the files and the cache")
    options.add_argument("--git", action="store_true", help="from the last commit, by its URL")
    options.add_argument("--venv", type=Path, help="an environment to use again")
    options.add_argument("--originals", type=Path, help="a folder of the public files")
    given = options.parse_args()
    folder = given.folder.resolve()
    prefix = (given.venv or folder / "venv").resolve()
    work = folder / f"run-{time.time_ns()}"
    work.mkdir(parents=True)
    python, wslab = prefix / "bin/python", prefix / "bin/wslab"
    ours = ("WSLAB_", "NLTK_DATA", "PYTHONPATH")
    variables = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    variables |= {"WSLAB_CACHE": str(work / "cache"), "WSLAB_OFFLINE": "1", "MPLBACKEND": "agg"}
    variables |= {f"JUPYTER_{kind}_DIR": str(work / "jupyter") for kind in ("RUNTIME", "DATA")}

    def run(doing, *command):
        start, used = time.monotonic(), sum(os.times()[2:4])
        said = subprocess.check_output(command, cwd=work, env=variables, text=True).strip()
        times = f"{time.monotonic() - start:.0f} s, CPU {sum(os.times()[2:4]) - used:.0f} s"
        print(f"{doing} ({times}, load {os.getloadavg()[0]:.1f}): {said}", flush=True)
        return said

    if given.git:
        package = f"git+{ROOT.as_uri()}"
    else:
        run("wheel", sys.executable, "-m", "build", "--no-isolation", "-q", "-w", "-o", work, ROOT)
        (package,) = work.glob("*.whl")
    if not prefix.exists():
        venv.create(prefix, with_pip=True, symlinks=True)
    run("uninstall", python, "-m", "pip", "uninstall", "--quiet", "--yes", "wslab")
    run("install", python, "-m", "pip", "install", "--quiet", "--prefer-binary", package)

    (listing,) = prefix.glob("lib/*/site-packages/wslab/data/downloads.csv")
    with serving(folder / "served", listing, given.originals) as server:
        variables |= {"WSLAB_OFFLINE": "0", "no_proxy": "127.0.0.1"}
        assert run("first plot", python, "-c", PLOT) == f"english 11836978 {FINGERPRINT}"
        score = run("score", wslab, "score", "english", "nouns", "--json")
        assert json.loads(score)["purity"] == 0.75
        assert run("parser", python, "-c", PARSE) == "1 en_core_web_sm-3.8.0"
        assert run("WordNet", python, "-c", WORDNET) == "bird_of_prey.n.01"
        run("fetch", wslab, "fetch")
        variables["WSLAB_OFFLINE"] = "1"
    open_lab(wslab, work, variables)
    print(f"Sent {server.sent / 1e6:.0f} MB, for files of {megabytes(folder / 'served'):.0f} MB")
    print(f"Environment {megabytes(prefix):.0f} MB, cache {megabytes(work / 'cache'):.0f} MB")
    variables["WSLAB_CACHE"] = str(work / "empty")
    assert run("no network", python, "-c", PLOT).startswith("sample ")


if __name__ == "__main__":
    main()
