"""Submit a command of this package as a Ray job, and wait for its end."""

import secrets
import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ray._private.ray_constants import WORKER_PROCESS_SETUP_HOOK_ENV_VAR
from ray.exceptions import RayError
from ray.job_submission import JobStatus, JobSubmissionClient

from aligner.cluster import interpreter
from aligner.core.errors import AlignerError, UsageError

_PACKAGE = Path(__file__).parent.parent
_POLL_SECONDS = 1
# A restarting tunnel or a busy head should not end the wait.
_MOST_SECONDS_UNREACHABLE = 120


def run_job(
    address: str, arguments: Sequence[str], hours: float, show: Callable[[str], None]
) -> None:
    """Raises unless the job succeeds. `show` gets its output as it comes."""
    # Named here, so that it can be stopped even if the wait for its name is interrupted.
    job = f"aligner-{secrets.token_hex(8)}"
    with _submitting(address):
        client = JobSubmissionClient(address)
    try:
        with _submitting(address):
            client.submit_job(
                submission_id=job,
                entrypoint=f'exec "${interpreter.VARIABLE}" -m aligner {shlex.join(arguments)}',
                runtime_env=_runtime_env(),
            )
        status = _wait(client, job, hours, show)
    except BaseException:
        # Left alone it would hold the GPUs with nobody to hear of its end.
        with suppress(OSError, RuntimeError, RayError):
            client.stop_job(job)
        raise
    if status != JobStatus.SUCCEEDED:
        reason = str(client.get_job_info(job).message).partition(", last available logs")[0]
        raise AlignerError(f"The job {job} ended as {status}: {reason}")


def _runtime_env() -> dict[str, Any]:
    return {
        # The cluster runs this very code, so it needs only the dependencies.
        "py_modules": [str(_PACKAGE)],
        "excludes": ["__pycache__"],
        # The field `worker_process_setup_hook` would apply only once the job has started.
        "env_vars": {WORKER_PROCESS_SETUP_HOOK_ENV_VAR: f"{interpreter.__name__}.export"},
    }


@contextmanager
def _submitting(address: str) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, ValueError, RayError) as error:
        raise UsageError(f"The job could not be submitted to {address}: {error}") from None


def _wait(
    client: JobSubmissionClient, job: str, hours: float, show: Callable[[str], None]
) -> JobStatus:
    started = heard = time.monotonic()
    shown = 0
    while time.monotonic() - started < hours * 3600:
        try:
            status, output = client.get_job_status(job), client.get_job_logs(job)
        except (OSError, RuntimeError) as error:
            if time.monotonic() - heard > _MOST_SECONDS_UNREACHABLE:
                raise AlignerError(f"The cluster no longer answers about {job}: {error}") from None
        else:
            show(output[shown:])
            shown, heard = len(output), time.monotonic()
            if status.is_terminal():
                return status
        time.sleep(_POLL_SECONDS)
    raise AlignerError(
        f"The job {job} was stopped after {hours:g} hours. The next run resumes from there."
    )
