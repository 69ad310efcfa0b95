"""The x86 intrinsics that clang does not turn into plain LLVM instructions."""

from functools import partial

from ir import Lanes
from models import Call, dot_products, groups, lanewise, model, saturate, total
from terms import Term, binary, bits, concat, const, ite, known, opaque, regroup, sext, sign, zext

# A count of the lane's width or more shifts everything out, as in SMT-LIB.
for _name, _op in (("psll", "shl"), ("psrl", "lshr"), ("psra", "ashr")):
    lanewise(f"x86.{_name}v", partial(binary, _op))


@model("x86.pslli", "x86.psrli", "x86.psrai")
def _shift_all(call: Call) -> Lanes:
    op = "shl" if "pslli" in call.name else "lshr" if "psrli" in call.name else "ashr"
    count = call.args[1][0]
    count = ite(binary("ult", count, call.width), zext(count, call.width), const(call.width, call.width))
    return [binary(op, lane, count) for lane in call.args[0]]


for _name in ("x86.pblendvb", "x86.blendv.ps", "x86.blendv.pd"):
    lanewise(_name, lambda a, b, mask: ite(sign(mask), b, a))


@model("x86.movmsk.pd")
def _signs(call: Call) -> Lanes:
    return [zext(concat([sign(lane) for lane in call.args[0]]), 32)]


@model("x86.packssdw", "x86.packsswb")
def _pack(call: Call) -> Lanes:
    """Each 128 bits of the result come from the same 128 bits of both operands."""
    a, b = (groups(lanes, 64 // call.width) for lanes in call.args)
    return [saturate(lane, call.width) for x, y in zip(a, b, strict=True) for lane in x + y]


def _pick(table: Lanes, indices: Lanes) -> Lanes:
    return [table[known(index, "a permutation") % len(table)] for index in indices]


model("x86.permd", "x86.permvar.si", "x86.permvar.di")(lambda call: _pick(*call.args))
model("x86.vpermi2var", "x86.vpermi2var.ps")(lambda call: _pick(call.args[0] + call.args[2], call.args[1]))


@model("x86.pmadd.ub.sw", "x86.pmaddubs")
def _unsigned_by_signed(call: Call) -> Lanes:
    a, b = call.args
    sums = dot_products([const(0, 32)] * call.lanes, [zext(x, 32) for x in a], [sext(y, 32) for y in b])
    return [saturate(s, 16) for s in sums]


@model("x86.pmadd.wd", "x86.pmaddw")
def _signed_pairs(call: Call) -> Lanes:
    return dot_products([const(0, 32)] * call.lanes, *([sext(x, 32) for x in lanes] for lanes in call.args))


@model("x86.vpdpbusd")
def _byte_dot_products(call: Call) -> Lanes:
    sums, a, b = call.args
    return dot_products(sums, [zext(x, 32) for x in regroup(a, 8)], [sext(y, 32) for y in regroup(b, 8)])


@model("x86.psad.bw")
def _absolute_differences(call: Call) -> Lanes:
    differences = [zext(ite(binary("ult", a, b), b - a, a - b), 64) for a, b in zip(*call.args, strict=True)]
    return [total(eight) for eight in groups(differences, 8)]


@model("x86.vgf2p8affineqb")
def _affine(call: Call) -> Lanes:
    """Bit i of a byte is the parity of its bits under byte 7 - i of the matrix, plus bit i of the constant."""
    lanes, matrices, (constant,) = call.args

    def bit(lane: Term, row: Term, i: int) -> Term:
        parity = bits(constant, i, 1)
        for selected in regroup([lane & row], 1):
            parity ^= selected
        return parity

    return [concat([bit(x, matrices[at // 8 * 8 + 7 - i], i) for i in range(8)]) for at, x in enumerate(lanes)]


def _truth_table(table: int, inputs: Lanes, width: int) -> Term:
    """The first input selects the upper or the lower half of the table."""
    if not inputs:
        return const(-(table & 1), width)
    upper, lower = (_truth_table(half, inputs[1:], width) for half in (table >> (1 << len(inputs) - 1), table))
    return lower ^ (inputs[0] & (upper ^ lower))


@model("x86.pternlog")
def _ternary_logic(call: Call) -> Lanes:
    return [_truth_table(call.number(3), list(lanes), call.width) for lanes in zip(*call.args[:3], strict=True)]


@model('asm "vcmpunordps {sae}, $2, $1, $0"', exact=False)
def _nan_lanes(call: Call) -> Lanes:
    return [concat([opaque("fcmp uno", 1, a, b) for a, b in zip(*call.args, strict=True)])]
