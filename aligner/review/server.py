"""The review server's life: it runs in a thread of its own until it is closed."""

import asyncio
import errno
import secrets
import socket
import threading
import time
from collections.abc import Coroutine, Mapping
from typing import Any, Self

from aiohttp import web

from aligner.core.errors import UsageError
from aligner.review.edition import Edition
from aligner.review.guard import HOST
from aligner.review.routes import Routes


def listen_at(port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise UsageError(f"There is no port {port}. Give one up to 65535, or 0 for any free one.")
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"is refused ({error.strerror})"
        raise UsageError(
            f"Port {port} {cause}. Stop the review that runs there, or give another with --port; "
            "0 takes any free one."
        ) from None


class Review:
    """A running server. Close it, or use it in a `with` block."""

    def __init__(self, edition: Edition, listener: socket.socket) -> None:
        token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
        # With the token, which lets in whoever has it.
        self.url = f"http://{HOST}:{port}/{token}/"
        # By pair: why it could not be reviewed at the start.
        self.left_out: Mapping[str, str] = dict(edition.troubles)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

        async def start() -> web.AppRunner:
            application = Routes(edition).application(token, port)
            runner = web.AppRunner(application, access_log=None, shutdown_timeout=5)
            await runner.setup()
            await web.SockSite(runner, listener).start()
            return runner

        self._runner = self._call(start())

    def wait(self) -> None:
        """Until it is closed, or the process is interrupted."""
        # Windows interrupts no wait that lacks a timeout.
        while self._thread.is_alive():
            time.sleep(0.5)

    def close(self) -> None:
        if self._thread.is_alive():
            self._call(self._runner.cleanup())
            self._call(self._loop.shutdown_default_executor())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def _call(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
