"""LASER2 on plain torch: a bidirectional LSTM, and the maximum over time."""

import logging
import pickle
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sacremoses import MosesPunctNormalizer
from sentencepiece import SentencePieceProcessor
from torch import nn
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence

from aligner.core.encodings import Encodings
from aligner.core.errors import FatalScorerError
from aligner.scorers.batching import sorted_batches
from aligner.scorers.device import placement
from aligner.scorers.hub import snapshot
from aligner.scorers.registry import SCORERS
from aligner.settings.sections import Model, Runtime

log = logging.getLogger(__name__)

LASER2 = SCORERS["laser"].model
PUBLISHER = "https://dl.fbaipublicfiles.com/nllb/laser"
WEIGHTS, PIECES = "laser2.pt", "laser2.spm"
END, UNKNOWN = 2, 3
TOKENS_A_BATCH = 8192


class Laser:
    # Rounding errors add up along a recurrent network.
    precision = "float32"

    def __init__(self, model: Model, runtime: Runtime) -> None:
        assert model.model, "resolve the recipe first"
        self.device, _ = placement(runtime)
        folder = _published() if model.model == LASER2 else snapshot(model.model, model.revision)
        try:
            checkpoint = torch.load(folder / WEIGHTS, map_location="cpu", weights_only=True)
            self.network = _Network(**checkpoint["params"])
            self.network.load_state_dict(checkpoint["model"])
            self.dictionary: dict[str, int] = checkpoint["dictionary"]
            self.pieces = SentencePieceProcessor(model_file=str(folder / PIECES))
        except (OSError, RuntimeError, KeyError, TypeError, pickle.UnpicklingError) as error:
            raise FatalScorerError(
                f"{folder} does not hold LASER2 ({str(error).splitlines()[0]}). "
                f"It needs {WEIGHTS} and {PIECES} from {PUBLISHER}/."
            ) from error
        self.network.to(self.device).eval()
        self.punctuation = MosesPunctNormalizer("en", perl_parity=True)
        # LASER was trained on text in which these two had become double quotes.
        self.punctuation.substitutions = [
            (pattern, '"' if pattern in ("‘", "‚") else result)
            for pattern, result in self.punctuation.substitutions
        ]

    @torch.inference_mode()
    def encode(self, texts: Sequence[str]) -> Encodings:
        sentences = [torch.tensor(self.ids(text), device=self.device) for text in texts]
        batches = list(sorted_batches([len(ids) for ids in sentences], TOKENS_A_BATCH))
        found = torch.cat(
            [self.network([sentences[index] for index in batch]) for batch in batches]
        )
        vectors = nn.functional.normalize(found).cpu().numpy()
        return Encodings.of_sentences(vectors[np.argsort(np.concatenate(batches))])

    def ids(self, text: str) -> list[int]:
        """By the checkpoint's dictionary, which numbers pieces otherwise than SentencePiece."""
        text = "".join(" " if unicodedata.category(sign)[0] == "C" else sign for sign in text)
        text = self.punctuation.normalize(text).lower()
        pieces = self.pieces.encode(text, out_type=str)
        return [*(self.dictionary.get(piece, UNKNOWN) for piece in pieces), END]


class _Network(nn.Module):
    def __init__(
        self,
        num_embeddings: int,
        embed_dim: int,
        hidden_size: int,
        num_layers: int,
        bidirectional: bool,
        **padding: object,
    ) -> None:
        """Takes the checkpoint's `params`. Those on padding do not matter to packed sequences."""
        super().__init__()
        self.embed_tokens = nn.Embedding(num_embeddings, embed_dim)
        self.lstm = nn.LSTM(embed_dim, hidden_size, num_layers, bidirectional=bidirectional)

    def forward(self, longest_first: list[torch.Tensor]) -> torch.Tensor:
        states, _ = self.lstm(pack_sequence([self.embed_tokens(ids) for ids in longest_first]))
        return pad_packed_sequence(states, padding_value=-torch.inf)[0].amax(dim=0)


def _published() -> Path:
    folder = Path(torch.hub.get_dir()) / LASER2
    for name in (PIECES, WEIGHTS):
        if not (folder / name).is_file():
            log.warning("Downloading %s/%s, once (LASER2 has about 180 MB).", PUBLISHER, name)
            folder.mkdir(parents=True, exist_ok=True)
            try:
                torch.hub.download_url_to_file(
                    f"{PUBLISHER}/{name}", str(folder / name), None, False
                )
            except OSError as error:
                raise FatalScorerError(
                    f"{PUBLISHER}/{name} could not be downloaded ({error}). Put {WEIGHTS} and "
                    f"{PIECES} from there in a folder, and pass --model FOLDER."
                ) from error
    return folder
