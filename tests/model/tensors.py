"""Reads the tensors of a GGUF or safetensors file, which is recognised by its content."""

import math
import os
import stat
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import gguf
import ml_dtypes  # noqa: F401  (gives NumPy the bfloat16 type that safetensors asks it for)
import numpy as np
import numpy.typing as npt
from safetensors import SafetensorError, safe_open

Bytes = npt.NDArray[np.uint8]


class BadFile(Exception):
    """The file cannot be checked; the message says why."""


@dataclass(frozen=True)
class Tensor:
    name: str
    type: str  # in lower case: f32, bf16, q4_0, ...
    n_elements: int
    load: Callable[[], npt.NDArray[Any]]

    def raw(self) -> Bytes:
        return self.load().reshape(-1).view(np.uint8)


class BoundedGGUFReader(gguf.GGUFReader):
    """GGUFReader takes a short read for an empty value, so that a cut or damaged array can keep it busy for hours."""

    def _require(self, end: int) -> None:
        if end > len(self.data):
            raise BadFile(f"truncated or damaged GGUF file: it has {len(self.data)} bytes and needs at least {end}")

    def _get(
        self, offset: int, dtype: npt.DTypeLike, count: int = 1, override_order: Literal["I", "S", "<"] | None = None
    ) -> npt.NDArray[Any]:
        if self.byte_order != "I":
            raise BadFile("big-endian GGUF files are not supported")
        self._require(int(offset) + int(count) * np.dtype(dtype).itemsize)
        return np.frombuffer(self.data, dtype, int(count), int(offset))

    def _get_field_parts(self, orig_offs: int, raw_type: int) -> Any:
        if int(raw_type) == gguf.GGUFValueType.ARRAY:
            self._require(orig_offs + int(self._get(orig_offs + 4, np.uint64)[0]))
        return super()._get_field_parts(orig_offs, raw_type)


def read_gguf(path: Path) -> list[Tensor]:
    try:
        tensors = BoundedGGUFReader(path).tensors
    except (ValueError, LookupError, OverflowError, RecursionError) as error:
        raise BadFile(f"damaged or unsupported GGUF file: {error}") from error
    return [Tensor(t.name, t.tensor_type.name.lower(), t.n_elements, t.data.view) for t in tensors]


def read_safetensors(path: Path) -> list[Tensor]:
    try:
        file: Any = safe_open(path, framework="numpy")
    except SafetensorError as error:
        raise BadFile(f"truncated or damaged safetensors file: {error}") from error
    headers = {name: file.get_slice(name) for name in file.offset_keys()}
    return [
        Tensor(name, header.get_dtype().lower(), math.prod(header.get_shape()), partial(file.get_tensor, name))
        for name, header in headers.items()
    ]


def read_tensors(path: Path) -> list[Tensor]:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise BadFile("not a regular file")
        with path.open("rb") as file:
            head = file.read(64)
    except OSError as error:
        raise BadFile(error.strerror) from error
    if not head:
        raise BadFile("the file is empty")
    if head.startswith(b"GGUF"):
        return read_gguf(path)
    if head.startswith(b"version https://git-lfs"):
        raise BadFile("this is a Git LFS pointer, not the model; run `git lfs pull` to get it")
    if head[4:9] == b"\0\0\0\0{":  # a 64-bit length, then JSON
        return read_safetensors(path)
    raise BadFile("neither a GGUF nor a safetensors file")
