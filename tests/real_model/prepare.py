"""Sets up llama-server and a tiny chat model in .tools/, for `make test-model`. Skips what is there."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

TOOLS = Path(__file__).parents[2] / ".tools"
REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
WEIGHTS = TOOLS / "smollm2-135m-q8.gguf"
TEMPLATE = Path(__file__).with_name("template.jinja")


def llama_server():
    return shutil.which("llama-server") or shutil.which("llama-server", path=TOOLS / "llama" / "bin")


def install_llama_server():
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        sys.exit("Put llama.cpp's llama-server on PATH, or install micromamba so that it can be fetched.")
    print(f"Installing llama.cpp from conda-forge into {TOOLS / 'llama'}")
    channel = ["--override-channels", "--channel", "conda-forge"]
    subprocess.run([conda, "create", "-qy", "-p", TOOLS / "llama", *channel, "llama.cpp=*=cpu*"], check=True)


def convert(folder, target):
    """Write a Llama-architecture checkpoint as GGUF, with its matrices in 8 bits."""
    import gguf

    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(target, arch="llama")
    shape = {
        "num_hidden_layers": writer.add_block_count,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "max_position_embeddings": writer.add_context_length,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
        "rope_theta": writer.add_rope_freq_base,
    }
    for key, record in shape.items():
        record(config[key])

    tokens, _, kinds = zip(*gguf.BpeVocab(folder).all_tokens(), strict=True)
    controls = {token["id"] for token in json.loads((folder / "tokenizer.json").read_text())["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if at in controls else kind for at, kind in enumerate(kinds)]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)

    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in read_tensors(folder, config["hidden_size"] // config["num_attention_heads"]):
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def read_tensors(folder, head_size):
    import gguf
    import numpy as np
    import safetensors

    for name, tensor in safetensors.deserialize((folder / "model.safetensors").read_bytes()):
        stored = np.frombuffer(tensor["data"], np.uint8)
        weights = gguf.dequantize(stored, gguf.GGMLQuantizationType[tensor["dtype"]]).reshape(tensor["shape"])
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # The checkpoint rotates row i of a head with row i + half. llama.cpp wants the two adjacent.
            head, row = np.divmod(np.arange(len(weights)), head_size)
            weights = weights[head * head_size + row // 2 + row % 2 * (head_size // 2)]
        yield name, weights


def main():
    TOOLS.mkdir(exist_ok=True)
    if not llama_server():
        install_llama_server()
    if not WEIGHTS.exists():
        from huggingface_hub import snapshot_download

        print(f"Downloading {REPOSITORY} (270 MB) and converting it to {WEIGHTS}")
        files = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
        unfinished = WEIGHTS.with_suffix(".part")
        convert(Path(snapshot_download(REPOSITORY, allow_patterns=files)), unfinished)
        unfinished.rename(WEIGHTS)


if __name__ == "__main__":
    main()
