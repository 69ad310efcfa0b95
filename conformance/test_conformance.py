"""Tests of the kit that need only ONNX Runtime. tests/steps/50-conformance runs them."""

import contextlib
import io
import shutil
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
import onnx
from ml_dtypes import bfloat16

from conformance.__main__ import main
from conformance.kit import Kit

# Stands in for IREE. It returns wrong rows, as a mutant would, and then does PROBE.
FAKE_IREE = """
import os, resource, signal, time
import numpy as np
from unittest.mock import Mock
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
def zeros(count, size=16384):
    return (Mock(to_host=lambda: np.zeros(size, np.int64)),) * count
get_device = Config = VmModule = asdevicearray = Mock()
def load_vm_module(*_):
    return {"rows": lambda *_: zeros(4), "probe": lambda *_: PROBE}
"""


def run(*arguments):
    output = io.StringIO()
    argv = ["conformance", *map(str, arguments)]
    with mock.patch("sys.argv", argv), contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        try:
            status = main()
        except SystemExit as stop:
            status = stop.code
    return status, output.getvalue()


class KitTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.kit = Kit(cls.folder)
        assert run("write", cls.folder)[0] == 0

    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def expect(self, status, text, *arguments):
        got, output = run(*arguments)
        self.assertIn(text, output)
        self.assertEqual(got, status, output)

    def test_onnx_models_pass_the_full_checker_and_are_exact(self):
        for kind in "f16", "i32":
            model = self.folder / f"limbs_{kind}.onnx"
            onnx.checker.check_model(model, full_check=True)
            self.expect(0, "products: exact", "check", "onnxruntime", "cpu", model, "==")

    def test_a_wrong_onnx_model_is_another_outcome(self):
        model = onnx.load(self.folder / "limbs_f16.onnx")
        model.graph.node[0].op_type = "Add"
        onnx.save(model, self.folder / "limbs_f16_add.onnx")
        self.expect(
            1, "!! but == was expected", "check", "onnxruntime", "cpu", self.folder / "limbs_f16_add.onnx", "=="
        )

    def test_expected_values_match_python_integers_and_hold_ties(self):
        a, b = self.kit.raw("pairs.bin", np.int32, self.kit.batch, 2).astype(object).T
        self.assertEqual(list(self.kit.products()), list(a * b))
        self.assertEqual(list(self.kit.probe().expected["fx"]), list((a * b + 2**29) >> 30))
        self.assertLessEqual({2**62, -(2**62) + 2**31, 2**29, -(2**29)}, set(a * b))

    def test_only_nine_bit_limbs_lose_bits(self):
        for subfolder, exact in (".", True), ("nine_bit", False):
            call = self.kit.coefficients("", subfolder)
            weights, limbs = (values.astype(np.float64) for values in call.arguments)
            self.assertEqual(call.arguments[0].dtype, bfloat16)
            self.assertEqual(np.array_equal(weights @ limbs, call.expected["c"]), exact)
            # Rounding moves a limb by at most 1, and a coefficient has four terms.
            self.assertLessEqual(np.abs(weights @ limbs - call.expected["c"]).max(), 4 * 1023)

    def test_the_seed_decides_the_inputs(self):
        for seed, same in (0, True), (1, False):
            run("write", self.scratch, "--seed", seed)
            self.assertEqual(np.array_equal(Kit(self.scratch).products(), self.kit.products()), same)

    def test_verify_names_the_first_wrong_pair(self):
        file = self.scratch / "z.bin"
        for kind in "i32", "f16":
            z = self.kit.mulsum(kind).expected["z"]
            # Other coefficients with the same total are right too.
            z[7, :2] += np.array([16, -1], z.dtype)
            z.tofile(file)
            self.expect(0, "all 16384 products are exact", "verify", self.folder, file)
            z[[9000, 16383], 3] += 1
            z.tofile(file)
            self.expect(1, "2 of 16384 products differ; the first is pair 9000", "verify", self.folder, file)
        for value, cause in (0.5, "not an integer"), (np.nan, "not an integer"), (4096, "does not fit"):
            z[5, 14] = value
            z.tofile(file)
            self.expect(1, cause, "verify", self.folder, file)

    def test_usage_errors(self):
        gate, short = self.folder / "gate.mlir", self.scratch / "z.bin"
        short.write_bytes(bytes(10))
        self.expect(2, "has 10 bytes, but a raw z of [16384,15] has 491520 as f16", "verify", self.folder, short)
        self.expect(2, "No such file", "verify", self.folder, self.scratch / "absent")
        self.expect(2, "invalid choice", "check", "tflite", "cpu", gate, "==")
        self.expect(2, "invalid choice", "check", "iree", "cpu", gate, "=")
        self.expect(2, "no such file", "check", "iree", "cpu", self.folder / "absent.mlir", "!!")
        self.expect(2, "cannot take", "check", "onnxruntime", "cpu", gate, "!!")
        alone = shutil.copy(gate, self.scratch)
        self.expect(2, "e0.npy is missing", "check", "xla", "cpu", alone, "!!")
        (self.scratch / "e0.npy").write_bytes(b"")
        self.expect(2, "e0.npy is damaged", "check", "xla", "cpu", alone, "!!")

    def test_a_bad_device_or_model_says_so(self):
        model, broken = self.folder / "limbs_f16.onnx", self.folder / "limbs_f16_broken.onnx"
        broken.write_bytes(model.read_bytes()[:40])
        self.expect(1, "cannot open device 'abacus'", "check", "onnxruntime", "abacus", model, "!!")
        self.expect(1, "cannot load", "check", "onnxruntime", "cpu", broken, "!!")

    def expect_of_mutant(self, status, text, runtime_source, *options):
        package = Path(tempfile.mkdtemp(dir=self.scratch), "iree")
        package.mkdir()
        (package / "__init__.py").touch()
        (package / "compiler.py").write_text("def compile_file(*_, **__): pass")
        (package / "runtime.py").write_text(runtime_source)
        with mock.patch("sys.path", [str(package.parent), *sys.path]):
            self.expect(status, text, "check", "iree", "cpu", self.folder / "gate_m1.mlir", "!!", *options)

    def test_a_run_that_crashes_is_not_a_caught_mutant(self):
        self.expect_of_mutant(0, "!! as expected", FAKE_IREE.replace("PROBE", "zeros(2)"))
        for probe, text in [
            ("os.kill(os.getpid(), signal.SIGSEGV)", "crashed: Segmentation fault"),
            ("os._exit(0)", "stopped early, with status 0"),
            ("1 / 0", "failed while running probe"),
            ("zeros(2, 5)", "probe returned int64[5], int64[5], not int64[16384]"),
        ]:
            with self.subTest(probe):
                self.expect_of_mutant(1, text, FAKE_IREE.replace("PROBE", probe))
        self.expect_of_mutant(1, "did not finish", FAKE_IREE.replace("PROBE", "time.sleep(600)"), "--timeout", 1)
        self.expect_of_mutant(1, "the runtime is missing", "raise ModuleNotFoundError('iree.runtime')")
