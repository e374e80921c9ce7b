"""Serve the marking page on the loopback address, under a path that is a secret token."""

import contextlib
import json
import secrets
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from typing import Any

from labstaff.marking.desk import Desk, Outdated

_HOST = "127.0.0.1"
_LARGEST_REQUEST = 1_000_000  # bytes
_FILES = {
    "": (files(__package__) / "marking.html", "text/html"),
    "marking.js": (files(__package__) / "marking.js", "text/javascript"),
    "marking.css": (files(__package__) / "marking.css", "text/css"),
    "page.css": (files("labstaff.pages") / "templates" / "page.css", "text/css"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Server(ThreadingHTTPServer):
    def __init__(self, desk: Desk, port: int) -> None:
        self.token = secrets.token_urlsafe(24)
        self.actions = {
            a.__name__: a for a in (desk.questions, desk.answer, desk.save, desk.comments)
        }
        self.one_at_a_time = threading.Lock()
        try:
            super().__init__((_HOST, port), _Handler)
        except OSError as error:
            raise OSError(
                f"cannot listen on port {port} ({error.strerror}); choose another"
            ) from None

    @property
    def address(self) -> str:
        return f"http://{_HOST}:{self.server_port}/{self.token}/"


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 60

    def log_message(self, *args: Any) -> None:
        """The log would hold the token."""

    def _send(self, status: HTTPStatus, body: bytes, kind: str) -> None:
        with contextlib.suppress(ConnectionError):  # the page was closed
            self.send_response(status)
            own = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
            for header in (_HEADERS | own).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    def _reply(self, status: HTTPStatus, **content: Any) -> None:
        self._send(status, json.dumps(content).encode(), "application/json")

    def _name(self, known: Any) -> str | None:
        """What is asked for; None once the request has been refused."""
        token, slash, name = self.path[1:].partition("/")
        if not (slash and secrets.compare_digest(token.encode(), self.server.token.encode())):
            self._reply(HTTPStatus.FORBIDDEN, error="Open the address that the command printed.")
        elif name not in known:
            self._reply(HTTPStatus.NOT_FOUND, error="There is no such page.")
        else:
            return name
        return None

    def do_GET(self) -> None:
        if (name := self._name(_FILES)) is not None:
            self._send(HTTPStatus.OK, _FILES[name][0].read_bytes(), _FILES[name][1])

    def do_POST(self) -> None:
        if (name := self._name(self.server.actions)) is None:
            return
        try:
            if not 0 <= (length := int(self.headers["Content-Length"])) <= _LARGEST_REQUEST:
                raise ValueError("The request is too large.")
            request = json.loads(self.rfile.read(length))
            with self.server.one_at_a_time:
                content = self.server.actions[name](request)
        except Outdated as error:
            self._reply(HTTPStatus.CONFLICT, error=str(error))
        except (ValueError, OSError) as error:
            self._reply(HTTPStatus.BAD_REQUEST, error=str(error))
        except (TypeError, KeyError, AttributeError):
            self._reply(HTTPStatus.BAD_REQUEST, error="The request is not one of this page's.")
        else:
            self._reply(HTTPStatus.OK, **content)
