"""Decides who may ask anything, and tells the browser what a page may do."""

import secrets
from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("127.0.0.1", "localhost")

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guards:
    """Lets in requests to one of `hosts`, from our own pages, with the `token` if there is one."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], token: str | None) -> None:
        self.app, self.hosts, self.token = app, hosts, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        diverted = self._diversion(Request(scope)) if scope["type"] == "http" else None
        await (diverted or self.app)(scope, receive, send_with_headers)

    def _diversion(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        name, _, port = host.partition(":")
        # Another name for this machine would let that name's site read our replies.
        if name not in self.hosts or (port and not port.isdecimal()):
            return PlainTextResponse("Use the address that duel serve printed.", 403)
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Only the app's own pages may ask it anything.", 403)
        if self.token is None:
            return None
        cookie = f"duel-token-{port}"  # a browser shares its cookies among a host's ports
        if self._is_token(request.query_params.get("token", "")):
            # The token moves to a cookie, and so stays out of bookmarks and copied addresses.
            welcome = RedirectResponse(request.url.remove_query_params("token"))
            welcome.set_cookie(cookie, self.token, httponly=True, samesite="lax")
            return welcome
        if self._is_token(request.cookies.get(cookie, "")):
            return None
        return PlainTextResponse("Scan the code that duel serve printed, or use its address.", 403)

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), (self.token or "").encode())
