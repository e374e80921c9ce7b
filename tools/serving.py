"""Serve a folder on loopback, as a plain static host would."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass

    def handle(self) -> None:
        with suppress(ConnectionError):  # a browser may leave in the middle of a download
            super().handle()


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serve(folder: Path) -> Iterator[str]:
    """The address of the folder, such as ``http://127.0.0.1:41234``."""
    with _Server(("127.0.0.1", 0), partial(_Quiet, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
