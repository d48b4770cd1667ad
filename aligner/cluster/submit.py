"""Submit a command of this package as a Ray job, and wait for its end."""

import shlex
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ray.exceptions import RayError
from ray.job_submission import JobStatus, JobSubmissionClient

from aligner.core.errors import AlignerError, UsageError

_PACKAGE = Path(__file__).parent.parent
_POLL_SECONDS = 1
# A restarting tunnel or a busy head should not end the wait.
_MOST_SECONDS_UNREACHABLE = 120


def run_job(
    address: str, arguments: Sequence[str], hours: float, show: Callable[[str], None]
) -> None:
    """Raises unless the job succeeds. `show` gets its output as it comes."""
    try:
        client = JobSubmissionClient(address)
        job = client.submit_job(
            entrypoint=shlex.join(["python", "-m", "aligner", *arguments]),
            # The cluster runs this very code, so it needs only the dependencies.
            runtime_env={"py_modules": [str(_PACKAGE)], "excludes": ["__pycache__"]},
        )
    except (OSError, RuntimeError, ValueError, RayError) as error:
        raise UsageError(f"The job could not be submitted to {address}: {error}") from None
    try:
        status = _wait(client, job, hours, show)
    except BaseException:
        # Left alone it would hold the GPUs with nobody to hear of its end.
        with suppress(OSError, RuntimeError):
            client.stop_job(job)
        raise
    if status != JobStatus.SUCCEEDED:
        reason = str(client.get_job_info(job).message).partition(", last available logs")[0]
        raise AlignerError(f"The job {job} ended as {status}: {reason}")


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
