"""Errors whose message is written for the user: what is wrong, where, and what to do."""


class AlignerError(Exception):
    """Root of the errors that aligner raises on purpose."""


class UsageError(AlignerError):
    """The call or the settings are wrong; nothing was started."""


class InputError(AlignerError):
    """A file cannot be read. In a corpus it fails its own pairs and no others."""


class ScorerError(AlignerError):
    """A model gave no usable answer for some text."""


class FatalScorerError(ScorerError):
    """No pair can be scored, as with a missing model or a refused key, so a run stops at once."""
