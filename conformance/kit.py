"""Reads a written kit: the calls that each module takes, and what they should return."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from ml_dtypes import bfloat16
from numpy.typing import DTypeLike

from . import inputs, library, stablehlo
from .errors import UsageError
from .library import LIMB8_DEPTH, LIMB8_ROWS, SUMS, TERMS, Array


@dataclass(frozen=True)
class Call:
    label: str
    function: str
    arguments: list[Array]
    expected: dict[str, Array]


@dataclass(frozen=True)
class Kit:
    folder: Path
    batch: int = inputs.BATCH

    def _existing(self, name: str) -> Path:
        path = self.folder / name
        if not path.is_file():
            raise UsageError(f"{path} is missing; `scripts/conformance write {self.folder}` makes it")
        return path

    def raw(self, name: str, dtype: DTypeLike, *shape: int) -> Array:
        path = self._existing(name)
        size, wanted = path.stat().st_size, math.prod(shape) * np.dtype(dtype).itemsize
        if size != wanted:
            raise UsageError(f"{path} has {size} bytes, not {wanted}; write the kit again")
        return np.fromfile(path, dtype).reshape(shape)

    def npy(self, name: str, *shape: int) -> Array:
        path = self._existing(f"{name}.npy")
        try:
            values: Array = np.load(path)
        except (ValueError, EOFError) as error:
            raise UsageError(f"{path} is damaged; write the kit again") from error
        if values.dtype != np.int32 or values.shape != shape:
            raise UsageError(f"{path} is not int32 of shape {list(shape)}; write the kit again")
        return values

    def _int64(self, *names: str) -> dict[str, Array]:
        return {name: self.raw(f"{name}.bin", np.int64, self.batch) for name in names}

    def products(self) -> Array:
        return self.raw("products.bin", np.int64, self.batch)

    def mulsum(self, kind: str) -> Call:
        x, y = (self.raw(f"{name}_{kind}.bin", library.LIMB_TYPES[kind], self.batch, SUMS, TERMS) for name in "xy")
        return Call("sums", "", [x, y], {"z": library.mulsum(x, y, kind)})

    def rows(self) -> Call:
        entries = [self.npy(name) for name in stablehlo.ENTRIES]
        amplitudes = [self.npy(name, self.batch) for name in stablehlo.COMPONENTS]
        return Call("rows", "rows", entries + amplitudes, self._int64(*stablehlo.ROWS))

    def probe(self) -> Call:
        return Call("probe", "probe", [self.npy(name, self.batch) for name in ("pa", "pb")], self._int64("prod", "fx"))

    def coefficients(self, label: str = "eight-bit", subfolder: str = ".") -> Call:
        weights = self.raw(f"{subfolder}/w_bf16.bin", bfloat16, LIMB8_ROWS, LIMB8_DEPTH)
        limbs = self.raw(f"{subfolder}/a_bf16.bin", bfloat16, LIMB8_DEPTH, self.batch)
        expected = self.raw(f"{subfolder}/c.bin", np.float32, LIMB8_ROWS, self.batch)
        return Call(label, "coefficients", [weights, limbs], {"c": expected})


def onnx_kind(module: Path) -> str:
    for kind in library.LIMB_TYPES:
        if module.name.startswith(f"limbs_{kind}"):
            return kind
    raise UsageError(f"{module}: the name of an ONNX model must start with limbs_f16 or limbs_i32")


def calls_for(module: Path) -> list[Call]:
    """A module's name says what it is, and its data lies beside it."""
    kit = Kit(module.parent)
    if module.suffix == ".onnx":
        return [kit.mulsum(onnx_kind(module))]
    if module.name.startswith("limbs"):
        return [kit.coefficients(), kit.coefficients("nine-bit", "nine_bit")]
    return [kit.rows(), kit.probe()]
