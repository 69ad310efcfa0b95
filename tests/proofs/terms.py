"""Bit-vector terms. Equal terms are one object, constants are folded, and moving bits around leaves no trace.

Shifts by a constant, masks, extensions and casts all become concatenations of slices. So a value that has been
through memory, shuffles and wider lanes is again the very term that went in.
"""

from __future__ import annotations

import itertools
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence


class ProofError(Exception):
    """The prover met something that it cannot reason about."""


class Term:
    """An operation on `args`. A truth value has width 1.

    const     `number` is the unsigned value
    var       `name` and `number` identify it, like an array and an index
    opaque    some function `name` of the arguments, of which nothing is known
    slice     the bits of args[0] from bit `number` up
    concat    lowest part first
    fill      copies of one bit
    ite       args[1] if args[0], else args[2]
    the rest  the keys of FOLD, with the meaning that SMT-LIB gives them
    """

    __slots__ = ("args", "name", "number", "op", "rank", "width")

    def __init__(self, op: str, width: int, args: tuple[Term, ...], number: int, name: str) -> None:
        self.op, self.width, self.args, self.number, self.name = op, width, args, number, name
        # Orders commutative operands, in the same way in every lane and in every run.
        label = zlib.crc32((op + name).encode())
        shape = hash((label, width, 0 if op == "var" else number, *[a.rank[0] for a in args]))
        self.rank: tuple[int, int] = (shape, len(_interned))

    def __add__(self, other: Term | int) -> Term:
        return binary("add", self, other)

    def __sub__(self, other: Term | int) -> Term:
        return binary("sub", self, other)

    def __mul__(self, other: Term | int) -> Term:
        return binary("mul", self, other)

    def __and__(self, other: Term | int) -> Term:
        return binary("and", self, other)

    def __or__(self, other: Term | int) -> Term:
        return binary("or", self, other)

    def __xor__(self, other: Term | int) -> Term:
        return binary("xor", self, other)

    def __lshift__(self, other: Term | int) -> Term:
        return binary("shl", self, other)

    def __neg__(self) -> Term:
        return const(0, self.width) - self

    def __invert__(self) -> Term:
        return self ^ -1


_interned: dict[tuple[str, int, tuple[Term, ...], int, str], Term] = {}
_undefined = itertools.count()


def _node(op: str, width: int, args: tuple[Term, ...] = (), number: int = 0, name: str = "") -> Term:
    key = (op, width, args, number, name)
    term = _interned.get(key)
    if term is None:
        term = _interned[key] = Term(*key)
    return term


def const(value: int, width: int) -> Term:
    return _node("const", width, (), value & ((1 << width) - 1))


FALSE, TRUE = const(0, 1), const(1, 1)


def var(name: str, width: int, index: int = 0) -> Term:
    return _node("var", width, (), index, name)


def array(name: str, width: int, count: int) -> list[Term]:
    return [var(name, width, i) for i in range(count)]


def undefined(width: int) -> Term:
    return var("undefined", width, next(_undefined))


def opaque(name: str, width: int, *args: Term) -> Term:
    return _node("opaque", width, args, 0, name)


def known(term: Term, what: str) -> int:
    if term.op != "const":
        raise ProofError(f"{what} depends on the data")
    return term.number


def as_signed(value: int, width: int) -> int:
    return value - (value >> (width - 1) << width)


def bits(x: Term, low: int, width: int) -> Term:
    assert low >= 0 and 0 < width <= x.width - low
    if width == x.width:
        return x
    if x.op == "const":
        return const(x.number >> low, width)
    if x.op == "slice":
        return bits(x.args[0], x.number + low, width)
    if x.op == "fill":
        return fill(x.args[0], width)
    if x.op == "concat":
        parts, at = [], 0
        for part in x.args:
            start, end = max(low, at), min(low + width, at + part.width)
            if start < end:
                parts.append(bits(part, start - at, end - start))
            at += part.width
        return concat(parts)
    return _node("slice", width, (x,), low)


def sign(x: Term) -> Term:
    return bits(x, x.width - 1, 1)


def fill(bit: Term, width: int) -> Term:
    if bit.op == "const":
        return const(-bit.number, width)
    return bit if width == 1 else _node("fill", width, (bit,))


def _joined(low: Term, high: Term) -> Term | None:
    width = low.width + high.width
    if low.op == high.op == "const":
        return const(low.number | high.number << low.width, width)
    if low.op == high.op == "slice" and low.args == high.args and low.number + low.width == high.number:
        return bits(low.args[0], low.number, width)
    bit = low.args[0] if low.op == "fill" else low
    if bit.width == 1 and bit is (high.args[0] if high.op == "fill" else high):
        return fill(bit, width)
    return None


def concat(parts: Sequence[Term]) -> Term:
    flat: list[Term] = []
    for part in parts:
        for piece in part.args if part.op == "concat" else (part,):
            joined = _joined(flat[-1], piece) if flat else None
            if joined:
                flat[-1] = joined
            else:
                flat.append(piece)
    return flat[0] if len(flat) == 1 else _node("concat", sum([p.width for p in flat]), tuple(flat))


def zext(x: Term, width: int) -> Term:
    """Extends with zeros, or truncates."""
    return concat([x, const(0, width - x.width)]) if width > x.width else bits(x, 0, width)


def sext(x: Term, width: int) -> Term:
    return concat([x, fill(sign(x), width - x.width)]) if width > x.width else bits(x, 0, width)


def unextended(x: Term) -> Term:
    """What x is the sign extension of, which may be x itself."""
    if x.op == "concat":
        rest = concat(x.args[:-1])
        if x.args[-1] is fill(sign(rest), x.width - rest.width):
            return rest
    return x


def regroup(lanes: Sequence[Term], width: int) -> list[Term]:
    """The same bits as lanes of another width."""
    old = lanes[0].width
    if old % width == 0:
        return [bits(lane, low, width) for lane in lanes for low in range(0, old, width)]
    assert width % old == 0
    return [concat(lanes[i : i + width // old]) for i in range(0, len(lanes), width // old)]


FOLD: dict[str, Callable[[int, int, int], int]] = {
    "add": lambda a, b, w: a + b,
    "sub": lambda a, b, w: a - b,
    "mul": lambda a, b, w: a * b,
    "and": lambda a, b, w: a & b,
    "or": lambda a, b, w: a | b,
    "xor": lambda a, b, w: a ^ b,
    "shl": lambda a, b, w: a << min(b, w),
    "lshr": lambda a, b, w: a >> min(b, w),
    "ashr": lambda a, b, w: as_signed(a, w) >> min(b, w),
    "eq": lambda a, b, w: a == b,
    "ult": lambda a, b, w: a < b,
    "slt": lambda a, b, w: as_signed(a, w) < as_signed(b, w),
}
COMPARISONS = ("eq", "ult", "slt")
_COMMUTATIVE = ("add", "mul", "and", "or", "xor", "eq")


def _ceiling(x: Term) -> int:
    """No unsigned value of x is greater."""
    if x.op == "concat":
        value = 0
        for part in reversed(x.args):
            value = value << part.width | _ceiling(part)
        return value
    return x.number if x.op == "const" else (1 << x.width) - 1


def _masked(op: str, x: Term, mask: int) -> Term:
    """`and` or `or` with a constant: each run of equal mask bits keeps a slice of x or replaces it."""
    parts, low = [], 0
    for bit, run in itertools.groupby(mask >> i & 1 for i in range(x.width)):
        width = len(list(run))
        parts.append(bits(x, low, width) if bit == (op == "and") else const(-bit, width))
        low += width
    return concat(parts)


def _with_constant(op: str, x: Term, c: int) -> Term | None:
    width = x.width
    if c == 0 and op in ("add", "sub", "xor", "shl", "lshr", "ashr"):
        return x
    if op in ("and", "or"):
        return _masked(op, x, c)
    if op == "xor" and x.op == "xor" and x.args[1].op == "const":
        return x.args[0] ^ (x.args[1].number ^ c)
    if op == "mul" and c & (c - 1) == 0:
        return x << (c.bit_length() - 1) if c else const(0, width)
    if op in ("shl", "lshr") and c >= width:
        return const(0, width)
    if op == "shl":
        return concat([const(0, c), bits(x, 0, width - c)])
    if op == "lshr":
        return zext(bits(x, c, width - c), width)
    if op == "ashr":
        return sext(bits(x, min(c, width - 1), max(width - c, 1)), width)
    if op == "ult" and _ceiling(x) < c:
        return TRUE
    if op == "slt" and c == 0:
        return sign(x)
    return None


def binary(op: str, a: Term, other: Term | int) -> Term:
    b = const(other, a.width) if isinstance(other, int) else other
    assert a.width == b.width
    width = 1 if op in COMPARISONS else a.width
    if a.op == b.op == "const":
        return const(FOLD[op](a.number, b.number, a.width), width)
    if op in _COMMUTATIVE and b.op != "const" and (a.op == "const" or b.rank < a.rank):
        a, b = b, a
    if b.op == "const" and (simpler := _with_constant(op, a, b.number)):
        return simpler
    if a.op == "const" and a.number == 0 and op in ("shl", "lshr", "ashr"):
        return a
    if a.op == "const" and op == "ult" and _ceiling(b) <= a.number:
        return FALSE
    if a is b and op in ("and", "or"):
        return a
    if a is b and op in ("xor", "sub", *COMPARISONS):
        return const(op == "eq", width)
    if op in ("and", "or", "xor") and "concat" in (a.op, b.op):
        # Piece by piece, which keeps apart the narrow lanes that share a wide one.
        cut = min(x.args[0].width for x in (a, b) if x.op == "concat")
        return concat([binary(op, bits(a, low, n), bits(b, low, n)) for low, n in ((0, cut), (cut, width - cut))])
    return _node(op, width, (a, b))


def eq(a: Term, b: Term | int) -> Term:
    return binary("eq", a, b)


def ult(a: Term, b: Term | int) -> Term:
    return binary("ult", a, b)


def slt(a: Term, b: Term | int) -> Term:
    return binary("slt", a, b)


def lshr(a: Term, b: Term | int) -> Term:
    return binary("lshr", a, b)


def ashr(a: Term, b: Term | int) -> Term:
    return binary("ashr", a, b)


def ite(condition: Term, a: Term, b: Term) -> Term:
    assert condition.width == 1 and a.width == b.width
    if condition.op == "const" or a is b:
        return a if condition is TRUE else b
    return _node("ite", a.width, (condition, a, b))


def every(conditions: Iterable[Term]) -> Term:
    result = TRUE
    for condition in conditions:
        result &= condition
    return result


def between(low: int, x: Term, high: int) -> Term:
    """Signed and inclusive."""
    return ~slt(x, low) & ~slt(const(high, x.width), x)


def make(op: str, width: int, args: Sequence[Term], number: int, name: str) -> Term:
    """A term from the fields of one, simplified."""
    if op in FOLD:
        return binary(op, args[0], args[1])
    if op == "slice":
        return bits(args[0], number, width)
    if op == "concat":
        return concat(args)
    if op == "fill":
        return fill(args[0], width)
    if op == "ite":
        return ite(*args)
    return _node(op, width, tuple(args), number, name)


def walk(*roots: Term, leaves: Iterable[Term] = ()) -> list[Term]:
    """Every term under the roots, operands first, apart from `leaves` and what only they lead to."""
    seen, order = set(leaves), []

    def visit(term: Term) -> None:
        seen.add(term)
        for arg in term.args:
            if arg not in seen:
                visit(arg)
        order.append(term)

    for root in roots:
        if root not in seen:
            visit(root)
    return order


def images(roots: Iterable[Term], replacements: Mapping[Term, Term]) -> dict[Term, Term]:
    """What each term under the roots becomes after the replacements."""
    new = dict(replacements)
    for t in walk(*roots, leaves=replacements):
        args = tuple([new[a] for a in t.args])
        new[t] = t if args == t.args else make(t.op, t.width, args, t.number, t.name)
    return new


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    return images([term], replacements)[term]


def variables(term: Term) -> list[Term]:
    return [t for t in walk(term) if t.op == "var"]


# A term as plain data: the fields of each node, operands first, with positions for arguments.
Packed = tuple[tuple[str, int, tuple[int, ...], int, str], ...]


def pack(root: Term, replacements: Mapping[Term, Term] | None = None) -> Packed:
    """The variables of each name are numbered afresh, in order of appearance. So two terms pack alike only if
    they are the same up to a one-to-one renaming. Each replacement must be a variable."""
    positions: dict[Term, int] = {}
    counts: dict[str, int] = {}
    nodes = []

    def visit(term: Term) -> int:
        term = replacements.get(term, term) if replacements else term
        if term not in positions:
            number = term.number
            if term.op == "var":
                number = counts[term.name] = counts.get(term.name, -1) + 1
            nodes.append((term.op, term.width, tuple([visit(a) for a in term.args]), number, term.name))
            positions[term] = len(nodes) - 1
        return positions[term]

    visit(root)
    return tuple(nodes)


def unpack(packed: Packed) -> Term:
    terms: list[Term] = []
    for op, width, args, number, name in packed:
        terms.append(make(op, width, [terms[a] for a in args], number, name))
    return terms[-1]
