"""Every module on every runtime that takes it, on the CPU."""

import tempfile
from pathlib import Path

from .check import check
from .errors import RunError
from .runtimes import Target
from .write import write_kit

STABLEHLO = {
    "gate.mlir": "==",
    "gate_m1.mlir": "!!",
    "gate_m2.mlir": "!!",
    "gate_m3.mlir": "!=",
    "limbs_bf16.mlir": "=!",
}
OUTCOMES = {"onnxruntime": {"limbs_f16.onnx": "==", "limbs_i32.onnx": "=="}, "iree": STABLEHLO, "xla": STABLEHLO}


def run_matrix() -> bool:
    verdicts = []
    with tempfile.TemporaryDirectory() as folder:
        write_kit(Path(folder))
        for runtime, outcomes in OUTCOMES.items():
            for name, expect in outcomes.items():
                try:
                    verdicts.append(check(Target(runtime, "cpu"), Path(folder, name), expect))
                except RunError as error:
                    print(f"{name} on {runtime} cpu: {error}")
                    verdicts.append(False)
    print(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
    return all(verdicts)
