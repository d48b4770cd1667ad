"""Keep out all but the editor's own pages: other sites that she visits, and other local users."""

import secrets
from collections.abc import Awaitable, Callable

from aiohttp import web
from aiohttp.typedefs import Middleware

HOST = "127.0.0.1"

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # The address holds the token.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def guard(token: str, port: int) -> Middleware:
    """The token opens every path. A cookie would be sent to every other local server too."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    @web.middleware
    async def check(
        request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        host = request.headers.get("Host")
        if host not in hosts:
            raise web.HTTPForbidden(text=f"This server answers only as {HOST}:{port}.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise web.HTTPForbidden(text="This server answers only its own pages.")
        given = request.rel_url.raw_path.removeprefix("/").partition("/")[0]
        if not (given.isascii() and secrets.compare_digest(given, token)):
            raise web.HTTPForbidden(text="Open the address that `aligner review` printed last.")
        return await handler(request)

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
