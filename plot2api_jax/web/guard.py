"""Keeps other sites away from the server, and the page away from other sites."""

import ipaddress
import re
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """`hosts` are the names that a request may use besides loopback addresses; None allows every name.

    A site can point its own name at 127.0.0.1, and the browser then lets it read the answers. Only Host shows that.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str] | None) -> None:
        self.app = app
        self.hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        reads = scope["method"] in ("GET", "HEAD")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"Cache-Control": "no-cache" if reads else "no-store"}
                MutableHeaders(scope=message).update(HEADERS | caching)
            await send(message)

        headers, app = Headers(scope=scope), self.app
        if not self._knows(headers.get("host", "")):
            app = JSONResponse({"error": "this server answers only to localhost; see --host"}, 403)
        elif not reads and _is_cross_site(headers):
            app = JSONResponse({"error": "pages of other sites may not post here"}, 403)
        await app(scope, receive, send_with_headers)

    def _knows(self, host: str) -> bool:
        if self.hosts is None:
            return True
        # Any port will do, so that SSH and Docker can forward one.
        name = re.sub(r":\d+$", "", host.lower())
        try:
            return name in self.hosts or ipaddress.ip_address(name.strip("[]")).is_loopback
        except ValueError:
            return False


def _is_cross_site(headers: Headers) -> bool:
    """Browsers send Sec-Fetch-Site to localhost and HTTPS, and Origin everywhere. Scripts send neither."""
    if site := headers.get("sec-fetch-site"):
        return site != "same-origin"
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
