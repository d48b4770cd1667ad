"""The server's requests. A save goes straight to disk, and never waits for the aligner."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from aiohttp import web

from aligner.core.errors import AlignerError, InputError
from aligner.report.partners import packed_words
from aligner.report.templating import STATIC
from aligner.review.edition import Edition
from aligner.review.guard import add_headers, guard
from aligner.review.pages import next_in_queue, pair_page, queue_page

log = logging.getLogger(__name__)

Result = TypeVar("Result")

MOST_REQUEST_BYTES = 32 << 20
# Others' files are looked at this often, unless that would take more than this share of the time.
_LOOKING_SECONDS, _LOOKING_SHARE = 1.0, 0.1


class Routes:
    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._worker = ThreadPoolExecutor(1)
        # Each open page: its pair, and the messages that it has yet to be sent.
        self._pages: dict[web.WebSocketResponse, tuple[str, asyncio.Queue[bytes]]] = {}

    def application(self, token: str, port: int) -> web.Application:
        app = web.Application(
            middlewares=[guard(token, port), _explain], client_max_size=MOST_REQUEST_BYTES
        )
        pair = f"/{token}/pairs/{{pair:[^/]+}}"
        app.add_routes(
            [
                web.get(f"/{token}/", self._queue),
                web.get(f"/{token}/index.html", self._queue),
                web.post(f"/{token}/next", self._next),
                web.get(f"{pair}.html", self._page),
                web.get(f"{pair}/words", self._words),
                web.get(f"{pair}/updates", self._updates),
                web.post(f"{pair}/log", self._save),
                web.static(f"/{token}/assets", STATIC),
            ]
        )
        app.on_response_prepare.append(add_headers)
        app.on_shutdown.append(self._close_pages)
        app.cleanup_ctx.append(self._following)
        return app

    async def _work(self, act: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.wrap_future(self._worker.submit(act, self._edition, *arguments))

    async def _queue(self, request: web.Request) -> web.Response:
        return web.Response(text=await self._work(queue_page), content_type="text/html")

    async def _page(self, request: web.Request) -> web.Response:
        page = await self._work(pair_page, request.match_info["pair"])
        return web.Response(text=page, content_type="text/html")

    async def _words(self, request: web.Request) -> web.Response:
        opened = await self._work(Edition.open, request.match_info["pair"])
        return web.Response(text=await asyncio.to_thread(packed_words, opened.alignment))

    async def _next(self, request: web.Request) -> web.Response:
        try:
            passed = msgspec.json.decode(await request.read(), type=set[str])
        except msgspec.DecodeError as error:
            raise InputError(f"The request is no list of links: {error}.") from None
        return web.json_response(await self._work(next_in_queue, passed))

    async def _save(self, request: web.Request) -> web.Response:
        key = request.match_info["pair"]
        await asyncio.to_thread(self._edition.journal.save, key, await request.read())
        renewal = self._worker.submit(self._edition.renew, key)
        # Or a fault would pass unseen.
        renewal.add_done_callback(lambda done: done.cancelled() or done.result())
        return web.json_response("saved")

    async def _updates(self, request: web.Request) -> web.WebSocketResponse:
        key, socket = request.match_info["pair"], web.WebSocketResponse(compress=False, timeout=1)
        await socket.prepare(request)
        waiting: asyncio.Queue[bytes] = asyncio.Queue()

        async def send() -> None:
            with suppress(ConnectionError):
                while True:
                    await socket.send_frame(await waiting.get(), web.WSMsgType.TEXT)

        def greet(edition: Edition) -> None:
            """On the worker, so that no update falls between this and the next."""
            opened = edition.renew(key)
            message = {"trouble": edition.troubles.get(key)}
            if opened and opened.version != request.query.get("version"):
                message["version"] = opened.version
            self._loop.call_soon_threadsafe(join, self._with_progress(message))

        def join(greeting: bytes) -> None:
            waiting.put_nowait(greeting)
            self._pages[socket] = key, waiting

        await self._work(greet)
        sender = asyncio.create_task(send())
        try:
            async for _ in socket:
                pass
        finally:
            sender.cancel()
            del self._pages[socket]
        return socket

    def _with_progress(self, message: dict[str, Any]) -> bytes:
        return msgspec.json.encode(message | {"progress": self._edition.queue.progress._asdict()})

    def _tell(self, pair: str, message: dict[str, Any]) -> None:
        """The pages of other pairs hear of the progress alone."""
        own, others = self._with_progress(message), self._with_progress({})

        def post() -> None:
            for key, waiting in self._pages.values():
                waiting.put_nowait(own if key == pair else others)

        self._loop.call_soon_threadsafe(post)

    async def _following(self, app: web.Application) -> AsyncIterator[None]:
        self._loop, self._edition.tell = asyncio.get_running_loop(), self._tell
        task = asyncio.create_task(self._follow())
        yield
        task.cancel()
        await asyncio.to_thread(self._worker.shutdown, cancel_futures=True)

    async def _follow(self) -> None:
        pause, complaint = _LOOKING_SECONDS, None
        while True:
            await asyncio.sleep(pause)
            started = time.monotonic()
            try:
                await asyncio.to_thread(self._edition.journal.list_again)
                pause = max(_LOOKING_SECONDS, (time.monotonic() - started) / _LOOKING_SHARE)
                await self._work(Edition.follow)
                complaint = None
            except Exception as error:
                # As in the midst of a checkout. The next look may find all in order.
                if complaint != (complaint := str(error)):
                    log.warning("%s", error, exc_info=not isinstance(error, AlignerError))

    async def _close_pages(self, app: web.Application) -> None:
        await asyncio.gather(*(socket.close() for socket in list(self._pages)))


@web.middleware
async def _explain(
    request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
) -> web.StreamResponse:
    try:
        return await handler(request)
    except AlignerError as error:
        return web.Response(status=400 if isinstance(error, InputError) else 409, text=str(error))
