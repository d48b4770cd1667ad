"""Recognise a sentence-transformers folder that is BERT, pooling and at most one tanh layer."""

import json
from pathlib import Path
from typing import Any, NamedTuple


class Architecture(NamedTuple):
    depth: int
    max_tokens: int
    first_token_pooling: bool
    dense: Path | None


def read_architecture(folder: Path) -> Architecture | None:
    """None for every other kind of model, which sentence-transformers then runs itself."""

    def read(name: str) -> Any:
        path = folder / name
        return json.loads(path.read_text("utf-8")) if path.is_file() else {}

    config, settings = read("config.json"), read("sentence_bert_config.json")
    modules = {module["type"].split(".")[-1]: module["path"] for module in read("modules.json")}
    pooling = read(f"{modules.get('Pooling')}/config.json")
    modes = [name for name, on in pooling.items() if name.startswith("pooling_mode") and on]
    dense = folder / modules["Dense"] / "model.safetensors" if "Dense" in modules else None
    head = read(f"{modules.get('Dense')}/config.json")
    plain = (
        config.get("architectures") == ["BertModel"]
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and len(modules) == len(read("modules.json"))
        and [name for name in modules if name not in ("Dense", "Normalize")]
        == ["Transformer", "Pooling"]
        and list(modules)[2:4] != ["Normalize", "Dense"]
        and modes in (["pooling_mode_cls_token"], ["pooling_mode_mean_tokens"])
        and settings.get("max_seq_length")
        and not settings.get("do_lower_case")
        and not read("config_sentence_transformers.json").get("default_prompt_name")
        and all((folder / name).is_file() for name in ("model.safetensors", "tokenizer.json"))
        and (
            dense is None
            or (dense.is_file() and head["bias"] and head["activation_function"].endswith(".Tanh"))
        )
    )
    if not plain:
        return None
    max_tokens = min(settings["max_seq_length"], config["max_position_embeddings"])
    return Architecture(config["num_hidden_layers"], max_tokens, "cls" in modes[0], dense)
