"""Load a sentence-transformers model: on our own forward pass where that is known to be equal."""

from aligner.core.errors import UsageError
from aligner.core.model import Model
from aligner.core.runtime import Runtime
from aligner.scorers.bert_encoder import BertEncoder
from aligner.scorers.bert_layout import read_layout
from aligner.scorers.hub import snapshot
from aligner.scorers.library_encoder import LibraryEncoder


def load_encoder(model: Model, runtime: Runtime) -> BertEncoder | LibraryEncoder:
    assert model.model, "resolve the recipe first"
    folder = snapshot(model.model, model.revision)
    layout = read_layout(folder)
    if layout is not None:
        return BertEncoder(folder, layout, model.layers, runtime)
    if model.layers is not None:
        raise UsageError(
            f"{model.model} is not a plain BERT sentence encoder, so it gives no token vectors. "
            "Leave out --layers and use --decoder follow."
        )
    return LibraryEncoder(folder, runtime)
