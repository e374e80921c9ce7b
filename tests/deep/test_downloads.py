"""Downloads, against hosts of every temper on a loopback server."""

import contextlib
import gzip
import hashlib
import io
import socket
import tarfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from labsupport.deep import _datasets, _download
from labsupport.deep._datasets import read_images

ROWS = np.random.default_rng(0).integers(10, size=(6, 2, 3073), dtype=np.uint8)
BATCHES = {name: rows.tobytes() for name, rows in zip(_datasets.CIFAR_HASHES, ROWS, strict=True)}
FASHION = dict(
    zip(
        _datasets.FASHION_FILES,
        [bytes(16) + b"\1" * 784, bytes(16) + b"\2" * 784, bytes(8) + b"\3", bytes(8) + b"\4"],
        strict=True,
    )
)


def archive(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"cifar-10-batches-bin/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


ARCHIVE = archive(BATCHES | {"../../stray.txt": b"not wanted"})


class Host(BaseHTTPRequestHandler):
    def do_GET(self):
        _, temper, name = self.path.split("/")
        self.server.asked.append(temper)
        if temper == "busy":
            return self.send_error(503)
        body = gzip.compress(FASHION[name]) if name in FASHION else ARCHIVE
        body = {
            "html": b"<html>Down for maintenance</html>",
            "altered": archive(BATCHES | {"test_batch.bin": bytes(6146)}),
        }.get(temper, body)
        self.send_response(200)
        if temper != "endless":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with contextlib.suppress(OSError):
            while temper == "steady" and len(body) > 4096:  # about 10 kB/s
                self.wfile.write(body[:4096])
                body = body[4096:]
                time.sleep(0.4)
            if self.server.asked == ["steady"]:  # however busy the machine, the first try is slow
                self.server.closing.wait()
            while temper in ("slow", "silent", "endless") and not self.server.closing.is_set():
                self.wfile.write(bytes({"slow": 1, "silent": 0, "endless": 1 << 17}[temper]))
                time.sleep(0.02)
            self.wfile.write(body[: len(body) // 2] if temper == "cut" else body)

    def log_message(self, *args):
        pass


@pytest.fixture
def hosts(monkeypatch):
    """``hosts("slow", "good")`` sets the sources, and returns the list of those asked so far."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Host)
    server.asked, server.closing = [], threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    deaf = socket.socket()
    deaf.bind(("127.0.0.1", 0))  # ours, and never listening
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(_datasets, "CIFAR_BYTES", len(ARCHIVE))
    for name, content in BATCHES.items():
        monkeypatch.setitem(_datasets.CIFAR_HASHES, name, hashlib.sha256(content).hexdigest())
    for name, content in FASHION.items():
        known = (10_000, hashlib.sha256(content).hexdigest())
        monkeypatch.setitem(_datasets.FASHION_FILES, name, known)

    def use(*tempers):
        if {"slow", "silent"} & set(tempers):
            monkeypatch.setattr(_download, "PATIENCE", 1.5)
        ports = [deaf.getsockname()[1] if t == "dead" else server.server_port for t in tempers]
        urls = [f"http://127.0.0.1:{port}/{t}/" for port, t in zip(ports, tempers, strict=True)]
        monkeypatch.setattr(_datasets, "CIFAR_SOURCES", urls)
        monkeypatch.setattr(_datasets, "FASHION_SOURCES", urls)
        return server.asked

    yield use
    server.closing.set()
    server.shutdown()
    server.server_close()
    deaf.close()


def assert_cifar_is_read(folder):
    images, labels = read_images("cifar10", folder, progress=False)
    assert labels.tolist() == ROWS[..., 0].ravel().tolist()
    assert images[3, 1, 2, 5] == ROWS[1, 1, 1 + 1024 + 2 * 32 + 5]  # green plane, row 2, column 5
    np.testing.assert_array_equal(images.ravel(), ROWS[..., 1:].ravel())


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "temper", ["dead", "busy", "html", "cut", "altered", "slow", "silent", "endless"]
)
def test_a_bad_host_leads_to_the_next(hosts, tmp_path, temper):
    asked = hosts(temper, "good", "spare")
    assert_cifar_is_read(tmp_path / "a" / "b")
    assert asked == [temper] * (temper != "dead") + ["good"]
    assert files_in(tmp_path) == sorted(BATCHES)


def test_a_slow_host_is_asked_again_if_no_other_delivers(hosts, tmp_path, monkeypatch):
    asked = hosts("steady", "busy", "html")
    monkeypatch.setattr(_download, "PATIENCE", 1.0)
    assert_cifar_is_read(tmp_path)
    assert asked == ["steady", "busy", "html", "steady"]


def test_slow_hosts_are_asked_again_fastest_first_and_stalled_ones_are_not(monkeypatch):
    speeds, asked = {"slow": 5e3, "stalled": 20, "faster": 9e4}, []

    def body(url, size, least_speed, progress):
        asked.append(url)
        if speeds[url] < least_speed:
            raise _download._TooSlow(speeds[url])
        return b"<html>"

    monkeypatch.setattr(_download, "_body", body)
    with pytest.raises(OSError, match="stalled: too slow"):
        _download.download(list(speeds), 1, int, False)
    assert asked == [*speeds, "faster", "slow"]


def test_when_all_hosts_fail_the_message_says_which_file_to_put_where(hosts, tmp_path):
    hosts("dead", "busy", "html", "cut", "altered")
    with pytest.raises(OSError) as caught:
        read_images("cifar10", tmp_path, progress=False)
    target = tmp_path / "cifar-10-binary.tar.gz"
    for words in f"save it as {target}", "/dead/", "HTTP error 503", "wrong SHA-256":
        assert words in str(caught.value)
    assert files_in(tmp_path) == []
    target.write_bytes(ARCHIVE)
    assert_cifar_is_read(tmp_path)


def test_a_download_shows_progress_and_happens_once(hosts, tmp_path, capsys):
    asked = hosts("good")
    read_images("cifar10", tmp_path)
    assert "100%" in capsys.readouterr().err
    assert_cifar_is_read(tmp_path)
    assert_cifar_is_read(tmp_path / "cifar-10-batches-bin")
    assert asked == ["good"]


def test_a_damaged_file_is_never_used_and_never_deleted(hosts, tmp_path):
    hosts("good")
    assert_cifar_is_read(tmp_path)
    batch = tmp_path / "cifar-10-batches-bin" / "data_batch_3.bin"
    batch.write_bytes(batch.read_bytes()[:3073])
    hosts("busy")
    with pytest.raises(OSError, match=r"data_batch_3\.bin: incomplete or corrupt"):
        read_images("cifar10", tmp_path, progress=False)
    hosts("good")
    assert_cifar_is_read(tmp_path)
    assert batch.with_suffix(".bin.corrupt").stat().st_size == 3073


def test_fashion_mnist_is_checked_unpacked_so_any_compression_will_do(hosts, tmp_path):
    asked = hosts("html", "good")
    name = "train-images-idx3-ubyte.gz"
    (tmp_path / name).write_bytes(gzip.compress(FASHION[name], compresslevel=0))
    for _ in range(2):
        images, labels = read_images("fashion-mnist", tmp_path, progress=False)
        assert images.mean(axis=(1, 2, 3)).tolist() == [1, 2]
        assert labels.tolist() == [3, 4]
    assert asked == ["html", "good"] * 3
