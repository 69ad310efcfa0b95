"""Compares the quantisers on each tier with ggml's own quantize_row_*_ref functions, byte for byte."""

import argparse
import ctypes
import sys
from collections.abc import Iterator
from pathlib import Path

import expected
import ml_dtypes
import numpy as np
import numpy.typing as npt
from tensors import read_tensors
from tier import Tier, shared_buffer

CHUNK_ELEMENTS = 1 << 22
Sample = tuple[str, npt.NDArray[np.float32]]


def generated() -> Iterator[Sample]:
    """Only data on which ggml is defined: finite, with scales that can be inverted and fit f16."""
    random = np.random.default_rng(0)
    shape = (1 << 15, 32)
    scales = np.exp2(random.uniform(-100, 14, (shape[0], 1)))
    normal = (random.standard_normal(shape) * scales).astype(np.float32)
    yield "normal values at every scale", normal
    yield "bf16 values, whose extremes tie", normal.astype(ml_dtypes.bfloat16).astype(np.float32)
    yield "sparse blocks and signed zeros", normal * (random.random(shape) < 0.03)
    for steps in 8, 127:
        halves = random.integers(-2 * steps, 2 * steps, shape, endpoint=True) / 2
        halves[:, 31] = steps
        yield f"exact ties in {steps} steps", halves.astype(np.float32)
        yield f"near ties in {steps} steps", (halves * scales / steps).astype(np.float32)


def from_model(path: Path) -> Iterator[Sample]:
    for tensor in read_tensors(path):
        yield tensor.name, expected.decode(tensor.type, tensor.raw())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, help="take every tensor of this file instead of generated data")
    parser.add_argument("--library", type=Path, default=Path("build/libsamebits.so"))
    parser.add_argument("--ggml", type=Path, required=True, help="libggml-base.so")
    parser.add_argument("--tiers", nargs="+", required=True)
    args = parser.parse_args()

    ggml = ctypes.CDLL(str(args.ggml.absolute()))
    source, output = shared_buffer(4 * CHUNK_ELEMENTS), shared_buffer(4 * CHUNK_ELEMENTS)
    tiers = [Tier(args.library, name, source, output) for name in args.tiers]
    n_samples = n_values = 0
    for name, sample in from_model(args.model) if args.model else generated():
        for first in range(0, sample.size, CHUNK_ELEMENTS):
            values = sample.reshape(-1)[first : first + CHUNK_ELEMENTS]
            source[: values.nbytes] = values.view(np.uint8)
            for block_type in "q4_0", "q8_0":
                block_elements, block_bytes = expected.block_shape(block_type)
                wanted = np.empty(values.size // block_elements * block_bytes, np.uint8)
                ggml[f"quantize_row_{block_type}_ref"](values.ctypes, wanted.ctypes, ctypes.c_int64(values.size))
                for tier in tiers:
                    got = np.invert(wanted, out=output[: wanted.size])  # an unwritten byte must not match
                    status = tier.call(f"sb_f32_to_{block_type}", values.size, has_status=True)
                    if status or not np.array_equal(got, wanted):
                        n_wrong = (got != wanted).sum()
                        print(f"{tier.name}: {block_type} of {name}: status {status}, {n_wrong} bytes differ")
                        return 1
        n_samples += 1
        n_values += sample.size
    print(f"{n_samples} tensors, {n_values:,} values: ggml's q4_0 and q8_0 bytes on {', '.join(args.tiers)}")
    return 0 if n_values else 1


if __name__ == "__main__":
    sys.exit(main())
