"""Align the sentences of semi-parallel texts."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from aligner.api.align import Text, align
    from aligner.api.aligned import AlignedPair
    from aligner.api.compare import compare
    from aligner.api.export import write_export
    from aligner.api.find import find
    from aligner.api.fit import adapt, cross_validate, fit
    from aligner.api.report import write_report
    from aligner.api.results import Evaluation, Results, evaluate, read_results
    from aligner.api.review import Review, serve_review
    from aligner.api.run import run
    from aligner.core.alignment import Alignment, Link
    from aligner.core.document import Document
    from aligner.core.encoder import Encoder
    from aligner.core.errors import AlignerError, InputError, ScorerError, UsageError

__all__ = [
    "AlignedPair",
    "AlignerError",
    "Alignment",
    "Document",
    "Encoder",
    "Evaluation",
    "InputError",
    "Link",
    "Results",
    "Review",
    "ScorerError",
    "Text",
    "UsageError",
    "adapt",
    "align",
    "compare",
    "cross_validate",
    "evaluate",
    "find",
    "fit",
    "read_results",
    "run",
    "serve_review",
    "write_export",
    "write_report",
]

# No name may be a subpackage's, such as `export` or `report`: importing that would replace it.
_MODULES = {
    "api.align": ("Text", "align"),
    "api.aligned": ("AlignedPair",),
    "api.compare": ("compare",),
    "api.export": ("write_export",),
    "api.find": ("find",),
    "api.fit": ("adapt", "cross_validate", "fit"),
    "api.report": ("write_report",),
    "api.results": ("Evaluation", "Results", "evaluate", "read_results"),
    "api.review": ("Review", "serve_review"),
    "api.run": ("run",),
    "core.alignment": ("Alignment", "Link"),
    "core.document": ("Document",),
    "core.encoder": ("Encoder",),
    "core.errors": ("AlignerError", "InputError", "ScorerError", "UsageError"),
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(importlib.import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
