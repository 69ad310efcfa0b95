"""The NEON intrinsics that clang does not turn into plain LLVM instructions."""

from ir import Lanes
from models import Call, dot_products, groups, lanewise, long_product, model, saturate, smax, smin, total
from terms import Term, ashr, bits, concat, const, ite, known, lshr, opaque, sext, sign, undefined


def _shift(x: Term, count: Term, signed: bool, rounding: bool = False) -> Term:
    """The count is the lane's low byte, and a negative one shifts right. Rounding adds the last bit shifted out."""
    count = sext(bits(count, 0, 8), x.width)
    right = ashr if signed else lshr
    last_out = right(x, ~count) & 1 if rounding else const(0, x.width)
    return ite(sign(count), right(x, -count) + last_out, x << count)


def _doubling_high(a: Term, b: Term, rounding: bool) -> Term:
    product = long_product(a, b) + (rounding << (a.width - 2))
    return saturate(bits(product, a.width - 1, a.width + 1), a.width)


lanewise("neon.smin", smin)
lanewise("neon.smax", smax)
lanewise("neon.smull", long_product)
lanewise("neon.sshl", lambda x, count: _shift(x, count, signed=True))
lanewise("neon.ushl", lambda x, count: _shift(x, count, signed=False))
lanewise("neon.srshl", lambda x, count: _shift(x, count, signed=True, rounding=True))
lanewise("neon.sqdmulh", lambda a, b: _doubling_high(a, b, rounding=False))
lanewise("neon.sqrdmulh", lambda a, b: _doubling_high(a, b, rounding=True))
lanewise("neon.sqxtn", lambda x: saturate(x, x.width // 2))

model("neon.addp")(lambda call: [a + b for a, b in groups(call.args[0] + call.args[1], 2)])
model("neon.saddlp")(lambda call: [sext(a, call.width) + sext(b, call.width) for a, b in groups(call.args[0], 2)])
model("neon.vcvthf2fp", exact=False)(lambda call: [opaque("fpext", 32, x) for x in call.args[0]])


@model("neon.saddv")
def _add_across(call: Call) -> Lanes:
    """The sum has the width of a lane, and the bits above it are not specified."""
    result = total(call.args[0])
    return [concat([result, undefined(call.width - result.width)]) if result.width < call.width else result]


@model("neon.sdot")
def _dot(call: Call) -> Lanes:
    sums, *factors = call.args
    return dot_products(sums, *([sext(x, call.width) for x in lanes] for lanes in factors))


@model("neon.smmla")
def _matrix_product(call: Call) -> Lanes:
    """Each factor is two rows of eight. Sum 2i + j gains row i of the first times row j of the second."""
    sums, *factors = call.args
    a, b = (groups([sext(x, call.width) for x in lanes], 8) for lanes in factors)
    return dot_products(sums, a[0] + a[0] + a[1] + a[1], b[0] + b[1] + b[0] + b[1])


@model("neon.vsli")
def _shift_and_insert(call: Call) -> Lanes:
    count = call.number(2)
    return [a & ((1 << count) - 1) | b << count for a, b in zip(call.args[0], call.args[1], strict=True)]


def look_up(table: Lanes, indices: Lanes) -> Lanes:
    """An index beyond the table gives zero."""
    numbers = [known(index, "a table index") for index in indices]
    return [table[i] if i < len(table) else const(0, table[0].width) for i in numbers]


@model("neon.tbl1", "neon.tbl2")
def _table(call: Call) -> Lanes:
    return look_up([lane for part in call.args[:-1] for lane in part], call.args[-1])
