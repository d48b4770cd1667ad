"""What goes wrong in a task or an actor, in the same words wherever it runs."""

from aligner.core.errors import AlignerError, FatalScorerError, UsageError

# They end the run.
FATAL = (FatalScorerError, UsageError)


class WorkerError(AlignerError):
    """A task or an actor died, or raised what it should not. Its batch is tried again in halves."""


# Any other error fails one pair, work or document alone.
NOT_ITS_OWN = (*FATAL, WorkerError)


def as_failure(error: BaseException) -> AlignerError:
    if isinstance(error, AlignerError):
        return error
    first_line = str(error).strip().partition("\n")[0]
    return WorkerError(
        f"Its worker failed ({type(error).__name__}: {first_line}). The next run tries again."
    )
