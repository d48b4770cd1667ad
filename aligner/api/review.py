"""Serve a run's synopsis, so that an editor's decisions are saved and aligned around at once."""

import getpass
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from aligner.core.errors import UsageError
from aligner.core.locations import Location, absolute
from aligner.review.edition import Edition
from aligner.review.journal import Journal
from aligner.review.server import Review, listen_at
from aligner.scorers.local import LocalScorers
from aligner.settings.loading import load_settings
from aligner.settings.sections import OWN_ENCODER, Runtime
from aligner.store.output import Store

__all__ = ["PORT", "Review", "serve_review"]

# A fixed one, as the browser keeps what it could not send by the server's address.
PORT = 8417


def serve_review(
    corpus: Location, out: Location, *, author: str | None = None, port: int = PORT, **settings: Any
) -> Review:
    """Start the review server in the background. `out` holds the results of `aligner.run`.

    The run's settings apply. Of the keywords only those of the runtime do, such as `cache` and
    `device`, and `scorer` if the run had an encoder of your own.
    """
    store = Store(out)
    if (run := store.current()) is None:
        raise UsageError(
            f"{out} holds no complete run. Make one with `aligner run {corpus} --out {out}`."
        )
    scorers = _scorers(settings, run.recipe)
    journal = Journal(absolute(corpus), store, _author(author))
    journal.check_writable()
    with ExitStack() as stack:
        listener = stack.enter_context(listen_at(port))
        edition = Edition(journal, store, run, scorers)
        if edition.troubles.keys() >= journal.pairs.keys():
            pair, trouble = next(iter(edition.troubles.items()))
            raise UsageError(f"{out} has no pair of {corpus} as it is now. {pair}: {trouble}")
        edition.warm_up()
        review = Review(edition, listener)
        stack.pop_all()
    return review


def _scorers(settings: Mapping[str, Any], recipe: Mapping[str, Any]) -> LocalScorers:
    given = load_settings(settings)
    allowed = {"config", *Runtime.__struct_fields__, *["scorer"] * (given.encoder is not None)}
    if others := sorted(settings.keys() - allowed):
        raise UsageError(f"A review has the settings of its run. Leave out {others[0]}.")
    if recipe["model"].get("scorer") == OWN_ENCODER and given.encoder is None:
        raise UsageError("The run had an encoder of your own. Give it to serve_review as scorer=.")
    return LocalScorers(given.runtime, given.encoder)


def _author(given: str | None) -> str:
    try:
        return (given or "").strip() or getpass.getuser()
    except (KeyError, OSError):
        raise UsageError("This account has no name. Give yours with --author.") from None
