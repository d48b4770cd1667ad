"""Let a request to terminate unwind the command as Ctrl-C does."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

# Windows lacks the second, and only Windows has the third.
_NAMES = ("SIGTERM", "SIGHUP", "SIGBREAK")


class Terminated(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def raising_on_termination() -> Iterator[None]:
    heard = False

    def terminate(number: int, _: object) -> None:
        # `timeout` and Slurm signal twice, and the second must not cut the cleaning up short.
        nonlocal heard
        if not heard:
            heard = True
            raise Terminated(number)

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
                # Under nohup, SIGHUP stays ignored.
                if signal.getsignal(number) == signal.SIG_DFL:
                    stack.callback(signal.signal, number, signal.signal(number, terminate))
        yield
