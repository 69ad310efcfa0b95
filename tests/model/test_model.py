"""Tests of the model check and of scripts/run's handling of its file, on small generated files."""

import contextlib
import os
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import gguf
import ml_dtypes
import numpy as np
from safetensors.numpy import save_file
from tensors import BadFile, read_tensors

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "build/libsamebits.so"
TIERS = subprocess.check_output([ROOT / "build/samebits-check", "--tiers"], text=True).split()
TYPE = gguf.GGMLQuantizationType
WEIGHTS = np.random.default_rng(1).normal(size=(5, 256)).astype(np.float32)


def write_gguf(path, tensors, **options):
    writer = gguf.GGUFWriter(path, "test", **options)
    writer.add_array("numbers", [1234567] * 3)
    writer.add_array("words", ["one", "two"])
    for index, (ggml_type, data) in enumerate(tensors):
        writer.add_tensor(f"tensor{index}", data, raw_dtype=ggml_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def check(path, tiers=TIERS, library=LIBRARY):
    command = [sys.executable, ROOT / "tests/model/check.py", path, "--library", library, "--tiers", *tiers]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


class InTemporaryFolder(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))


class GoodFiles(InTemporaryFolder):
    def assert_matches(self, path, n_matched, n_skipped):
        result = check(path)
        self.assertEqual((result.returncode, result.stderr), (0, ""), result.stdout)
        for tier in TIERS:
            self.assertRegex(result.stdout, rf"(?m)^{tier} +{n_matched} match, 0 differ, {n_skipped} skipped$")

    def test_safetensors_with_an_odd_name(self):
        tensors = {
            "f32": WEIGHTS,
            "f16": WEIGHTS.astype(np.float16),
            "bf16": WEIGHTS.astype(ml_dtypes.bfloat16),
            "partial block": WEIGHTS[0, :45],
            "scalar": np.array(1.5, np.float32),
            "empty": np.zeros((0, 4), np.float32),
            "integers": np.arange(7),
        }
        save_file(tensors, "my model.GGUF")
        self.assert_matches("my model.GGUF", 5, 2)

    def test_gguf_without_an_extension(self):
        types = (TYPE.F32, TYPE.F16, TYPE.BF16, TYPE.Q4_0, TYPE.Q8_0, TYPE.Q5_0)
        write_gguf("model", [(ggml_type, gguf.quantize(WEIGHTS, ggml_type)) for ggml_type in types])
        self.assert_matches("model", 5, 1)

    def test_values_that_gguf_and_numpy_leave_open(self):
        random = np.random.default_rng(2)
        halves = np.arange(1 << 16, dtype=np.uint16).view(np.uint8)
        extremes = np.array([[-0.0], [1e-45], [1e-38], [1e-37], [1e7], [3e38], [np.inf], [np.nan]], np.float32)
        tensors = [
            (TYPE.F16, halves),
            (TYPE.BF16, halves),
            (TYPE.F32, random.integers(0, 256, 1 << 16, np.uint8)),
            (TYPE.F32, extremes * np.linspace(0.5, 1, 32, dtype=np.float32)),
            (TYPE.Q4_0, random.integers(0, 256, (2048, 18), np.uint8)),
            (TYPE.Q8_0, random.integers(0, 256, (2048, 34), np.uint8)),
        ]
        write_gguf("edges.gguf", tensors)
        self.assert_matches("edges.gguf", 6, 0)


class WrongLibraries(InTemporaryFolder):
    def assert_fails(self, replacement, message, tiers=TIERS[-1:]):
        """Replaces one function of the library."""
        link = ["-Wl,--no-as-needed", LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}"]
        Path("wrong.c").write_text(replacement)
        subprocess.run(["cc", "-shared", "-fPIC", "-o", "wrong.so", "wrong.c", *link], check=True)
        save_file({"weights": WEIGHTS}, "model")
        result = check("model", tiers, "wrong.so")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout + result.stderr, message)

    def test_truncation_instead_of_rounding(self):
        self.assert_fails(
            "void sb_f32_to_bf16(unsigned *src, short *dst, long n) { while (n--) dst[n] = src[n] >> 16; }",
            r"(?s)sb_f32_to_bf16 of 'weights': at element \d+.* 0 match, 1 differ",
        )

    def test_unwritten_output(self):
        self.assert_fails("void sb_f16_to_f32(void) {}", "sb_f16_to_f32 of 'weights': at element 0")

    def test_wrong_status(self):
        self.assert_fails("int sb_f32_to_q8_0(void) { return 3; }", "status 3 for good data")

    def test_crash(self):
        self.assert_fails("#include <unistd.h>\nvoid sb_f32_to_f16(void) { _exit(9); }", "ended with status 9")

    def test_another_tier_than_was_asked_for(self):
        self.assert_fails('const char *sb_active_tier(void) { return "other"; }', "chose other instead")


class BadFiles(InTemporaryFolder):
    def assert_refused(self, name, reason):
        result = subprocess.run([ROOT / "scripts/run", name], capture_output=True, text=True, timeout=300, check=False)
        self.assertEqual((result.returncode, result.stdout), (2, ""), result.stderr)
        self.assertRegex(result.stderr, rf"\A[^\n]*{name}: [^\n]*{reason}[^\n]*\n\Z")

    def test_not_a_file(self):
        os.mkdir("folder")
        os.mkfifo("pipe")
        self.assert_refused("missing.gguf", "no such file")
        self.assert_refused("folder", "not a regular file")
        self.assert_refused("pipe", "not a regular file")

    def test_foreign_content(self):
        for content, reason in [
            (b"", "empty"),
            (b"PK\3\4" + bytes(100), "neither"),
            (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "Git LFS pointer"),
        ]:
            Path("a model.gguf").write_bytes(content)
            self.assert_refused("a model.gguf", reason)

    def test_nothing_to_check(self):
        save_file({"integers": np.arange(7)}, "model.safetensors")
        self.assert_refused("model.safetensors", "nothing to check.*1 i64")

    def test_big_endian(self):
        write_gguf("model.gguf", [(TYPE.F32, WEIGHTS.copy())], endianess=gguf.GGUFEndian.BIG)
        self.assert_refused("model.gguf", "big-endian")

    def test_array_longer_than_the_file(self):
        write_gguf("model.gguf", [(TYPE.F32, WEIGHTS)])
        path = Path("model.gguf")
        path.write_bytes(path.read_bytes().replace(struct.pack("<Qi", 3, 1234567), struct.pack("<Qi", 1 << 60, 0)))
        self.assert_refused("model.gguf", "damaged")

    def test_every_truncation(self):
        write_gguf("model.gguf", [(TYPE.F32, WEIGHTS[0, :32])])
        save_file({"weights": WEIGHTS[0, :32]}, "model.safetensors")
        for name in "model.gguf", "model.safetensors":
            content = Path(name).read_bytes()
            for length in range(len(content)):
                Path(name).write_bytes(content[:length])
                with self.assertRaises(BadFile, msg=f"{name} cut at {length}"):
                    read_tensors(Path(name))
            self.assert_refused(name, "truncated")
