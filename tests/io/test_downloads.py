import hashlib
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from threading import Thread

import pytest

import wslab as ws
from wslab import cli
from wslab.io import downloads, needed, transfer
from wslab.io.downloads import Download, fetch

BIG, PIECE = "corpora/big/c.txt", 2**16
FILES = {"birds/a.txt": b"owl\n", "birds/b.txt": b"swan\n", BIG: Random(0).randbytes(3 * PIECE + 9)}


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append("HEAD")
        self.send_error(405)  # a refusal shows too that the host is there

    def do_GET(self):
        self.server.asked.append(self.path[1:])
        body = self.server.files.get(self.path[1:])
        if body is None:
            return self.send_error(404)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.ranges else 0
        self.server.starts.append(start)
        if start >= len(body):
            return self.send_error(416)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        self.wfile.write(body[start : min(start + self.server.each, self.server.until)])

    def log_message(self, *_):
        pass


@pytest.fixture
def pin(monkeypatch, tmp_path):
    """Replace all the public addresses by a loopback port, and only then allow downloads."""

    def pin(port):
        a, b, c = (
            Download(
                name,
                f"{algorithm}:{hashlib.new(algorithm, body).hexdigest()}",
                f"http://127.0.0.1:{port}/{name}",
            )
            for (name, body), algorithm in zip(FILES.items(), ["sha256"] * 2 + ["md5"], strict=True)
        )
        monkeypatch.setattr(downloads, "sets", lambda: {"birds": [a, b], "big": [c]})
        monkeypatch.setattr(downloads, "_answered", {})
        monkeypatch.setattr(needed, "purposes", dict)
        monkeypatch.setattr(transfer, "PAUSES", (0, 0))
        monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("WSLAB_OFFLINE")

    return pin


@pytest.fixture
def server(pin):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.starts = dict(FILES), [], []
        # Whether it honours Range, the bytes that a connection lasts, and the last that gets out.
        server.ranges, server.each, server.until = True, 10**9, 10**9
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
    assert server.asked == ["HEAD", "birds/a.txt", "birds/b.txt"]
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


def test_a_connection_that_keeps_breaking_is_taken_up_where_it_broke(server, tmp_path):
    server.each = PIECE
    fetch("big")
    assert server.starts == [0, PIECE, 2 * PIECE, 3 * PIECE]
    assert files_in(tmp_path / "cache/downloads") == {BIG: FILES[BIG]}


@pytest.mark.parametrize("ranges", [True, False])
def test_a_download_that_gets_no_further_is_left_for_the_next_run(server, ranges):
    server.ranges, server.until = ranges, 2 * PIECE
    with pytest.raises(ws.WslabError, match=r"broke off.*wslab fetch big"):
        fetch("big")
    assert not ws.at_hand("big")
    server.starts, server.until = [], 10**9
    assert fetch("big")[BIG].read_bytes() == FILES[BIG]
    assert server.starts == [2 * PIECE if ranges else 0]


@pytest.mark.parametrize(
    "left", [b"", b"other", FILES[BIG], FILES[BIG] * 2], ids=["empty", "wrong", "whole", "long"]
)
def test_whatever_a_killed_run_left_the_right_file_comes(server, tmp_path, left):
    part = tmp_path / "cache/downloads" / f"{BIG}.part"
    part.parent.mkdir(parents=True)
    part.write_bytes(left)
    fetch("big")
    assert files_in(tmp_path / "cache/downloads") == {BIG: FILES[BIG]}


def test_the_progress_bar_starts_at_what_is_there(server, monkeypatch):
    bars, progress = [], transfer.progress
    monkeypatch.setattr(transfer, "progress", lambda **bar: bars.append(bar) or progress(**bar))
    server.each = 2 * PIECE
    fetch("big")
    size = len(FILES[BIG])
    assert [(bar["initial"], bar["total"]) for bar in bars] == [(0, size), (2 * PIECE, size)]


def test_several_at_once_download_one_copy(server):
    with ThreadPoolExecutor(4) as pool:
        (path,) = {paths[BIG] for paths in pool.map(fetch, ["big"] * 4)}
    assert path.read_bytes() == FILES[BIG] and server.starts == [0]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes")
def test_downloads_have_the_usual_permissions(server, tmp_path):
    (tmp_path / "usual").touch()
    paths = [fetch("big")[BIG], fetch("big", tmp_path / "stick")[BIG], tmp_path / "usual"]
    assert len({path.stat().st_mode for path in paths}) == 1


@pytest.mark.parametrize("listening", [False, True])
def test_a_host_that_refuses_or_is_silent_is_asked_once(pin, monkeypatch, listening):
    asked, answers = [], downloads._answers
    monkeypatch.setattr(downloads, "_answers", lambda url: asked.append(url) or answers(url))
    monkeypatch.setattr(downloads, "FIRST_ANSWER", 0.2)
    with socket.socket() as mute:
        mute.bind(("127.0.0.1", 0))
        if listening:
            mute.listen()
        pin(mute.getsockname()[1])
        for name in ("birds", "big", "birds"):
            with pytest.raises(ws.WslabError, match=f"did not answer.*wslab fetch {name}"):
                fetch(name)
    assert len(asked) == 1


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
