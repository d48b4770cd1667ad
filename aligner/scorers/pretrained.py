"""What the scorers that run on transformers share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from transformers.utils import logging

from aligner.core.errors import FatalScorerError
from aligner.scorers.hub import snapshot
from aligner.settings.sections import Model


@contextmanager
def loading(model: Model) -> Iterator[str]:
    """Gives the model's folder. Meanwhile the library's list of unused weights is not shown."""
    assert model.model, "resolve the recipe first"
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield str(snapshot(model.model, model.revision))
    except (OSError, ValueError) as error:
        raise FatalScorerError(
            f"{model.model} cannot be loaded for the scorer {model.scorer} "
            f"({str(error).splitlines()[0]}). Check --model."
        ) from error
    finally:
        logging.set_verbosity(verbosity)


def token_limit(tokenizer: Any, config: Any) -> int:
    """The longest input. A tokenizer that was told no limit reports an absurd one."""
    positions = getattr(config, "max_position_embeddings", 512)
    # RoBERTa's first two positions are not for tokens.
    return int(
        tokenizer.model_max_length if tokenizer.model_max_length <= positions else positions - 2
    )
