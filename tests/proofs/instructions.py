"""LLVM's instructions that only compute a value."""

from collections.abc import Callable

from ir import CASTS, FLOAT_CASTS, Instruction, Lanes, element_offset
from terms import (
    ProofError,
    Term,
    as_signed,
    binary,
    const,
    eq,
    ite,
    known,
    opaque,
    regroup,
    sext,
    sign,
    slt,
    ult,
    undefined,
    zext,
)

PREDICATES: dict[str, Callable[[Term, Term], Term]] = {
    "eq": eq,
    "ne": lambda a, b: ~eq(a, b),
    "ult": ult,
    "ugt": lambda a, b: ult(b, a),
    "ule": lambda a, b: ~ult(b, a),
    "uge": lambda a, b: ~ult(a, b),
    "slt": slt,
    "sgt": lambda a, b: slt(b, a),
    "sle": lambda a, b: ~slt(b, a),
    "sge": lambda a, b: ~slt(a, b),
}


def _shift(op: str, a: Term, count: Term) -> Term:
    """Unlike the vector instructions, these have no result for a count of the width or more."""
    return ite(ult(count, a.width), binary(op, a, count), opaque("poison " + op, a.width, a, count))


def _divide(op: str, a: Term, b: Term) -> Term:
    divisor = known(b, "a divisor")
    if a.op == "const" and divisor:
        x, y = (as_signed(a.number, a.width), as_signed(divisor, a.width)) if op[0] == "s" else (a.number, divisor)
        quotient = const(abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1), a.width)
    elif divisor.bit_count() == 1 and divisor >> (a.width - 1) == 0:
        shift = divisor.bit_length() - 1
        toward_zero = binary("ashr", ite(sign(a), a + (divisor - 1), a), shift)
        quotient = toward_zero if op[0] == "s" else binary("lshr", a, shift)
    else:
        raise ProofError(f"a division by {divisor}")
    return quotient if op.endswith("div") else a - quotient * b


def _member(instruction: Instruction) -> slice:
    """The lanes of the member that extractvalue or insertvalue names."""
    type_, start = instruction.operands[0].type, 0
    for index in map(int, instruction.words):
        members = [type_.element] * (index + 1) if type_.element else [member for _, member in type_.members]
        start += sum(len(member.leaves) for member in members[:index])
        type_ = members[index]
    return slice(start, start + len(type_.leaves))


def compute(instruction: Instruction, values: list[Lanes]) -> Lanes:
    op, first = instruction.op, values[0]
    if op in ("add", "sub", "mul", "and", "or", "xor"):
        return [binary(op, a, b) for a, b in zip(*values, strict=True)]
    if op == "icmp":
        return [PREDICATES[instruction.words[0]](a, b) for a, b in zip(*values, strict=True)]
    if op == "getelementptr":
        indices = [as_signed(known(index, "an index"), index.width) for (index,) in values[1:]]
        return [first[0] + element_offset(instruction.type, indices)]
    if op == "bitcast":
        return regroup(first, instruction.type.width)
    if op in CASTS:
        return [(sext if op == "sext" else zext)(lane, instruction.type.width) for lane in first]
    if op in ("shl", "lshr", "ashr"):
        return [_shift(op, a, b) for a, b in zip(*values, strict=True)]
    if op in ("udiv", "sdiv", "urem", "srem"):
        return [_divide(op, a, b) for a, b in zip(*values, strict=True)]
    if op == "select":
        conditions = first * (len(values[1]) // len(first))
        return [ite(c, a, b) for c, a, b in zip(conditions, values[1], values[2], strict=True)]
    if op == "shufflevector":
        both = first + values[1]
        return [both[i.number] if i.op == "const" else undefined(first[0].width) for i in values[2]]
    if op == "extractelement":
        return [first[known(values[1][0], "a lane number")]]
    if op == "insertelement":
        lane = known(values[2][0], "a lane number")
        return [values[1][0] if i == lane else old for i, old in enumerate(first)]
    if op == "extractvalue":
        return first[_member(instruction)]
    if op == "insertvalue":
        member = _member(instruction)
        return first[: member.start] + values[1] + first[member.stop :]
    if op == "freeze":
        return first
    # Nothing is known about floating point, except which lanes a result comes from.
    if op in FLOAT_CASTS:
        return [opaque(op, instruction.type.width, lane) for lane in first]
    if op in ("fadd", "fsub", "fmul", "fdiv", "fneg", "fcmp"):
        name, width = " ".join([op, *instruction.words]), 1 if op == "fcmp" else first[0].width
        return [opaque(name, width, *lanes) for lanes in zip(*values, strict=True)]
    raise ProofError(f"unknown instruction `{op}`")
