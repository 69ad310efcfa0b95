"""Requantisation: the reference against its definition, the choice of a form, and each tier against the reference."""

from __future__ import annotations

import functools
import itertools
from dataclasses import dataclass

import solver
from ir import Lanes
from lemmas import any_product, bitwise, split_at_addition
from machine import Machine
from memory import Memory
from models import smax, smin
from proof import CACHED, Job, Proof, register_words
from terms import (
    FALSE,
    TRUE,
    Packed,
    ProofError,
    Term,
    array,
    between,
    bits,
    const,
    eq,
    every,
    ite,
    known,
    pack,
    sext,
    sign,
    slt,
    substitute,
    ult,
    unpack,
    var,
    variables,
    zext,
)

from build import SCALAR, Target

# The public enums, in order. `parameters` proves that nothing else is accepted.
TIES = ["even", "odd", "up", "down", "away", "toward_zero"]
ROUNDINGS = [*(f"half_{tie}" for tie in TIES), "floor", "ceil", "toward_zero", "gemmlowp"]
TYPES = {1: (8, -128, 127), 2: (8, 0, 255), 3: (16, -(2**15), 2**15 - 1), 4: (32, -(2**31), 2**31 - 1)}
PER_TENSOR, PER_ROW, PER_COLUMN = range(3)

T, M, S, POST = var("t", 32), var("m", 32), var("s", 6), var("post", 32)
BOUNDS = [var("min", 32), var("max", 32)]
Channel = tuple[Term, Term, Term]  # multiplier, shift and post
DISPATCH = "dispatch/requant.c"
METHOD = any_product(bitwise)


@functools.cache
def _implied(given: Term, condition: Term) -> Term:
    """Settles the branches on whether the bounds are valid."""
    if set(variables(condition)) <= set(BOUNDS):
        for outcome, opposite in ((TRUE, ~condition), (FALSE, condition)):
            if solver.by_bits(given & opposite)[0] == "unsat":
                return outcome
    return condition


class Layer:
    """Plans for one rounding and output type, made by the real sb_requant_prepare from any bounds that it accepts."""

    def __init__(self, job: Job, rounding: int, type_: int) -> None:
        self.machine, self.memory = job.machine("requant", SCALAR, DISPATCH), Memory()
        self.rounding, self.type, self.width = rounding, type_, TYPES[type_][0]
        self.rescale = self.memory.holding([M, POST, zext(S, 32), const(rounding, 32)])
        self.accepted = eq(self._prepare(self.memory.allocate(256), PER_TENSOR, []), 0)
        self.machine.decide = functools.partial(_implied, self.accepted)
        self.tensor_plan = self.plan(PER_TENSOR, [])

    def _prepare(self, plan: Term, axis: int, channels: list[Channel]) -> Term:
        hold = self.memory.holding
        arrays = [hold([zext(value, 32) for value in values]) for values in zip(*channels, strict=True)]
        arguments = plan, self.rescale, const(self.type, 32), hold(BOUNDS), const(axis, 32), len(channels)
        return self.machine.call(self.memory, "prepare", *arguments, *arrays or [const(0, 64)] * 3)[0]

    def plan(self, axis: int, channels: list[Channel]) -> Term:
        plan = self.memory.allocate(self.machine.size("plan_bytes"))
        if known(self._prepare(plan, axis, channels), "the status"):
            raise ProofError("a valid plan was refused")
        return plan

    def form(self, plan: Term) -> Term:
        return self.memory.read(self.machine.call(self.memory, "plan_form", plan)[0], 8)[0]

    def with_form(self, plan: Term, form: Term) -> Memory:
        memory = self.memory.fork()
        memory.write(self.machine.call(memory, "plan_form", plan)[0], [form])
        return memory

    @functools.cached_property
    def forms(self) -> dict[Term, Term]:
        """Each form that a plan can have, and the condition on S and POST under which a channel can get it: that
        a plan for that channel and one whose own form it is has that form."""
        own = self.form(self.tensor_plan)
        found: dict[Term, Term] = {}
        while (search := solver.by_bits(self.accepted & every(~eq(own, form) for form in found)))[0] == "sat":
            witness = {v: search[1].get(v, const(0, v.width)) for v in (M, S, POST, *BOUNDS)}
            pair = self.plan(PER_COLUMN, [(M, S, POST), (witness[M], witness[S], witness[POST])])
            form = substitute(own, witness)
            found[form] = eq(self.form(pair), form)
        return found

    @functools.cached_property
    def reference(self) -> Term:
        dst = self.memory.allocate(self.width // 8)
        self.machine.call(self.memory, "sb_requant_scalar", self.memory.holding([T]), dst, 1, self.tensor_plan, CACHED)
        return self.memory.read(dst, self.width)[0]

    def is_served(self, plan: Term, channels: list[Channel]) -> Term:
        """Whether the plan's form is one of those above, and every channel meets its condition."""
        served = FALSE
        for form, condition in self.forms.items():
            each = (substitute(condition, dict(zip((M, S, POST), c, strict=True))) for c in channels)
            served |= eq(self.form(plan), form) & every(each)
        return served


def _channels(count: int) -> list[Channel]:
    return list(zip(array("multipliers", 32, count), array("shifts", 6, count), array("posts", 32, count), strict=True))


# The reference


def _is_rounded(name: str, result: Term, p: Term, shift: Term) -> Term:
    """The definition of each rounding of p / 2^shift, from the error times 2^shift. Nothing wraps in 130 bits."""
    one = const(1, 130) << zext(shift, 130)
    error = (sext(result, 130) << zext(shift, 130)) - sext(p, 130)
    above, below = slt(const(0, 130), error), sign(error)
    outward = ite(sign(p), below, above)
    if not name.startswith("half"):
        wrong_side = {"floor": above, "ceil": below, "toward_zero": outward}[name]
        return slt(-one, error) & slt(error, one) & ~wrong_side
    odd = bits(result, 0, 1)
    tie_goes = {"even": ~odd, "odd": odd, "up": above, "down": below, "away": outward, "toward_zero": ~outward}
    tie = eq(error << 1, one) | eq(error << 1, -one)
    return slt(-one, error << 1) & slt(error << 1, one) | tie & tie_goes[name.removeprefix("half_")]


def definition(rounding: int, job: Job) -> None:
    machine = job.machine("requant")
    covers = "each rounding meets its definition, and the output is the exact sum, clamped"
    with job.proof("requant", SCALAR, covers, machine) as proof:
        p, shift = sext(T, 64) * sext(M, 64), zext(S, 32)

        def rounded(by: Term, mode: int) -> Term:
            return machine.call(Memory(), "round_product", p, by, const(mode, 32))[0]

        result = rounded(shift, rounding)
        if ROUNDINGS[rounding] == "gemmlowp":
            once = rounded(const(31, 32), ROUNDINGS.index("half_up"))
            twice = _is_rounded("half_up", once, p, const(31, 6)) & _is_rounded("half_away", result, once, S - 31)
            proof.claim(ite(ult(S, 32), _is_rounded("half_up", result, p, S), twice), METHOD)
        else:
            proof.claim(_is_rounded(ROUNDINGS[rounding], result, p, S), METHOD)

        for type_, (_, least, greatest) in TYPES.items():
            layer = Layer(job, rounding, type_)
            low, high = (sext(bound, 66) for bound in BOUNDS)
            low, high = smax(low, const(least, 66)), smin(high, const(greatest, 66))
            exact = smin(smax(sext(result, 66) + sext(POST, 66), low), high)
            proof.claim(eq(layer.accepted, ~slt(high, low)), bitwise)
            proof.claim(eq((sext if least else zext)(layer.reference, 66), exact), METHOD, layer.accepted)


# The choice of a form

CHOICE = "a plan's form is one that is proved for the parameters of each of its channels"


def _flat_plan(layer: Layer, bounds: Term | int) -> list[Term]:
    """The bytes of the plan that sb_requant, which makes its own, hands to a kernel."""
    plan: list[Term] = []

    def capture(arguments: list[Lanes], memory: Memory) -> Lanes:
        plan.extend(memory.read(arguments[-1][0], 8, layer.machine.size("plan_bytes")))
        return []

    memory, layer.machine.intercepts["sb_run_epilogue"] = layer.memory.fork(), capture
    arguments = memory.allocate(4), memory.allocate(4), layer.rescale, const(layer.type, 32), bounds
    layer.machine.call(memory, "requant_one", *arguments)
    return plan


def flat_plans(job: Job) -> None:
    covers = "sb_requant makes the plan that sb_requant_prepare does, and no bounds are the widest"
    widest = dict(zip(BOUNDS, (const(-(2**31), 32), const(2**31 - 1, 32)), strict=True))
    for rounding, type_ in itertools.product(range(len(ROUNDINGS)), TYPES):
        layer = Layer(job, rounding, type_)
        with job.proof("requant", SCALAR, covers, layer.machine) as proof:
            prepared = layer.memory.read(layer.tensor_plan, 8, layer.machine.size("plan_bytes"))
            unbounded = [substitute(byte, widest) for byte in prepared]
            for bounds, expected in ((layer.memory.holding(BOUNDS), prepared), (0, unbounded)):
                same = every(eq(a, b) for a, b in zip(_flat_plan(layer, bounds), expected, strict=True))
                proof.claim(same, bitwise, layer.accepted)


def parameters(job: Job) -> None:
    machine, memory = job.machine("requant", SCALAR, DISPATCH), Memory()
    with job.proof("requant_2d", SCALAR, "a plan has only the roundings, shifts and types proved", machine) as proof:
        shift, rounding, type_, shifts = var("shift", 32), var("rounding", 32), var("type", 32), array("shifts", 32, 2)
        arguments = memory.allocate(256), memory.holding([M, POST, shift, rounding]), type_, memory.holding(BOUNDS)
        (status,) = machine.call(memory, "prepare", *arguments, const(PER_ROW, 32), 2, 0, memory.holding(shifts), 0)
        valid = every(ult(s, 64) for s in (shift, *shifts)) & ult(rounding, len(ROUNDINGS))
        proof.claim(valid & between(min(TYPES), type_, max(TYPES)), bitwise, eq(status, 0))


# The tiers


@dataclass
class Comparison:
    """Compares outputs with the reference's, for one layer and form."""

    layer: Layer
    form: Term
    proof: Proof

    def __post_init__(self) -> None:
        self.seen: set[Packed] = set()

    def output(self, output: Term, inputs: list[Term], channel: Channel) -> None:
        """`inputs` are the ways to write this output's t. An output that read another's inputs keeps variables
        that the reference does not have, and fails."""
        # With parameters per channel, the plan's per-tensor ones must not pass for this output's.
        renaming = {v: var("tensor_" + v.name, v.width) for v in (M, S, POST)}
        renaming |= dict(zip(channel, (M, S, POST), strict=True)) | dict.fromkeys(inputs, T)
        packed = pack(output, renaming)
        if packed in self.seen:
            self.proof.claims += 1
            return
        self.seen.add(packed)
        given = self.layer.accepted & self.layer.forms[self.form]
        method = split_at_addition(T, POST, self.layer.reference, METHOD)
        self.proof.claim(eq(unpack(packed), self.layer.reference), method, given)


def _flat(machine: Machine, target: Target, compare: Comparison) -> None:
    """Four vectors that are narrowed together, and a single one."""
    layer = compare.layer
    memory, src = layer.with_form(layer.tensor_plan, compare.form), array("src", 32, 5 * register_words(target))
    dst = memory.allocate(len(src) * layer.width // 8)
    machine.call(memory, f"sb_requant_{target.tier}", memory.holding(src), dst, len(src), layer.tensor_plan, CACHED)
    for output, t in zip(memory.read(dst, layer.width, len(src)), src, strict=True):
        compare.output(output, [t], (M, S, POST))


def _tile(machine: Machine, target: Target, compare: Comparison, plan: Term, axis: int, rows: int) -> None:
    """Rows of one vector, with both biases."""
    layer, cols = compare.layer, 1 if target == SCALAR else register_words(target)
    memory, stride = layer.with_form(plan, compare.form), cols * layer.width // 8
    src, row_bias, column_bias = array("src", 32, rows * cols), array("row", 32, rows), array("column", 32, cols)
    dst, channels = memory.allocate(rows * stride), _channels(max(rows, cols))
    arguments = memory.holding(src), dst, rows, cols, stride, memory.holding(row_bias), memory.holding(column_bias)
    (tile,) = machine.call(memory, "dense_tile", memory.allocate(256), *arguments)
    machine.call(memory, f"sb_requant_2d_{target.tier}", tile, plan)
    for i, output in enumerate(memory.read(dst, layer.width, rows * cols)):
        r, c = divmod(i, cols)
        a, b, d = src[i], row_bias[r], column_bias[c]
        channel = {PER_TENSOR: (M, S, POST), PER_ROW: channels[r], PER_COLUMN: channels[c]}[axis]
        compare.output(output, [a + b + d, a + d + b, b + d + a], channel)


def tiers(rounding: int, job: Job) -> None:
    covers = "every rounding, shift, multiplier, post, output type and bounds, in each form"
    flat_targets, tile_targets = job.targets("requant"), [SCALAR] * job.wants(SCALAR) + job.targets("requant_2d")
    channels = _channels(max([5, *map(register_words, job.targets("requant_2d"))]))
    for type_ in TYPES:
        layer = Layer(job, rounding, type_)
        by_row, by_column = layer.plan(PER_ROW, channels[:2]), layer.plan(PER_COLUMN, channels)
        with job.proof("requant_2d", SCALAR, CHOICE, layer.machine) as proof:
            for plan, served in ((layer.tensor_plan, [(M, S, POST)]), (by_row, channels[:2]), (by_column, channels)):
                proof.claim(layer.is_served(plan, served), bitwise, layer.accepted)

        for form in layer.forms:
            for target in flat_targets:
                machine = job.machine("requant", target)
                with job.proof("requant", target, covers, machine) as proof:
                    _flat(machine, target, Comparison(layer, form, proof))
            for target in tile_targets:
                machine = job.machine("requant", target)
                with job.proof("requant_2d", target, covers + ", along each axis", machine) as proof:
                    compare = Comparison(layer, form, proof)
                    _tile(machine, target, compare, layer.tensor_plan, PER_TENSOR, rows=4)
                    _tile(machine, target, compare, by_row, PER_ROW, rows=2)
                    _tile(machine, target, compare, by_column, PER_COLUMN, rows=5)
