"""Converts a Llama-architecture model with SmolLM's tokeniser to a GGUF file in which every matrix is Q4_0."""

import argparse
import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (gives NumPy the bfloat16 type that safetensors asks it for)
import numpy as np
import numpy.typing as npt
from safetensors.numpy import load_file


def add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokeniser(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokeniser = json.loads((folder / "tokenizer.json").read_bytes())
    ids = tokeniser["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokeniser["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def pair_rotary_rows(matrix: npt.NDArray[np.float32], head_size: int) -> npt.NDArray[np.float32]:
    """The source rotates row i of a head with row i + head_size / 2; llama.cpp rotates neighbours."""
    halves = matrix.reshape(-1, 2, head_size // 2, matrix.shape[1])
    return halves.transpose(0, 2, 1, 3).reshape(matrix.shape)


def add_tensors(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    """A model with tied embeddings has no output matrix: llama.cpp multiplies by a copy of the embeddings."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for source_name, stored in load_file(folder / "model.safetensors").items():
        name = names.get_name(source_name, try_suffixes=(".weight",))
        if name is None:
            raise SystemExit(f"llama.cpp has no name for the tensor {source_name}")
        values = stored.astype(np.float32)
        if name.endswith(("attn_q.weight", "attn_k.weight")):
            values = pair_rotary_rows(values, config["hidden_size"] // config["num_attention_heads"])
        ggml_type = gguf.GGMLQuantizationType.Q4_0 if values.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(name, gguf.quantize(values, ggml_type), raw_dtype=ggml_type)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds config.json, tokenizer.json and model.safetensors")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()

    config = json.loads((args.folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(args.output, "llama")
    add_shape(writer, config)
    add_tokeniser(writer, args.folder)
    add_tensors(writer, args.folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
