"""Who may ask, and how much they may send. Every request passes here before its body is read."""

import secrets
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_MEGABYTES, MAX_BODY = 30, 30_000
UPLOADS = {"/api/previews": "photo", "/api/recipes": "file"}
COOKIE = "cooksight"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
HEADERS = {
    b"content-security-policy": b"default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    b"cross-origin-resource-policy": b"same-origin",
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"same-origin",
    b"cache-control": b"no-cache",
}


class Gate:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *HEADERS.items()]
            await send(message)

        refusal = self._refusal(Request(scope))
        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        headers, path = request.headers, request.scope["path"]
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._token and _hostname(host) not in LOOPBACK:  # another site's name, pointed at this machine
            return 403, "this server answers at localhost only: set a token to reach it by another name"
        if path.startswith("/api/"):
            foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
            if foreign or (origin and origin.partition("://")[2] != host):
                return 403, "other sites cannot use this server"
            if self._token and not self._admits(request, self._token):
                return 401, "this needs the token: scan the code that `cooksight serve --qr` shows"
        if "transfer-encoding" in headers:
            return 411, "a request must state its length"
        if path in UPLOADS:
            limit = MAX_UPLOAD_MEGABYTES * 10**6
            words = f"the {UPLOADS[path]} is too large: the limit is {MAX_UPLOAD_MEGABYTES} MB"
        else:
            limit, words = MAX_BODY, "the request is too large"
        return (413, words) if int(headers.get("content-length", 0)) > limit else None

    def _admits(self, request: Request, token: str) -> bool:
        offered = (request.headers.get("authorization", "").removeprefix("Bearer "), request.cookies.get(COOKIE, ""))
        return any(secrets.compare_digest(each.encode(), token.encode()) for each in offered)


def _hostname(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
