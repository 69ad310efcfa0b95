"""Restates a bit-vector condition over the integers, exactly.

A term becomes an integer that is congruent to it modulo 2^width, with bounds. Wrapping is put off until the value is
extended or compared, and is then left out if the bounds show that it cannot happen. A sum that does not overflow
thus becomes a plain polynomial. A variable is cut into pieces wherever a slice of it starts or ends.
"""

import itertools
from dataclasses import dataclass

from terms import ProofError, Term, concat, sign, unextended, walk


@dataclass(frozen=True)
class Integer:
    text: str
    low: int
    high: int
    polynomial: bool = True  # in the pieces of the variables


def _number(value: int) -> Integer:
    return Integer(str(value) if value >= 0 else f"(- {-value})", value, value)


class Integers:
    def __init__(self, root: Term) -> None:
        self._root = root
        self._lines: list[str] = []
        self._values: dict[Term, Integer] = {}
        self._pieces: dict[Term, dict[int, tuple[int, Integer]]] = {}
        terms = walk(root)
        extended = {t.args[0] for t in terms if t.op == "fill"}
        cuts = {t: {0, t.width} for t in terms if t.op in ("var", "opaque")}
        for t in terms:
            for part in t.args if t.op != "fill" else ():
                if part.op == "slice" and part.args[0] in cuts:
                    cuts[part.args[0]] |= {part.number, part.number + part.width}
        for variable, at in cuts.items():
            # Either range is right for the top piece. The one that suits its uses saves a wrap.
            self._pieces[variable] = {
                low: (end, self._declare(end - low, end == variable.width and sign(variable) in extended))
                for low, end in itertools.pairwise(sorted(at))
            }

    def script(self) -> str:
        asserted = self._truth(self._root)
        return "\n".join([*self._lines, f"(assert {asserted})"])

    def _declare(self, width: int, signed: bool) -> Integer:
        low = -(signed << (width - 1))
        piece = Integer(f"n{len(self._lines)}", low, low + (1 << width) - 1)
        self._lines.append(
            f"(declare-const {piece.text} Int) (assert (<= {_number(low).text} {piece.text} {piece.high}))"
        )
        return piece

    def _define(self, text: str, low: int, high: int, polynomial: bool) -> Integer:
        if low == high:
            return _number(low)
        self._lines.append(f"(define-fun n{len(self._lines)} () Int {text})")
        return Integer(f"n{len(self._lines) - 1}", low, high, polynomial)

    def _add(self, a: Integer, b: Integer) -> Integer:
        return self._define(f"(+ {a.text} {b.text})", a.low + b.low, a.high + b.high, a.polynomial and b.polynomial)

    def _multiply(self, a: Integer, b: Integer) -> Integer:
        corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
        return self._define(f"(* {a.text} {b.text})", min(corners), max(corners), a.polynomial and b.polynomial)

    def _shift_left(self, a: Integer, count: int) -> Integer:
        return self._multiply(a, _number(1 << count)) if count else a

    def _shift_right(self, a: Integer, count: int) -> Integer:
        return self._define(f"(div {a.text} {1 << count})", a.low >> count, a.high >> count, False) if count else a

    def exact(self, term: Term, signed: bool) -> Integer:
        """The term's signed or unsigned value."""
        value, start = self.value(term), -(signed << (term.width - 1))
        if start <= value.low and value.high < start + (1 << term.width):
            return value
        wraps = self._shift_right(self._add(value, _number(-start)), term.width)
        wrapped = self._add(value, self._multiply(wraps, _number(-(1 << term.width))))
        return (
            wrapped if wraps.low == wraps.high else Integer(wrapped.text, start, start + (1 << term.width) - 1, False)
        )

    def value(self, term: Term) -> Integer:
        if term not in self._values:
            self._values[term] = self._translate(term)
        return self._values[term]

    def is_polynomial(self, term: Term) -> bool:
        try:
            return self.value(term).polynomial
        except ProofError:
            return False

    def _slice_of_variable(self, variable: Term, start: int, width: int) -> Integer:
        value = _number(0)
        for low, (end, piece) in self._pieces[variable].items():
            if start < end and low < start + width:
                part = self._shift_left(piece, low - start) if low >= start else self._shift_right(piece, start - low)
                value = self._add(value, part)
        return value

    def _translate(self, term: Term) -> Integer:
        op, args = term.op, term.args
        if op == "const":
            return _number(term.number - (sign(term).number << term.width))
        if term in self._pieces:
            return self._slice_of_variable(term, 0, term.width)
        if op == "slice" and args[0] in self._pieces:
            return self._slice_of_variable(args[0], term.number, term.width)
        if op == "slice":
            return self._shift_right(self.value(args[0]), term.number)
        if op == "fill":
            return self.exact(args[0], signed=True)
        if op == "concat" and unextended(term) is not term:
            return self.exact(unextended(term), signed=True)
        if op == "concat":
            rest = concat(args[:-1])
            return self._add(self.exact(rest, signed=False), self._shift_left(self.value(args[-1]), rest.width))
        if op == "add":
            return self._add(self.value(args[0]), self.value(args[1]))
        if op == "sub":
            return self._add(self.value(args[0]), self._multiply(self.value(args[1]), _number(-1)))
        if op == "mul":
            return self._multiply(self.value(args[0]), self.value(args[1]))
        if op == "xor" and args[1].op == "const" and term.width == 1:
            return self._choose(self._truth(args[0]), _number(0), _number(1))
        if op == "xor" and args[1].op == "const" and args[1].number == 1 << (term.width - 1):
            return self._add(self.value(args[0]), _number(args[1].number))
        if op == "ite":
            return self._choose(self._truth(args[0]), self.value(args[1]), self.value(args[2]))
        if term.width == 1:
            return self._choose(self._logic(term), _number(1), _number(0))
        raise ProofError(f"`{op}` has no form over the integers")

    def _choose(self, condition: str, a: Integer, b: Integer) -> Integer:
        if condition in ("true", "false"):
            return a if condition == "true" else b
        return self._define(f"(ite {condition} {a.text} {b.text})", min(a.low, b.low), max(a.high, b.high), False)

    def _truth(self, term: Term) -> str:
        bit = self.exact(term, signed=False)
        return f"(= {bit.text} 1)" if bit.low < bit.high else "true" if bit.low else "false"

    def _logic(self, term: Term) -> str:
        if term.op in ("and", "or", "xor"):
            return f"({term.op} {self._truth(term.args[0])} {self._truth(term.args[1])})"
        if term.op == "eq":
            difference = self.value(term.args[0] - term.args[1])
            return f"(= (mod {difference.text} {1 << term.args[0].width}) 0)"
        if term.op not in ("ult", "slt"):
            raise ProofError(f"`{term.op}` has no form over the integers")
        a, b = (self.exact(arg, signed=term.op == "slt") for arg in term.args)
        return "true" if a.high < b.low else "false" if a.low >= b.high else f"(< {a.text} {b.text})"
