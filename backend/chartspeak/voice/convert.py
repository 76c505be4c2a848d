"""Whisper weights as Hugging Face publishes them, rewritten for CTranslate2.

CTranslate2's own converter needs PyTorch and Transformers, gigabytes that nothing else here would use.
"""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from ctranslate2.specs.model_spec import index_spec
from safetensors import safe_open
from tokenizers import Tokenizer

from chartspeak.core.errors import Refused

SETTINGS = ("config.json", "generation_config.json", "tokenizer.json")
WEIGHTS = "model.safetensors"

# CTranslate2's name for each part, and the published parts that are stacked to make it.
_OUTSIDE_LAYERS = {
    "encoder/conv1": ["encoder.conv1"],
    "encoder/conv2": ["encoder.conv2"],
    "encoder/layer_norm": ["encoder.layer_norm"],
    "decoder/layer_norm": ["decoder.layer_norm"],
}
_ENCODER_LAYER = {
    "self_attention/layer_norm": ["self_attn_layer_norm"],
    "self_attention/linear_0": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "self_attention/linear_1": ["self_attn.out_proj"],
    "ffn/layer_norm": ["final_layer_norm"],
    "ffn/linear_0": ["fc1"],
    "ffn/linear_1": ["fc2"],
}
_DECODER_LAYER = _ENCODER_LAYER | {
    "attention/layer_norm": ["encoder_attn_layer_norm"],
    "attention/linear_0": ["encoder_attn.q_proj"],
    "attention/linear_1": ["encoder_attn.k_proj", "encoder_attn.v_proj"],
    "attention/linear_2": ["encoder_attn.out_proj"],
}


def read_config(path: Path) -> dict[str, Any]:
    config: dict[str, Any] = json.loads(path.read_bytes())
    if config.get("model_type") != "whisper":
        raise Refused("it is not a Whisper model in the Transformers format")
    return config


def convert(source: Path, target: Path) -> None:
    """Write an int8 model into the existing folder `target`."""
    config = read_config(source / "config.json")
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    with safe_open(source / WEIGHTS, framework="numpy") as weights:
        for scope, parts in _layout(config):
            _fill(index_spec(spec, scope), weights, parts)
        spec.encoder.position_encodings.encodings = weights.get_tensor("model.encoder.embed_positions.weight")
        spec.decoder.position_encodings.encodings = weights.get_tensor("model.decoder.embed_positions.weight")
        spec.decoder.embeddings.weight = weights.get_tensor("model.decoder.embed_tokens.weight")
    spec.decoder.projection.weight = spec.decoder.embeddings.weight

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    # Some tokenizers leave out the timestamp tokens, which still have rows in the weights.
    # One real token is empty, and CTranslate2 tells a multilingual model by it.
    tokens = {number: token for token, number in tokenizer.get_vocab().items()}
    spec.register_vocabulary([tokens.get(n, f"<|{n}|>") for n in range(config["vocab_size"])])
    generation = json.loads((source / "generation_config.json").read_bytes())
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())

    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _layout(config: dict[str, Any]) -> Iterator[tuple[str, list[str]]]:
    yield from _OUTSIDE_LAYERS.items()
    for side, layer in (("encoder", _ENCODER_LAYER), ("decoder", _DECODER_LAYER)):
        for n in range(config[f"{side}_layers"]):
            for scope, parts in layer.items():
                yield f"{side}/layer_{n}/{scope}", [f"{side}.layers.{n}.{part}" for part in parts]


def _fill(layer: Any, weights: Any, parts: list[str]) -> None:
    scales = [weights.get_tensor(f"model.{part}.weight") for part in parts]
    offsets = [
        np.zeros_like(scale[:, 0]) if part.endswith("k_proj") else weights.get_tensor(f"model.{part}.bias")
        for part, scale in zip(parts, scales, strict=True)
    ]
    if hasattr(layer, "gamma"):
        layer.gamma, layer.beta = scales[0], offsets[0]
    else:
        layer.weight, layer.bias = np.concatenate(scales), np.concatenate(offsets)
