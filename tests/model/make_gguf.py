"""Writes the tensors of a model file as a GGUF file, matrices as Q4_0 and the rest as F32, with the gguf package."""

import argparse
from pathlib import Path

import expected
import gguf
from tensors import read_tensors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a safetensors file")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()

    writer = gguf.GGUFWriter(args.output, "tensors-only")
    for tensor in read_tensors(args.source):
        values = tensor.load().astype("float32")
        is_matrix = values.ndim == 2 and values.shape[1] % 32 == 0
        ggml_type = expected.ggml_type("q4_0" if is_matrix else "f32")
        writer.add_tensor(tensor.name, gguf.quantize(values, ggml_type), raw_dtype=ggml_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
