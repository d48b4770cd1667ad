"""Join the cluster that this process belongs to, or start a private one."""

import logging
import os
import secrets
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import ray
from ray._private import ray_constants, utils
from ray._raylet import AuthenticationTokenLoader  # type: ignore[attr-defined]

from aligner.core.errors import UsageError

# Under `uv run`, Ray would have every worker build an environment of its own.
ray_constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV = False

# The path of a socket may have 103 bytes on macOS, and Ray's names take up to 70 of them.
_LONGEST_FOLDER = 32
_SHORT_FOLDERS = ("/tmp", "/var/tmp")
# Where `~` leads on POSIX and on Windows.
HOME_VARIABLES = ("HOME", "USERPROFILE")


@contextmanager
def connected() -> Iterator[bool]:
    """Yields whether the cluster is a private one. A caller's own connection is left open."""
    if ray.is_initialized():
        yield False
        return
    address = os.environ.get("RAY_ADDRESS")
    with ExitStack() as stack:
        # Ray's own handlers for SIGTERM print a stack dump, and outlast the connection.
        stack.enter_context(patch.object(utils, "set_sigterm_handler", lambda handler: None))
        stack.enter_context(patch.object(ray_constants, "RAY_DISABLE_FAILURE_SIGNAL_HANDLER", True))
        if address and address != "local":
            stack.callback(ray.shutdown)
            _join(address)
            yield False
        else:
            home = stack.enter_context(_scratch_folder())
            stack.enter_context(_loopback_only())
            stack.callback(ray.shutdown, wait_for_processes=True)
            _start(home)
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


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """In TMPDIR, where there is room, and reached by a link if that is too long for sockets."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if sys.platform == "win32" or len(os.fsencode(folder)) <= _LONGEST_FOLDER:
            yield Path(folder)
            return
        short = next((one for one in _SHORT_FOLDERS if os.access(one, os.W_OK)), None)
        if short is None:
            raise UsageError(
                f"{tempfile.gettempdir()} is too long a path for Ray's sockets, and /tmp cannot "
                "be written. Set TMPDIR to a folder of at most 20 characters."
            )
        with tempfile.TemporaryDirectory(dir=short) as links:
            Path(links, "r").symlink_to(folder)
            yield Path(links, "r")


def _start(home: Path) -> None:
    # A head node asks cloud metadata addresses where it runs, unless its home has this file.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    user_caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    homes = dict.fromkeys(HOME_VARIABLES, str(home))
    # By default Ray's workers would give way to every other program on this machine.
    with _environment(**homes, XDG_CACHE_HOME=user_caches, RAY_worker_niceness="0"):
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
