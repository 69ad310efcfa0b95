"""The float mode, QuantizeLinear and DequantizeLinear against ONNX Runtime, byte for byte.

Usage: test_onnx_runtime.py LIBSAMEBITS. SAMEBITS_MAX_TIER picks the tier.
"""

import ctypes
import sys
import unittest
from ctypes import c_float, c_int32, c_size_t, c_void_p

import numpy as np
import onnxruntime
from onnx import helper, numpy_helper

library = ctypes.CDLL(sys.argv[1])
TYPES = {np.int8: ("i8", 1), np.uint8: ("u8", 2)}
SB_PER_COLUMN = 2


class Affine(ctypes.Structure):
    _fields_ = (("scale", c_float), ("zero_point", c_int32))


class FloatParams(ctypes.Structure):
    _fields_ = (
        ("affine", Affine),
        ("type", c_int32),
        ("bounds", c_void_p),
        ("axis", c_int32),
        ("channels", c_size_t),
        ("scales", c_void_p),
        ("zero_points", c_void_p),
    )


class Tile(ctypes.Structure):
    _fields_ = (
        ("src", c_void_p),
        ("src_stride_bytes", c_size_t),
        ("dst", c_void_p),
        ("dst_stride_bytes", c_size_t),
        ("rows", c_size_t),
        ("cols", c_size_t),
        ("row_bias", c_void_p),
        ("column_bias", c_void_p),
        ("first_channel", c_size_t),
    )


def run_node(operator, dtype, first, *constants):
    """One operator whose other inputs are constants."""
    names = [f"input{i}" for i in range(1 + len(constants))]
    graph = helper.make_graph(
        [helper.make_node(operator, names, ["output"])],
        operator,
        [helper.make_tensor_value_info(names[0], helper.np_dtype_to_tensor_dtype(first.dtype), first.shape)],
        [helper.make_tensor_value_info("output", helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), None)],
        [numpy_helper.from_array(np.asarray(value), name) for name, value in zip(names[1:], constants, strict=True)],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    return session.run(None, {names[0]: first})[0]


def run_flat(function, src, dtype, *parameters):
    dst = np.empty(src.shape, dtype)
    status = getattr(library, function)(
        c_void_p(src.ctypes.data), c_void_p(dst.ctypes.data), c_size_t(src.size), *parameters
    )
    assert status == 0, f"{function}: status {status}"
    return dst


def run_per_column(sums, bias, scales, zero_point, dtype):
    dst = np.empty(sums.shape, dtype)
    params = FloatParams(Affine(1, zero_point), TYPES[dtype][1], None, SB_PER_COLUMN, len(scales), scales.ctypes.data)
    plan = (ctypes.c_uint64 * 32)()  # larger than the struct
    tile = Tile(sums.ctypes.data, sums.strides[0], dst.ctypes.data, dst.strides[0], *sums.shape, None, bias.ctypes.data)
    assert library.sb_requant_float_prepare(ctypes.byref(params), plan) == 0
    assert library.sb_requant_float_2d(ctypes.byref(tile), plan) == 0
    return dst


class AgainstOnnxRuntime(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(1)

    def parameters(self):
        """Each type with powers of two, which give ties, and with other scales."""
        for dtype in TYPES:
            for scale in (1, 0.25, *np.exp(self.random.uniform(-12, 4, 6))):
                yield dtype, np.float32(scale), self.codes(dtype, None)

    def codes(self, dtype, shape):
        return self.random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)

    def test_quantize_linear(self):
        """NaN is left out: ONNX does not define it."""
        for dtype, scale, zero_point in self.parameters():
            ties = (np.arange(-300, 300, dtype=np.float32) + 0.5) * scale
            near_ties = (ties.view(np.int32)[:, None] + np.arange(-9, 10, dtype=np.int32)).view(np.float32)
            spread = self.random.normal(0, 90 * scale, 50000)
            values = np.concatenate(
                [near_ties.ravel(), spread, [0, -0.0, 1e30, -1e30, np.inf, -np.inf]], dtype=np.float32
            )
            ours = run_flat(f"sb_quantize_linear_{TYPES[dtype][0]}", values, dtype, Affine(scale, zero_point))
            np.testing.assert_array_equal(ours, run_node("QuantizeLinear", dtype, values, scale, zero_point))

    def test_dequantize_linear(self):
        for dtype, scale, zero_point in self.parameters():
            codes = np.arange(256, dtype=np.uint8).view(dtype)
            ours = run_flat(f"sb_dequantize_linear_{TYPES[dtype][0]}", codes, np.float32, Affine(scale, zero_point))
            self.assertEqual(
                ours.tobytes(), run_node("DequantizeLinear", np.float32, codes, scale, zero_point).tobytes()
            )

    def test_float_mode_after_a_matrix_product(self):
        """Weights keep to 7 bits, because ONNX Runtime's 16-bit sums saturate on CPUs without VNNI."""
        for dtype, scale, zero_point in self.parameters():
            a, b = self.codes(dtype, (200, 4)), self.codes(np.int8, (4, 131)) // 2
            a_scale, b_scale, y_scale = scale, np.float32(1 / 64), np.float32(scale * self.random.choice([2, 1.37]))
            theirs = run_node("QLinearMatMul", dtype, a, a_scale, dtype(0), b, b_scale, np.int8(0), y_scale, zero_point)
            affine = Affine(a_scale * b_scale / y_scale, zero_point)
            ours = run_flat("sb_requant_float", a.astype(np.int32) @ b, dtype, affine, TYPES[dtype][1], None)
            np.testing.assert_array_equal(ours, theirs)

    def test_float_mode_per_channel_with_a_bias(self):
        """A 1x1 convolution. Its biases reach 2^30, so that converting the sum to f32 rounds too."""
        for dtype, scale, zero_point in self.parameters():
            pixels, channels = 150, 93
            x, w = self.codes(dtype, (pixels, 4)), self.codes(np.int8, (4, channels)) // 2
            magnitudes = 2.0 ** self.random.integers(13, 31, channels)
            bias = (self.random.uniform(-1, 1, channels) * magnitudes).astype(np.int32)
            w_scales = (self.random.choice([64, 77.7], channels) / magnitudes).astype(np.float32)
            theirs = run_node(
                "QLinearConv", dtype, x.T.reshape(1, 4, pixels, 1).copy(), scale, dtype(0),
                w.T.reshape(channels, 4, 1, 1), w_scales, np.zeros(channels, np.int8), scale, zero_point, bias,
            )  # fmt: skip
            ours = run_per_column(x.astype(np.int32) @ w, bias, scale * w_scales / scale, zero_point, dtype)
            np.testing.assert_array_equal(ours, theirs.reshape(channels, pixels).T)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
