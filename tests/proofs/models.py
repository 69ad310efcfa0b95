"""The table of intrinsics, and the models of those that belong to no architecture.

An exact model gives the instruction's bits, and hardware.py tests it against the instruction. The others, for
floating point and for hints, say only which lanes a result comes from.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass

from ir import Instruction, Lanes, Module, Type
from memory import Memory
from terms import ProofError, Term, const, ite, known, opaque, sext, slt, ult, zext


@dataclass
class Call:
    name: str
    args: list[Lanes]
    type: Type
    memory: Memory
    vscale: int

    @property
    def width(self) -> int:
        return self.type.width

    @property
    def lanes(self) -> int:
        return len(self.type.leaves)

    def number(self, argument: int) -> int:
        return known(self.args[argument][0], f"an operand of {self.name}")


Run = Callable[[Call], Lanes]


@dataclass
class Model:
    run: Run
    exact: bool


class Use:
    """An intrinsic with the types and the literal operands that some proof gave it."""

    def __init__(self, module: Module, instruction: Instruction) -> None:
        self.callee, self.type = instruction.words[0], instruction.type
        self.declaration = module.declarations.get(self.callee[1:], "")
        self.operands = [
            (o.type, o.text if re.fullmatch(r"-?\d+|true|false", o.text) else "") for o in instruction.operands
        ]
        self.key = f"{self.callee}({', '.join(f'{t.text} {text}'.strip() for t, text in self.operands)})"


MODELS: dict[str, Model] = {}


def model(*names: str, exact: bool = True) -> Callable[[Run], Run]:
    def register(run: Run) -> Run:
        MODELS.update(dict.fromkeys(names, Model(run, exact)))
        return run

    return register


def lanewise(name: str, operation: Callable[..., Term]) -> None:
    model(name)(lambda call: [operation(*lanes) for lanes in zip(*call.args, strict=True)])


def short_name(name: str) -> str:
    """Without what only gives types or register widths: llvm.x86.avx512.psrav.d.512 is x86.psrav."""
    if name.startswith("asm "):
        return name.partition('",')[0] + '"'
    name = re.sub(r"(\.((nx)?v\d+)?([if]\d+|p0))+$", "", name.removeprefix("llvm.").removeprefix("aarch64."))
    return re.sub(r"^x86\.(?:(?:s?sse|avx)\d*\.)?(.*?)(\.[bwdq])?(\.(128|256|512))?$", r"x86.\1", name)


@functools.cache
def model_of(name: str) -> Model:
    if short_name(name) not in MODELS:
        raise ProofError(f"no model of {name}")
    return MODELS[short_name(name)]


def smin(a: Term, b: Term) -> Term:
    return ite(slt(a, b), a, b)


def smax(a: Term, b: Term) -> Term:
    return ite(slt(a, b), b, a)


def saturate(x: Term, width: int) -> Term:
    """Signed to signed."""
    limit = 1 << (width - 1)
    inside = ite(slt(x, limit), zext(x, width), const(limit - 1, width))
    return ite(slt(x, -limit), const(-limit, width), inside)


def long_product(a: Term, b: Term) -> Term:
    return sext(a, 2 * a.width) * sext(b, 2 * a.width)


def total(terms: Lanes) -> Term:
    return sum(terms[1:], terms[0])


def groups(lanes: Lanes, size: int) -> list[Lanes]:
    return [lanes[i : i + size] for i in range(0, len(lanes), size)]


def dot_products(sums: Lanes, a: Lanes, b: Lanes) -> Lanes:
    """Adds to each sum the products in its share of the lanes, which are already as wide as it is."""
    products = [x * y for x, y in zip(a, b, strict=True)]
    return [total([s, *g]) for s, g in zip(sums, groups(products, len(a) // len(sums)), strict=True)]


def is_active(mask: Term) -> bool:
    return bool(known(mask, "the mask of a memory access"))


def store_active(memory: Memory, address: Term, lanes: Lanes, mask: Lanes) -> Lanes:
    for i, (lane, m) in enumerate(zip(lanes, mask, strict=True)):
        if is_active(m):
            memory.write(address + i * lane.width // 8, [lane])
    return []


lanewise("smin", smin)
lanewise("smax", smax)


@model("vector.extract")
def _extract(call: Call) -> Lanes:
    """Only SVE's tuples use these two, so the index is scaled."""
    return call.args[0][call.number(1) * call.vscale :][: call.lanes]


@model("vector.insert")
def _insert(call: Call) -> Lanes:
    whole, part, _ = call.args
    start = call.number(2) * call.vscale
    return whole[:start] + part + whole[start + len(part) :]


@model("masked.load")
def _masked_load(call: Call) -> Lanes:
    (address,), _, mask, otherwise = call.args
    size = call.width // 8
    return [
        call.memory.read(address + i * size, call.width)[0] if is_active(m) else otherwise[i]
        for i, m in enumerate(mask)
    ]


@model("masked.store")
def _masked_store(call: Call) -> Lanes:
    lanes, (address,), _, mask = call.args
    return store_active(call.memory, address, lanes, mask)


@model("umul.with.overflow")
def _multiply_checked(call: Call) -> Lanes:
    (a,), (b,) = call.args
    return [a * b, ~ult(zext(a, 2 * a.width) * zext(b, 2 * a.width), 1 << a.width)]


@model("memcpy", exact=False)
def _copy(call: Call) -> Lanes:
    call.memory.write_bytes(call.args[0][0], call.memory.read_bytes(call.args[1][0], call.number(2)))
    return []


@model("memset", exact=False)
def _set(call: Call) -> Lanes:
    call.memory.write(call.args[0][0], call.args[1] * call.number(2))
    return []


@model("fma", exact=False)
def _fused(call: Call) -> Lanes:
    return [opaque("fma", call.width, *lanes) for lanes in zip(*call.args, strict=True)]


model("prefetch", exact=False)(lambda call: [])
# An empty asm statement ties a value to a register.
model("expect", 'asm ""', exact=False)(lambda call: [lane for arg in call.args for lane in arg][: call.lanes])
model("is.constant", exact=False)(lambda call: [const(call.args[0][0].op == "const", 1)])
