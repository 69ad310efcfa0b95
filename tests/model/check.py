"""Puts the tensors of a model file through the library on each tier, and compares bytes with gguf and NumPy.

A tensor is decoded to f32; those values are encoded as f16, bf16, q4_0 and q8_0, and each result is decoded again.
Exit status: 0 if everything matches, 1 if not, 2 if the file cannot be checked.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import expected
import numpy as np
from tensors import BadFile, Bytes, Tensor, read_tensors
from tier import Tier, TierError, shared_buffer

TYPES = ("f32", *expected.FORMATS)
CHUNK_ELEMENTS = 1 << 24  # bounds memory, and is enough for streaming stores


@dataclass(frozen=True)
class Call:
    source_type: str
    output_type: str
    first_element: int
    n_elements: int
    source: Bytes
    output: Bytes
    bad_data: bool = False

    @property
    def function(self) -> str:
        return f"sb_{self.source_type}_to_{self.output_type}"

    @property
    def has_status(self) -> bool:
        return self.source_type in expected.CODES_OF_ZERO or self.output_type in expected.CODES_OF_ZERO


def calls_for(tensor: Tensor) -> Iterator[Call]:
    raw = tensor.raw()
    block_elements, block_bytes = expected.block_shape(tensor.type)
    for first in range(0, tensor.n_elements, CHUNK_ELEMENTS):
        chunk = raw[first // block_elements * block_bytes :][: CHUNK_ELEMENTS // block_elements * block_bytes]
        values = expected.decode(tensor.type, chunk)
        if tensor.type != "f32":
            yield Call(tensor.type, "f32", first, values.size, chunk, values.view(np.uint8))
        for name in expected.FORMATS:
            n = values.size - values.size % expected.block_shape(name)[0]  # quantisers take whole blocks
            if n:
                encoded, bad_data = expected.encode(name, values[:n])
                if (tensor.type, name) == ("q4_0", "f16"):
                    yield Call("q4_0", "f16", first, n, chunk, encoded)
                yield Call("f32", name, first, n, values[:n].view(np.uint8), encoded, bad_data)
                yield Call(name, "f32", first, n, encoded, expected.decode(name, encoded).view(np.uint8))


def find_fault(tier: Tier, call: Call, shared_output: Bytes) -> str | None:
    output = shared_output[: call.output.size]
    np.invert(call.output, out=output)  # a byte that the library leaves unwritten must not match
    status = tier.call(call.function, call.n_elements, call.has_status)
    if bool(status) != call.bad_data:
        return f"status {status} for {'bad' if call.bad_data else 'good'} data"
    if np.array_equal(output, call.output):
        return None
    block_elements, block_bytes = expected.block_shape(call.output_type)
    block = int((output != call.output).argmax()) // block_bytes
    got, wanted = (data.reshape(-1, block_bytes)[block].tobytes().hex() for data in (output, call.output))
    return f"at element {call.first_element + block * block_elements}: bytes {got}, expected {wanted}"


def count_failures(tensors: list[Tensor], library: Path, tier_names: list[str]) -> Counter[str]:
    """For each tier, the number of tensors that differ. Prints the first difference of each tier."""
    source, output = shared_buffer(4 * CHUNK_ELEMENTS), shared_buffer(4 * CHUNK_ELEMENTS)
    tiers = [Tier(library, name, source, output) for name in tier_names]
    failures: Counter[str] = Counter()
    for index, tensor in enumerate(tensors, 1):
        if sys.stderr.isatty():
            print(f"tensor {index} of {len(tensors)}", end="\r", file=sys.stderr)
        failed = set()
        for call in calls_for(tensor):
            source[: call.source.size] = call.source
            for tier in tiers:
                if tier.name not in failed and (fault := find_fault(tier, call, output)):
                    failed.add(tier.name)
                    if not failures[tier.name]:
                        print(f"{tier.name}: {call.function} of {tensor.name!r}: {fault}")
        failures.update(failed)
    if sys.stderr.isatty():
        print(end="\033[K", file=sys.stderr, flush=True)
    return failures


def is_supported(tensor: Tensor) -> bool:
    return tensor.type in TYPES and tensor.n_elements > 0


def describe(tensors: list[Tensor]) -> str:
    counts = Counter(tensor.type if tensor.n_elements else "empty" for tensor in tensors)
    return ", ".join(f"{count} {name}" for name, count in counts.most_common()) or "none"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a GGUF or safetensors file")
    parser.add_argument("--library", type=Path, default=Path("build/libsamebits.so"))
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--tiers", nargs="+", help="the tiers to run, from samebits-check --tiers")
    action.add_argument("--open-only", action="store_true", help="only make sure that the file can be checked")
    args = parser.parse_args()

    try:
        tensors = read_tensors(args.file)
        checked = [tensor for tensor in tensors if is_supported(tensor)]
        skipped = [tensor for tensor in tensors if not is_supported(tensor)]
        if not checked:
            raise BadFile(f"nothing to check: no tensor of type {', '.join(TYPES)} (found {describe(skipped)})")
    except BadFile as error:
        print(" ".join(f"error: {args.file}: {error}".splitlines()), file=sys.stderr)
        return 2
    if args.open_only:
        return 0

    n_values = sum(tensor.n_elements for tensor in checked)
    print(f"{args.file.name}: checking {describe(checked)} tensors, {n_values:,} values; skipping {describe(skipped)}")
    sys.stdout.flush()
    try:
        failures = count_failures(checked, args.library, args.tiers)
    except TierError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    for tier in args.tiers:
        print(f"{tier:<12} {len(checked) - failures[tier]} match, {failures[tier]} differ, {len(skipped)} skipped")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
