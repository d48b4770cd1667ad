"""Join the cluster that this process belongs to, or start a private one."""

import logging
import os
import secrets
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import ray
from ray._private import ray_constants
from ray._raylet import AuthenticationTokenLoader  # type: ignore[attr-defined]

from aligner.core.errors import UsageError

# Under `uv run`, Ray would have every worker build an environment of its own.
ray_constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV = False


@contextmanager
def connected() -> Iterator[bool]:
    """Yields whether the cluster is a private one. A caller's own connection is left open."""
    if ray.is_initialized():
        yield False
        return
    address = os.environ.get("RAY_ADDRESS")
    with ExitStack() as stack:
        # `ray.init` replaces this handler for good.
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGTERM, signal.getsignal(signal.SIGTERM))
        if address and address != "local":
            stack.callback(ray.shutdown)
            _join(address)
            yield False
        else:
            home = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            stack.enter_context(_loopback_only())
            stack.callback(ray.shutdown, wait_for_processes=True)
            _start(Path(home))
            yield True


def _join(address: str) -> None:
    if "://" in address:
        raise UsageError(
            f"RAY_ADDRESS is {address}, which takes jobs from outside the cluster. Submit with "
            "`aligner nightly`, or unset it to run on this machine."
        )
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ray.exceptions.RayError) as error:
        raise UsageError(f"The Ray cluster at {address} cannot be joined: {error}") from None


def _start(home: Path) -> None:
    # A head node asks cloud metadata addresses where it runs, unless its home has this file.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    user_caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    # By default Ray's workers would give way to every other program on this machine.
    with _environment(HOME=str(home), XDG_CACHE_HOME=user_caches, RAY_worker_niceness="0"):
        ray.init(
            "local",
            include_dashboard=False,
            logging_level=logging.ERROR,
            log_to_driver=False,
            _temp_dir=str(home),
        )


@contextmanager
def _loopback_only() -> Iterator[None]:
    """No other machine can reach this cluster, and other users lack its token."""
    # Ray read its variable on import; the processes that it starts read it again.
    allowed, ray_constants.ENABLE_RAY_CLUSTER = ray_constants.ENABLE_RAY_CLUSTER, False
    try:
        with _environment(
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
            RAY_USAGE_STATS_ENABLED="0",
            RAY_AUTH_TOKEN=secrets.token_hex(32),
        ):
            AuthenticationTokenLoader.instance().reset_cache()
            yield
    finally:
        ray_constants.ENABLE_RAY_CLUSTER = allowed
        AuthenticationTokenLoader.instance().reset_cache()


@contextmanager
def _environment(**variables: str) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)
