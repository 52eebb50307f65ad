"""Hands a page to the browser from memory, so that no plain copy of it ever reaches the disk."""

import secrets
import threading
import webbrowser
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer


class PrintPage:
    """Served to this machine alone, at an address that cannot be guessed, from `open` until `close`."""

    def __init__(self, html: Callable[[], str]) -> None:
        self._html = html
        self._server: ThreadingTCPServer | None = None
        self.address = ""

    def open(self) -> None:
        if self._server is None:
            path = f"/{secrets.token_urlsafe(12)}"
            self._server = ThreadingTCPServer(("127.0.0.1", 0), _handler(path, self._html))
            self._server.daemon_threads = True
            self.address = f"http://127.0.0.1:{self._server.server_address[1]}{path}"
            threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(self.address,), daemon=True).start()

    def close(self) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()


def _handler(path: str, html: Callable[[], str]) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if not secrets.compare_digest(self.path.encode(), path.encode()):
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(html().encode())

        def log_message(self, format: str, *args: object) -> None:
            """The terminal belongs to the TUI."""

    return Handler
