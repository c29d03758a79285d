import hashlib
import os
import shutil
import socket
import ssl
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from threading import Thread

import pytest

import wslab as ws
from wslab import cli
from wslab.cli import stores
from wslab.io import downloads, needed
from wslab.io.downloads import Download, fetch

BIG, PIECE = "corpora/big/c.txt", 2**16
FILES = {"birds/a.txt": b"owl\n", "birds/b.txt": b"swan\n", BIG: Random(0).randbytes(3 * PIECE + 9)}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path[1:])
        body = self.server.files.get(self.path[1:])
        if body is None:
            return self.send_error(404)
        status, wait = self.server.refusals.pop(0) if self.server.refusals else (200, 0)
        self.send_response(status)
        self.send_header("Retry-After", str(wait))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: self.server.cuts.pop() if self.server.cuts else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def pin(monkeypatch, tmp_path):
    """Replace all the public addresses by a loopback port, and only then allow downloads."""

    def pin(port, scheme="http"):
        a, b, c = (
            Download(
                name,
                f"{algorithm}:{hashlib.new(algorithm, body).hexdigest()}",
                f"{scheme}://127.0.0.1:{port}/{name}",
            )
            for (name, body), algorithm in zip(FILES.items(), ["sha256"] * 2 + ["md5"], strict=True)
        )
        monkeypatch.setattr(downloads, "sets", lambda: {"birds": [a, b], "big": [c]})
        monkeypatch.setattr(downloads, "_timed_out", set())
        monkeypatch.setattr(needed, "purposes", dict)
        monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("WSLAB_OFFLINE")

    return pin


@pytest.fixture
def waits(monkeypatch):
    """The pauses that were asked for. None is made."""
    monkeypatch.setattr(time, "sleep", (waits := []).append)
    return waits


@pytest.fixture
def server(pin, waits):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked = dict(FILES), []
        # The next answers' status and Retry-After, and the bytes after which they break off.
        server.refusals, server.cuts = [], []
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        pin(server.server_port)
        yield server
        server.shutdown()


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_a_set_is_downloaded_once_and_quietly(server, capfd):
    assert not ws.at_hand("birds") and server.asked == []
    for _ in range(2):
        assert fetch("birds")["birds/b.txt"].read_bytes() == b"swan\n"
    assert ws.at_hand("birds") and not ws.at_hand("big")
    assert server.asked == ["birds/a.txt", "birds/b.txt"]
    assert capfd.readouterr() == ("", "")


def test_a_damaged_copy_in_the_cache_is_replaced(server):
    fetch("big")["corpora/big/c.txt"].write_bytes(b"cut")
    assert not ws.at_hand("big")
    assert fetch("big")["corpora/big/c.txt"].read_bytes() == FILES["corpora/big/c.txt"]


@pytest.mark.parametrize(
    ("files", "cause"), [({"birds/a.txt": b"log in"}, "wrong checksum"), ({}, "error 404")]
)
def test_a_wrong_or_absent_file_leaves_nothing(server, tmp_path, files, cause):
    server.files = files
    with pytest.raises(ws.WslabError, match=f"{cause}.*wslab fetch birds"):
        fetch("birds", tmp_path / "stick")
    assert files_in(tmp_path) == {}


def test_a_broken_connection_is_tried_three_times(server, tmp_path):
    server.cuts = [PIECE] * 5
    with pytest.raises(ws.WslabError, match=r"breaking off.*wslab fetch big"):
        fetch("big")
    assert files_in(tmp_path) == {}
    fetch("big")
    assert files_in(tmp_path / "cache/downloads") == {BIG: FILES[BIG]}
    assert len(server.asked) == 6


def test_a_busy_host_is_asked_again_when_it_says(server, waits):
    server.refusals = [(429, 7), (503, 11), (429, 9999)]
    assert fetch("big")[BIG].read_bytes() == FILES[BIG]
    assert waits == [7, 11, 120]


def test_a_host_that_stays_busy_is_given_up(server):
    server.refusals = [(503, 1)] * 20
    with pytest.raises(ws.WslabError, match="error 503"):
        fetch("big")
    assert len(server.asked) == 6


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_certificate_failure_is_named_and_its_remedy_works(server, pin, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=x -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([*make.split(), "-keyout", key, "-out", certificate], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    monkeypatch.setenv("WSLAB_OFFLINE", "1")
    pin(server.server_port, "https")
    with pytest.raises(ws.WslabError, match=r"certificate.*REQUESTS_CA_BUNDLE"):
        fetch("big")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    assert fetch("big")[BIG].read_bytes() == FILES[BIG]


def test_clearing_downloads_leaves_other_files(server, tmp_path):
    fetch("big"), fetch("birds")
    folder = tmp_path / "cache/downloads"
    mine = {"birds/a.txt": b"my own owl", "birds/notes.txt": b"x", "thesis.pdf": b"y"}
    for name, content in (mine | {f"{downloads.UNFINISHED}/tmp1": b"killed"}).items():
        (folder / name).write_bytes(content)
    (deleted,) = stores.clear(["downloads"])
    assert files_in(folder) == mine
    assert deleted.size == len(FILES[BIG] + b"swan\n" + b"killed")


def test_several_at_once_download_one_copy(server):
    with ThreadPoolExecutor(4) as pool:
        (path,) = {paths[BIG] for paths in pool.map(fetch, ["big"] * 4)}
    assert path.read_bytes() == FILES[BIG] and server.asked == [BIG]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes")
def test_downloads_have_the_usual_permissions(server, tmp_path):
    (tmp_path / "usual").touch()
    paths = [fetch("big")[BIG], fetch("big", tmp_path / "stick")[BIG], tmp_path / "usual"]
    assert len({path.stat().st_mode for path in paths}) == 1


@pytest.mark.parametrize("listening", [False, True])
def test_a_host_that_refuses_or_is_silent(pin, waits, monkeypatch, listening):
    monkeypatch.setattr(downloads, "TIMEOUT", 0.1)
    with socket.socket() as mute:
        mute.bind(("127.0.0.1", 0))
        if listening:
            mute.listen()
        pin(mute.getsockname()[1])
        with pytest.raises(ws.WslabError, match=r"did not answer.*wslab fetch big"):
            fetch("big")


def test_a_host_that_timed_out_is_not_asked_again(server, monkeypatch):
    def time_out(*_, **__):
        raise TimeoutError

    with monkeypatch.context() as network:
        network.setattr("urllib3.util.connection.create_connection", time_out)
        with pytest.raises(ws.WslabError, match="did not answer"):
            fetch("big")
    with pytest.raises(ws.WslabError, match="did not answer"):
        fetch("birds")
    assert server.asked == []


def test_the_offline_switch_asks_no_one(server, monkeypatch, tmp_path):
    monkeypatch.setenv("WSLAB_OFFLINE", "1")
    monkeypatch.setenv("WSLAB_DATA", str(tmp_path / "unplugged"))
    with pytest.raises(ws.WslabError, match=r"no folder.*WSLAB_OFFLINE"):
        fetch("birds")
    assert server.asked == []


def test_fetch_prepares_a_mirror_that_is_searched_first(server, monkeypatch, tmp_path, capsys):
    stick = tmp_path / "my stick"
    monkeypatch.setattr(sys, "argv", ["wslab", "fetch", "--to", str(stick)])
    with pytest.raises(SystemExit) as stop:
        cli.main()
    assert stop.value.code == 0 and "birds: 2 files" in capsys.readouterr().out
    assert files_in(stick) == {name: body for name, body in FILES.items() if "birds" in name}

    monkeypatch.setenv("WSLAB_DATA", str(stick))
    assert fetch("birds")["birds/a.txt"] == stick / "birds/a.txt"
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "student"))
    monkeypatch.setenv("WSLAB_OFFLINE", "1")
    assert ws.at_hand("birds")
    (stick / "birds/a.txt").write_bytes(b"owl\r\n")
    with pytest.raises(ws.WslabError, match=r"damaged.*a\.txt has the wrong checksum"):
        fetch("birds")
    monkeypatch.setenv("WSLAB_OFFLINE", "0")
    assert fetch("birds", stick)["birds/a.txt"].read_bytes() == b"owl\n"


def test_bad_names_and_folders_get_a_sentence(server, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "argv", ["wslab", "fetch", "big", "bird"])
    with pytest.raises(SystemExit, match="did you mean 'birds'"):
        cli.main()
    assert server.asked == []
    (tmp_path / "file").touch()
    with pytest.raises(ws.WslabError, match="cannot be written"):
        fetch("birds", tmp_path / "file")


def test_the_pinned_files_are_those_of_the_reference_mirror(shared, monkeypatch):
    monkeypatch.setenv("WSLAB_DATA", str(shared / "gold"))
    lines = (shared / "gold/manifest.tsv").read_text("utf-8").splitlines()[1:]
    pinned = [file for name in downloads.gold_sets() for file in downloads.sets()[name]]
    assert sorted("\t".join(file).replace("sha256:", "") for file in pinned) == sorted(lines)
    assert all(map(ws.at_hand, downloads.gold_sets()))
