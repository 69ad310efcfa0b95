"""The C library's limb and gate functions, on NumPy arrays."""

import ctypes
import functools
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from ml_dtypes import bfloat16
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]

SUMS, TERMS = 15, 8
LIMB8_ROWS, LIMB8_DEPTH = 112, 16
BAD_TOTAL = -(2**63)
LIMB_TYPES: dict[str, DTypeLike] = {"f16": np.float16, "i32": np.int32}


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(os.environ["SAMEBITS_LIBRARY"])
    library.sb_active_tier.restype = library.sb_status_string.restype = ctypes.c_char_p
    return library


def active_tier() -> str:
    return str(_library().sb_active_tier().decode())


def bind(name: str, *arguments: Array | int) -> Callable[[], int]:
    """A call of sb_<name> whose arguments are already converted. It keeps the arrays alive."""
    assert all(isinstance(argument, int) or argument.flags.c_contiguous for argument in arguments)
    converted = [ctypes.c_size_t(a) if isinstance(a, int) else a.ctypes.data_as(ctypes.c_void_p) for a in arguments]
    return functools.partial(getattr(_library(), f"sb_{name}"), *converted)


def expand(pairs: Array, kind: str) -> tuple[Array, Array]:
    x, y = np.empty((2, len(pairs), SUMS, TERMS), LIMB_TYPES[kind])
    bind(f"limb_expand_{kind}", pairs, x, y, len(pairs))()
    return x, y


def mulsum(x: Array, y: Array, kind: str) -> Array:
    z = np.empty(x.shape[:-1], LIMB_TYPES[kind])
    bind(f"limb_mulsum_{kind}", x, y, z, z.size)()
    return z


def recombine(z: Array, kind: str) -> tuple[Array, str]:
    """The totals, and the library's sentence for its status."""
    products = np.empty(len(z), np.int64)
    status = bind(f"limb_recombine_{kind}", z, products, len(z))()
    return products, _library().sb_status_string(status).decode()


def fx(a: Array, b: Array) -> tuple[Array, Array]:
    products, rounded = np.empty((2, len(a)), np.int64)
    bind("fx", a, b, products, rounded, len(a))()
    return products, rounded


def gate_rows(entries: Array, amplitudes: Array) -> Array:
    rows = np.empty(amplitudes.shape, np.int64)
    bind("gate_rows", entries, amplitudes, rows, amplitudes.shape[1])()
    return rows


def limb8_weights(entries: Array) -> Array:
    weights = np.empty((LIMB8_ROWS, LIMB8_DEPTH), bfloat16)
    bind("limb8_weights", entries, weights)()
    return weights


def limb8_expand(amplitudes: Array) -> Array:
    limbs = np.empty((LIMB8_DEPTH, amplitudes.shape[1]), bfloat16)
    bind("limb8_expand", amplitudes, limbs, amplitudes.shape[1])()
    return limbs


def limb8_matmul(weights: Array, limbs: Array) -> Array:
    coefficients = np.empty((LIMB8_ROWS, limbs.shape[1]), np.float32)
    bind("limb8_matmul", weights, limbs, coefficients, limbs.shape[1])()
    return coefficients


def to_bf16(values: Array) -> Array:
    rounded = np.empty(values.shape, bfloat16)
    bind("f32_to_bf16", values, rounded, values.size)()
    return rounded
