"""Tests the model of every intrinsic that a tier's proofs used against the real instruction.

Each gets a wrapper in LLVM IR that loads its operands from a record, calls it and stores the result. The same
wrapper is compiled and run, and interpreted, on the same records.
"""

import platform
import random
import re
import signal
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ir import Module, Type
from machine import Machine
from memory import Memory
from models import Use
from terms import ProofError, const

from build import CHECKOUT, Target, run, tier_flags

POINTED_BYTES = 320  # a whole vector, or a gather's lane at any offset below 256


@dataclass
class ModelTest:
    target: Target
    intrinsics: list[str]
    emulated: bool
    result: str = "passed"
    detail: str = ""


def _in_memory(type_: Type) -> str:
    """A truth value travels as a byte."""
    return re.sub(r"\bi1\b", "i8", type_.text)


def _size(type_: Type) -> int:
    size = POINTED_BYTES if type_.text == "ptr" else sum(max(width // 8, 1) for _, width in type_.leaves)
    return size + -size % 16


def _wrapper(number: int, use: Use) -> str:
    lines, arguments, offset = [], [], 0

    def slot(type_: Type) -> str:
        nonlocal offset
        lines.append(f"%at{offset} = getelementptr i8, ptr %record, i64 {offset}")
        offset += _size(type_)
        return f"%at{offset - _size(type_)}"

    for i, (type_, literal) in enumerate(use.operands):
        value = literal or slot(type_)
        if not literal and type_.text != "ptr":
            lines.append(f"%loaded{i} = load {_in_memory(type_)}, ptr {value}, align 1")
            cast = "trunc" if type_.width == 1 else "bitcast"
            lines.append(f"{(value := f'%value{i}')} = {cast} {_in_memory(type_)} %loaded{i} to {type_.text}")
        arguments.append(f"{type_.text} {value}")
    lines.append(f"{'%result = ' * bool(use.type.leaves)}call {use.type.text} {use.callee}({', '.join(arguments)})")
    for i, type_ in enumerate(_results(use)):
        value = f"%member{i}" if use.type.members else "%result"
        if use.type.members:
            lines.append(f"{value} = extractvalue {use.type.text} %result, {i}")
        lines.append(
            f"%out{i} = {'zext' if type_.width == 1 else 'bitcast'} {type_.text} {value} to {_in_memory(type_)}"
        )
        lines.append(f"store {_in_memory(type_)} %out{i}, ptr {slot(type_)}, align 1")
    body = "".join(f"  {line}\n" for line in lines)
    return f"define void @wrapper{number}(ptr %record) {{\nentry:\n{body}  ret void\n}}\n"


def _results(use: Use) -> list[Type]:
    return [member for _, member in use.type.members] or [use.type] * bool(use.type.leaves)


def _lane(generator: random.Random, width: int) -> int:
    """Extremes, values near a power of two, shift counts and table indices of either sign, or anything."""
    near = generator.choice([0, 1 << (width - 1), 1 << generator.randrange(width), -1 << generator.randrange(width)])
    kinds = [1 << (width - 1), near + generator.randint(-1, 1), generator.randint(-width - 2, width + 2)]
    return generator.choice([*kinds, generator.getrandbits(width)]) % (1 << width)


def _record(generator: random.Random, use: Use) -> bytes:
    record = b""
    for type_ in (type_ for type_, literal in use.operands if not literal):
        width = max(type_.width, 8)
        lanes = [generator.getrandbits(1) if type_.width == 1 else _lane(generator, width) for _ in type_.leaves]
        if "gather" in use.callee:
            lanes = [lane % 256 for lane in lanes]
        if generator.random() < 0.25:  # some cases need every lane at once, such as a sum that saturates
            lanes = lanes[:1] * len(lanes)
        data = b"" if type_.text == "ptr" else b"".join(lane.to_bytes(width // 8, "little") for lane in lanes)
        record += data + generator.randbytes(_size(type_) - len(data))
    return record + generator.randbytes(sum(map(_size, _results(use))))


def _difference(machine: Machine, number: int, record: bytes, real: bytes) -> bool:
    """The model may leave bytes undefined, and then allows anything in them."""
    memory = Memory()
    address = memory.holding([const(byte, 8) for byte in record])
    machine.call(memory, f"wrapper{number}", address)
    modelled = memory.read(address, 8, len(record))
    return any(m.op == "const" and m.number != byte for m, byte in zip(modelled, real, strict=True))


def test_models(target: Target, uses: list[Use], samples: int) -> ModelTest:
    flags = tier_flags(target.tier)
    cpu = flags[0].removeprefix("--target=").partition("-")[0]
    test = ModelTest(target, [use.key for use in uses], emulated=cpu != platform.machine() or target.sve_bits > 0)
    table = ", ".join(f"ptr @wrapper{i}" for i in range(len(uses)))
    text = "\n".join(
        [
            f"@wrappers = constant [{len(uses)} x ptr] [{table}]",
            *dict.fromkeys(use.declaration for use in uses),
            *(_wrapper(i, use) for i, use in enumerate(uses)),
        ]
    )
    generator = random.Random(0)
    records = [(i, _record(generator, use)) for i, use in enumerate(uses) for _ in range(samples)]
    with tempfile.TemporaryDirectory() as folder:
        program = str(Path(folder, "driver"))
        driver = str(CHECKOUT / "tests/proofs/driver.c")
        run(["clang-19", *flags, "-O1", "-w", "-static", "-o", program, driver, "-x", "ir", "-"], text)
        length = f",sve-default-vector-length={target.sve_bits // 8}" * bool(target.sve_bits)
        command = [f"qemu-{cpu}", "-cpu", "max" + length] * test.emulated + [program]
        requests = b"".join(struct.pack("<II", i, len(record)) + record for i, record in records)
        done = subprocess.run(command, input=requests, capture_output=True, cwd=folder, check=False)
    if done.returncode == -signal.SIGILL:
        test.result, test.detail = "skipped", "this CPU lacks the instructions"
        return test
    if done.returncode:
        raise ProofError(f"the model test of {target} ended with status {done.returncode}")

    machine, at = Machine(Module(text, target.vscale)), 0
    for i, record in records:
        real, at = done.stdout[at : at + len(record)], at + len(record)
        if _difference(machine, i, record, real):
            test.result, test.detail = "failed", f"{uses[i].key} turns {record.hex()} into {real.hex()}"
            break
    return test
