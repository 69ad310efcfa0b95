"""Ways to reduce a goal to lemmas that z3 can decide.

A goal is a condition that must never hold: the assumptions, and not the claim. So is a lemma. A method returns
lemmas that together rule the goal out. Replacing a term by a new variable is always sound, and whatever is assumed
of that variable is a lemma too.
"""

from __future__ import annotations

import functools
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import solver
from integers import Integers
from terms import (
    FALSE,
    Packed,
    Term,
    as_signed,
    between,
    bits,
    const,
    eq,
    every,
    images,
    pack,
    substitute,
    unextended,
    unpack,
    var,
    variables,
    walk,
    zext,
)


@dataclass(frozen=True)
class Lemma:
    condition: Packed
    over_integers: bool = False
    expected: str = "unsat"  # sat for assumptions, which would prove anything if they could not hold

    def answer(self) -> str:
        condition = unpack(self.condition)
        if condition is FALSE:
            return "unsat"
        return solver.by_integers(condition) if self.over_integers else solver.by_bits(condition)[0]


Method = Callable[[Term], list[Lemma]]


def bitwise(goal: Term) -> list[Lemma]:
    return [Lemma(pack(goal))]


def algebra(goal: Term) -> list[Lemma]:
    return [Lemma(pack(goal), over_integers=True)]


def _products(goal: Term) -> list[Term]:
    """Those of two int32, taken in 64 bits."""
    found = [t for t in walk(goal) if t.op == "mul" and t.width == 64]
    return [t for t in found if all(unextended(factor).width == 32 for factor in t.args)]


def any_product(then: Method) -> Method:
    """No solver can see through a 32 x 32 multiplier. The same product on both sides becomes one variable."""

    def method(goal: Term) -> list[Lemma]:
        low, high = 2**31 - 2**62, 2**62
        lemmas, replacements, facts = [], {}, []
        for i, product in enumerate(_products(goal)):
            a, b = map(unextended, product.args)
            replacements[product] = p = var("product", 64, i)
            replacements[a * b] = bits(p, 0, 32)
            facts.append(between(low, p, high))
            lemmas += algebra(~between(low, product, high)) + algebra(~eq(a * b, bits(product, 0, 32)))
        return lemmas + then(every(facts) & substitute(goal, replacements))

    return method


def any_sum(then: Method) -> Method:
    """Long sums in different orders are as hard. Those that agree on a random input are proved equal as
    polynomials, and become one variable."""

    def method(goal: Term) -> list[Lemma]:
        integers, generator = Integers(goal), random.Random(0)
        sample = images([goal], {v: const(generator.getrandbits(v.width), v.width) for v in variables(goal)})
        alike: dict[Term, list[Term]] = {}
        for term in walk(goal):
            if term.op in ("add", "sub") and integers.is_polynomial(term):
                alike.setdefault(sample[term], []).append(term)
        sums = {var("sum", group[0].width, i): group for i, group in enumerate(alike.values()) if len(group) > 1}
        rest = substitute(goal, {term: name for name, group in sums.items() for term in group})
        lemmas = []
        for name in variables(rest):
            if name in sums:
                first, *others = sums[name]
                bounds = integers.exact(first, signed=True)
                rest &= between(bounds.low, name, bounds.high)
                lemmas += algebra(~every([between(bounds.low, first, bounds.high), *(eq(first, t) for t in others)]))
        return lemmas + then(rest)

    return method


def _conjuncts(goal: Term) -> list[Term]:
    return [part for arg in goal.args for part in _conjuncts(arg)] if goal.op == "and" else [goal]


def _meetings(root: Term, a: Term, b: Term) -> list[Term]:
    """The additions at which two variables first come together."""
    sources: dict[Term, set[Term]] = {}
    for term in walk(root):
        sources[term] = {a, b} & {term} | {v for arg in term.args for v in sources[arg]}
    return [t for t in sources if t.op == "add" and sources[t] == {a, b} and {a, b} not in map(sources.get, t.args)]


def split_at_addition(a: Term, b: Term, reference: Term, then: Method) -> Method:
    """Splits a goal where each side adds what comes from `b` to what comes from `a`. Up to there the two sides
    must differ by a constant, with no overflow. From there on the reference's sum is any such value."""

    def method(goal: Term) -> list[Lemma]:
        theirs = _meetings(reference, a, b)
        ours = [term for term in _meetings(goal, a, b) if term not in theirs]
        if len(theirs) != 1 or not ours:
            return then(goal)
        exact, inputs = theirs[0], set(variables(theirs[0]))
        given = every(part for part in _conjuncts(goal) if inputs.issuperset(variables(part)))
        sample = example(given, inputs)
        name = var("sum", exact.width)
        lemmas, replacements, facts = [], {exact: name}, []
        for term in ours:
            difference = substitute(term - zext(exact, term.width), sample)
            offset, limit = as_signed(difference.number, term.width), 1 << (term.width - 1)
            low, high = -limit - min(offset, 0), limit - 1 - max(offset, 0)
            replacements[term] = zext(name, term.width) + offset
            facts.append(between(low, name, high))
            lemmas += then(given & ~eq(term, zext(exact, term.width) + offset))
            lemmas += then(given & ~between(low, exact, high))
        return lemmas + then(every(facts) & substitute(goal, replacements))

    return method


_solve_once = functools.cache(solver.by_bits)


def example(condition: Term, inputs: Iterable[Term]) -> dict[Term, Term]:
    """Values of the inputs that meet the condition, if any do."""
    found = _solve_once(condition)[1]
    return {v: found.get(v, const(0, v.width)) for v in inputs}


def counterexample(goal: Term) -> dict[Term, Term] | None:
    """Inputs under which the goal as it was stated, with its real multiplications, evaluates to true."""
    factors = [variables(t.args[1]) for t in walk(goal) if t.op == "mul"]
    # With one factor of each product fixed, the solver has only additions to undo.
    for value in (1, 1 << 30, -(1 << 31), 0x12345679):
        fixed = {v: const(value, v.width) for factor in factors for v in factor}
        answer, found = solver.by_bits(substitute(goal, fixed))
        inputs = {v: fixed.get(v) or found.get(v) or const(0, v.width) for v in variables(goal)}
        if answer == "sat" and substitute(goal, inputs).number:
            return inputs
    return None
