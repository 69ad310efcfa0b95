"""SVE intrinsics, at the vector length that the module was read with."""

import operator
from collections.abc import Callable, Sequence

from instructions import PREDICATES
from ir import Lanes
from models import Call, dot_products, is_active, long_product, model, smax, smin, store_active, total
from models_neon import look_up
from terms import FALSE, ProofError, Term, ashr, bits, const, every, ite, lshr, opaque, sext, undefined


def _predicated(name: str, operation: Callable[..., Term], exact: bool = True) -> None:
    """An inactive lane keeps the first operand, or in the .u form is undefined."""

    def run(call: Call) -> Lanes:
        results = []
        for active, *lanes in zip(*call.args, strict=True):
            inactive = undefined(call.width) if active.number == 0 and ".u." in call.name else lanes[0]
            results.append(ite(active, operation(*lanes), inactive))
        return results

    model(f"sve.{name}", f"sve.{name}.u", exact=exact)(run)


def _unary(name: str, operation: Callable[[Term], Term], exact: bool = True) -> None:
    """The first argument holds the inactive lanes."""
    model(f"sve.{name}", exact=exact)(
        lambda call: [ite(active, operation(x), old) for old, active, x in zip(*call.args, strict=True)]
    )


def _comparison(name: str, compare: Callable[[Term, Term], Term], exact: bool = True) -> None:
    model(f"sve.{name}", exact=exact)(
        lambda call: [active & compare(a, b) for active, a, b in zip(*call.args, strict=True)]
    )


_predicated("add", operator.add)
_predicated("sub", operator.sub)
_predicated("mul", operator.mul)
_predicated("smulh", lambda a, b: bits(long_product(a, b), a.width, a.width))
_predicated("and", operator.and_)
_predicated("orr", operator.or_)
_predicated("lsl", operator.lshift)
_predicated("lsr", lshr)
_predicated("asr", ashr)
_predicated("smin", smin)
_predicated("smax", smax)
_unary("not", operator.invert)
_unary("sxtw", lambda x: sext(bits(x, 0, 32), 64))
for _name, _predicate in (("eq", "eq"), ("ne", "ne"), ("hi", "ugt")):
    _comparison(f"cmp{_name}", PREDICATES[_predicate])

_predicated("fmul", lambda a, b: opaque("fmul", a.width, a, b), exact=False)
_predicated("fmla", lambda c, a, b: opaque("fma", a.width, a, b, c), exact=False)
_unary("scvtf", lambda x: opaque("sitofp", x.width, x), exact=False)
_comparison("fcmpuo", lambda a, b: opaque("fcmp uno", 1, a, b), exact=False)


@model("sve.fcvt.f32f16", exact=False)
def _widen(call: Call) -> Lanes:
    old, active, halves = call.args
    return [ite(a, opaque("fpext", 32, x), o) for o, a, x in zip(old, active, halves[::2], strict=True)]


@model("sve.saddv")
def _add_across(call: Call) -> Lanes:
    return [total([ite(active, sext(x, 64), const(0, 64)) for active, x in zip(*call.args, strict=True)])]


@model("sve.sdot")
def _dot(call: Call) -> Lanes:
    sums, *factors = call.args
    return dot_products(sums, *([sext(x, call.width) for x in lanes] for lanes in factors))


# Moving lanes

model("sve.dup.x")(lambda call: call.args[0] * call.lanes)
model("sve.index")(lambda call: [call.args[0][0] + call.args[1][0] * i for i in range(call.lanes)])
model("sve.sel")(lambda call: [ite(*lanes) for lanes in zip(*call.args, strict=True)])
model("sve.tbl")(lambda call: look_up(*call.args))
model("sve.uzp1")(lambda call: (call.args[0] + call.args[1])[::2])
model("sve.uzp2")(lambda call: (call.args[0] + call.args[1])[1::2])
model("sve.trn1")(lambda call: [lanes[i] for i in range(0, call.lanes, 2) for lanes in call.args])
model("sve.trn2")(lambda call: [lanes[i] for i in range(1, call.lanes, 2) for lanes in call.args])


# Predicates and counts


def _pattern_count(pattern: int, lanes: int) -> int:
    if pattern not in (0, 31):
        raise ProofError(f"no model of the SVE pattern {pattern}")
    return lanes if pattern else 1 << (lanes.bit_length() - 1)


def _first(count: int, lanes: int) -> Lanes:
    return [const(i < count, 1) for i in range(lanes)]


model("sve.ptrue")(lambda call: _first(_pattern_count(call.number(0), call.lanes), call.lanes))
model("sve.whilelo")(lambda call: _first(call.number(1) - call.number(0), call.lanes))
model("sve.ptest.any")(lambda call: [~every(~(a & b) for a, b in zip(*call.args, strict=True))])
model("sve.convert.from.svbool")(lambda call: call.args[0][:: 16 * call.vscale // call.lanes])


@model("sve.convert.to.svbool")
def _to_bytes(call: Call) -> Lanes:
    gap = [FALSE] * (call.lanes // len(call.args[0]) - 1)
    return [bit for lane in call.args[0] for bit in (lane, *gap)]


@model("sve.cntb", "sve.cnth", "sve.cntw", "sve.cntd")
def _count(call: Call) -> Lanes:
    return [const(_pattern_count(call.number(0), 16 * call.vscale >> "bhwd".index(call.name[-1])), 64)]


# Memory


def _load(call: Call, offsets: Sequence[Term | int]) -> Lanes:
    active, (base,) = call.args[:2]
    return [
        call.memory.read(base + offset, call.width)[0] if is_active(a) else const(0, call.width)
        for a, offset in zip(active, offsets, strict=True)
    ]


model("sve.ld1")(lambda call: _load(call, [i * call.width // 8 for i in range(call.lanes)]))
model("sve.ld1.gather")(lambda call: _load(call, call.args[2]))


@model("sve.st1", "sve.stnt1")
def _store(call: Call) -> Lanes:
    lanes, active, (address,) = call.args
    return store_active(call.memory, address, lanes, active)
