"""The corpus as the server writes to it: lines appended to its author's file of each pair."""

import os
import tempfile
import threading
from contextlib import suppress
from dataclasses import replace

from aligner.core.document import Pair
from aligner.core.errors import AlignerError, InputError, UsageError
from aligner.core.locations import folder_of, is_uri
from aligner.corpus.listing import read_listing
from aligner.corrections.file import append, log_file, parse_lines, read_log
from aligner.store.output import Store, read_run


class Journal:
    def __init__(self, corpus: str, store: Store, author: str) -> None:
        self._corpus, self._store, self.author = corpus, store, author
        self._lock = threading.Lock()
        # By pair: the file that this process has written to, which a listing may yet lack.
        self._written: dict[str, str] = {}
        self.list_again()

    def list_again(self) -> None:
        """Paired as in the latest run."""
        run = read_run(self._store.location)
        listing = read_listing(self._corpus, run.origin.pairing if run.origin else None)
        if listing.to_discover:
            pairs = self._store.tables(run.tables).pairs
            found = pairs.select("work", "source_version", "target_version").collect()
            listing = listing.paired(found.iter_rows())
        self.listing = listing.required()
        self.pairs = {pair.id: pair for pair in self.listing.pairs}

    def pair(self, key: str) -> Pair:
        if (pair := self.pairs.get(key)) is None:
            raise UsageError(f"{self._corpus} has no pair {key!r}.")
        own = self._written.get(key)
        if own and own not in pair.corrections and os.path.exists(own):
            return replace(pair, corrections=tuple(sorted([*pair.corrections, own])))
        return pair

    def mark(self, key: str) -> object:
        """It changes when the pair's log may have, and takes no reading."""
        pair = self.pair(key)
        files = {}
        for path in pair.corrections:
            with suppress(OSError):
                status = os.stat(path)
                files[path] = status.st_size, status.st_mtime_ns
        return files, pair.source.mends, pair.target.mends

    def check_writable(self) -> None:
        for folder in {folder_of(log_file(pair, self.author)) for pair in self.pairs.values()}:
            try:
                if is_uri(folder):
                    raise OSError("it is not on this machine")
                tempfile.TemporaryFile(dir=folder).close()
            except OSError as error:
                raise UsageError(
                    f"Corrections cannot be saved in {folder} ({error.strerror or error}). Review "
                    "a copy that you may write to, or correct in the pages of `aligner report`."
                ) from None

    def save(self, key: str, data: bytes) -> None:
        """The lines are on disk when this returns. One that is sent twice is written once."""
        if not (lines := parse_lines(data, "The request")):
            raise InputError("The request holds no decision.")
        with self._lock:
            pair = self.pair(key)
            path = log_file(pair, self.author)
            try:
                known = {one.id for one in read_log(filter(os.path.isfile, [path])).corrections}
                # Even with no new line it syncs, as the attempt before may have failed to.
                append(path, [line for line in lines if line.id not in known])
            except OSError as error:
                raise AlignerError(
                    f"{path} cannot be written ({error.strerror or error}). Check its permissions "
                    "and the free space."
                ) from None
            self._written[key] = path
