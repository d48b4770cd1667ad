"""Runs in the workers of the test clusters, whose GPUs are only declared."""

from msgspec.structs import replace

from aligner.scorers.local import LocalScorers


def install():
    """Ray hands out GPUs as ever, and the models then run on the processor."""
    real = LocalScorers.__init__

    def on_the_processor(self, runtime, *rest):
        real(self, replace(runtime, device="cpu"), *rest)

    LocalScorers.__init__ = on_the_processor
