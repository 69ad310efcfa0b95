"""Writes the modules, their inputs and their expected outputs."""

from pathlib import Path

import numpy as np

from . import inputs, library, onnx_models, stablehlo
from .library import Array


def _write_four_bit(folder: Path, pairs: Array) -> None:
    pairs.tofile(folder / "pairs.bin")
    library.fx(*pairs.T.copy())[0].tofile(folder / "products.bin")
    for kind in library.LIMB_TYPES:
        (folder / f"limbs_{kind}.onnx").write_bytes(onnx_models.mulsum_model(kind, len(pairs)))
        for name, limbs in zip("xy", library.expand(pairs, kind), strict=True):
            limbs.tofile(folder / f"{name}_{kind}.bin")


def _write_gate(folder: Path, entries: Array, amplitudes: Array, pairs: Array) -> None:
    for name, gate in stablehlo.GATES.items():
        (folder / f"{name}.mlir").write_text(stablehlo.gate_module(gate, len(pairs)))
    pa, pb = pairs.T.copy()
    names = [*stablehlo.ENTRIES, *stablehlo.COMPONENTS, "pa", "pb"]
    for name, values in zip(names, [*entries, *amplitudes, pa, pb], strict=True):
        np.save(folder / f"{name}.npy", values)
    results = [*library.gate_rows(entries, amplitudes), *library.fx(pa, pb)]
    for name, values in zip([*stablehlo.ROWS, "prod", "fx"], results, strict=True):
        values.tofile(folder / f"{name}.bin")


def _write_product(folder: Path, weight_parts: list[Array], limb_parts: list[Array]) -> None:
    """Each operand is a sum of parts that bf16 holds exactly. The device gets the sum, rounded to bf16."""
    folder.mkdir(exist_ok=True)
    for name, parts in ("w", weight_parts), ("a", limb_parts):
        library.to_bf16(np.array(parts, np.float32).sum(axis=0)).tofile(folder / f"{name}_bf16.bin")
    # A coefficient has four terms of at most 511 * 511, so these sums are exact in f32.
    partial = [library.limb8_matmul(weights, limbs) for weights in weight_parts for limbs in limb_parts]
    np.sum(partial, axis=0).tofile(folder / "c.bin")


def _write_eight_bit(folder: Path, entries: Array, amplitudes: Array, seed: int) -> None:
    (folder / "limbs_bf16.mlir").write_text(stablehlo.limb_module(amplitudes.shape[1]))
    weights, limbs = library.limb8_weights(entries), library.limb8_expand(amplitudes)
    _write_product(folder, [weights], [limbs])
    ninth = [
        library.to_bf16(256 * bits.astype(np.float32))
        for bits in (
            library.limb8_weights(inputs.ninth_bits(seed, *entries.shape)),
            library.limb8_expand(inputs.ninth_bits(seed, *amplitudes.shape)),
        )
    ]
    _write_product(folder / "nine_bit", [weights, ninth[0]], [limbs, ninth[1]])


def write_kit(folder: Path, seed: int = 0, batch: int = inputs.BATCH) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pairs, entries, amplitudes = inputs.pairs(seed, batch), inputs.entries(seed), inputs.amplitudes(seed, batch)
    _write_four_bit(folder, pairs)
    _write_gate(folder, entries, amplitudes, pairs)
    _write_eight_bit(folder, entries, amplitudes, seed)
