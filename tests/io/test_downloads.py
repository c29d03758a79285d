import hashlib
import socket
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

import wslab as ws
from wslab import cli
from wslab.io import downloads
from wslab.io.downloads import Download, fetch

FILES = {"birds/a.txt": b"owl\n", "birds/b.txt": b"swan\n", "corpora/big/c.txt": b"text\n" * 99}


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append("HEAD")
        self.send_error(405)  # a refusal shows too that the host is there

    def do_GET(self):
        self.server.asked.append(self.path[1:])
        body = self.server.files.get(self.path[1:])
        if body is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)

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
        monkeypatch.setenv("WSLAB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("WSLAB_OFFLINE")

    return pin


@pytest.fixture
def server(pin):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.withheld = dict(FILES), [], 0
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        pin(server.server_port)
        yield server
        server.shutdown()


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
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
    ("files", "withheld", "cause"),
    [({"birds/a.txt": b"log in"}, 0, "wrong checksum"), ({}, 0, "error 404"), (FILES, 9, "broke")],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, files, withheld, cause):
    server.files, server.withheld = files, withheld
    with pytest.raises(ws.WslabError, match=f"{cause}.*wslab fetch birds"):
        fetch("birds", tmp_path / "stick")
    assert files_in(tmp_path) == {}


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
