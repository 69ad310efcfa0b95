"""The bytes that the library must give, from the gguf package and NumPy.

Those two leave NaN bits to the platform and do not define every block. In just these places their results are
replaced by what the library's contract says.
"""

import gguf
import numpy as np
import numpy.typing as npt
from tensors import Bytes

Floats = npt.NDArray[np.float32]

FORMATS = ("f16", "bf16", "q4_0", "q8_0")
CODES_OF_ZERO = {"q4_0": 0x88, "q8_0": 0x00}
LARGEST_CODE = {"q4_0": 8, "q8_0": 127}


def ggml_type(name: str) -> gguf.GGMLQuantizationType:
    return gguf.GGMLQuantizationType[name.upper()]


def block_shape(name: str) -> tuple[int, int]:
    """Elements and bytes in one block; a plain type has blocks of one element."""
    return gguf.GGML_QUANT_SIZES[ggml_type(name)]


@np.errstate(all="ignore")
def decode(name: str, data: Bytes) -> Floats:
    values: Floats = gguf.dequantize(data, ggml_type(name))
    bits, nan = values.view(np.uint32), np.isnan(values)
    if name == "f16":
        halves = data.view(np.uint16)[nan].astype(np.uint32)
        bits[nan] = (halves & 0x8000) << 16 | 0x7FC00000 | (halves & 0x3FF) << 13
    elif name in CODES_OF_ZERO:
        bits[nan] = 0x7FC00000
    return values


@np.errstate(all="ignore")
def encode(name: str, values: Floats) -> tuple[Bytes, bool]:
    """The encoded bytes, and whether the call must report bad data."""
    if name in CODES_OF_ZERO:
        return quantize(name, values)
    data = gguf.quantize(values, ggml_type(name)).view(np.uint8)
    if name == "f16":
        nan = np.isnan(values)
        bits = values.view(np.uint32)[nan]
        data.view(np.uint16)[nan] = bits >> 16 & 0x8000 | 0x7E00 | bits >> 13 & 0x3FF
    return data, False


def quantize(name: str, values: Floats) -> tuple[Bytes, bool]:
    n_elements, n_bytes = block_shape(name)
    # Adding +0 clears the sign of -0. In a block of zeros gguf takes the first as the extreme, while ggml takes +0.
    blocks = gguf.quantize(values + np.float32(0), ggml_type(name)).reshape(-1, n_bytes)
    scales, codes = blocks[:, :2].view(np.float16)[:, 0], blocks[:, 2:]

    largest = np.abs(values).reshape(-1, n_elements).max(axis=1)
    not_finite = ~np.isfinite(largest)
    no_inverse = np.isinf(1 / (largest / LARGEST_CODE[name]))
    codes[not_finite | no_inverse] = CODES_OF_ZERO[name]
    scales.view(np.uint16)[not_finite] = 0x7E00
    return blocks.reshape(-1), not np.isfinite(scales).all()
