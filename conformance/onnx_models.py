"""The multiply-sum of four-bit limbs as an ONNX model."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from .library import LIMB_TYPES, SUMS, TERMS


def mulsum_model(kind: str, batch: int) -> bytes:
    element = helper.np_dtype_to_tensor_dtype(np.dtype(LIMB_TYPES[kind]))
    graph = helper.make_graph(
        [
            helper.make_node("Mul", ["x", "y"], ["terms"]),
            helper.make_node("ReduceSum", ["terms", "axes"], ["z"], keepdims=0),
        ],
        f"limbs_{kind}",
        [helper.make_tensor_value_info(name, element, [batch, SUMS, TERMS]) for name in ("x", "y")],
        [helper.make_tensor_value_info("z", element, [batch, SUMS])],
        [numpy_helper.from_array(np.array([2], np.int64), "axes")],
    )
    # The oldest file format that has opset 17, which the most device toolchains read.
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 17)], producer_name="samebits")
    onnx.checker.check_model(model, full_check=True)
    return bytes(model.SerializeToString())
