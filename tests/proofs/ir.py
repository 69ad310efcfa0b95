"""Reads the text of an LLVM module. A register is a list of terms: one for a scalar, one a lane for a vector, and
the members in order for an aggregate. A float is its bits and a pointer a 64-bit address.

Functions are parsed when they are first called, so the rest of a module may hold anything.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from memory import Memory
from terms import ProofError, Term, as_signed, const, undefined

Lanes = list[Term]
T = TypeVar("T")


@dataclass(frozen=True)
class Type:
    text: str
    size: int  # in bytes, with padding
    align: int
    leaves: tuple[tuple[int, int], ...]  # the offset and width of each lane, in bits
    members: tuple[tuple[int, Type], ...] = ()  # of a struct: the offset in bytes, and the type
    element: Type | None = None  # of an array or a vector

    @property
    def width(self) -> int:
        return self.leaves[0][1]


@dataclass
class Operand:
    type: Type
    value: str | Lanes  # a register's name, or a constant
    text: str = ""  # as written
    by_value: Type | None = None  # what a pointer argument stands for a copy of


@dataclass
class Instruction:
    op: str
    result: str
    type: Type  # the one that it names apart from its operands: of the result, or of what is allocated or indexed
    operands: list[Operand]
    words: list[str] = field(default_factory=list)  # labels, indices, a predicate or a callee


@dataclass
class Function:
    parameters: list[str]
    blocks: dict[str, list[Instruction]]  # in the order of the text


VOID = Type("void", 0, 1, ())
CASTS = ("trunc", "zext", "sext", "bitcast", "ptrtoint", "inttoptr")
FLOAT_CASTS = ("sitofp", "uitofp", "fptosi", "fptoui", "fpext", "fptrunc")
_BINARY = re.compile(r"f?(add|sub|mul)|[usf](div|rem)|shl|[la]shr|and|x?or|[if]cmp")
_WIDTHS = {"ptr": 64, "half": 16, "bfloat": 16, "float": 32, "double": 64}
_TOKEN = re.compile(r'c?"[^"]*"|[%@](?:"[^"]*"|[\w.$-]+)|[\w.+-]+|\S')
# Promises to the optimiser, which change nothing in a program without undefined behaviour, and calling conventions.
_IGNORED = re.compile(
    r"\b(?:nsw|nuw|nusw|nneg|exact|disjoint|inbounds|tail|noundef|signext|zeroext|nonnull|noalias|writable|"
    r"dead_on_unwind|sideeffect|volatile|aarch64_sve_vector_pcs|(?:sret|alignstack|dereferenceable)\([^)]*\))(?=[ ,)])"
    r"|,? align \d+|, ![\w.]+ !\d+| #\d+"
)


def _scalar(text: str, width: int) -> Type:
    size = 1 << max(0, (width - 1).bit_length() - 3)
    return Type(text, size, size, ((0, width),))


def _struct(members: list[Type], packed: bool) -> Type:
    placed, end = [], 0
    for member in members:
        end += 0 if packed else -end % member.align
        placed.append((end, member))
        end += member.size
    align = 1 if packed else max((m.align for m in members), default=1)
    leaves = tuple((8 * offset + at, width) for offset, m in placed for at, width in m.leaves)
    return Type("{" + ", ".join(m.text for m in members) + "}", end + -end % align, align, leaves, tuple(placed))


def element_offset(type_: Type, indices: list[int]) -> int:
    """getelementptr."""
    offset = indices[0] * type_.size
    for index in indices[1:]:
        step, type_ = (index * type_.element.size, type_.element) if type_.element else type_.members[index]
        offset += step
    return offset


class Module:
    def __init__(self, text: str, vscale: int = 1) -> None:
        self.vscale = vscale
        self.aarch64 = 'target triple = "aarch64' in text
        self.structs = dict(re.findall(r"^(%\S+) = type (.*)", text, re.M))
        self.constants = dict(re.findall(r"^(@\S+) = [\w ]*?\bconstant (.*)", text, re.M))
        self.declarations = {m[1]: m[0] for m in re.finditer(r"^declare [^@]*@([\w.]+)\(.*\)", text, re.M)}
        self.bodies = {
            m[1]: m for m in re.finditer(r"^define [^@]*@([\w.]+)(\(.*\))[^)\n]*\{\n((?:.*\n)*?)\}", text, re.M)
        }
        self.addresses: dict[str, int] = {}
        self._functions: dict[str, Function] = {}

    def function(self, name: str) -> Function:
        if name not in self._functions:
            _, parameters, body = self.bodies[name].groups()
            function = Function(re.findall(r"(%[\w.]+)(?=,|\)$)", parameters), {})
            # A switch has a line for each case.
            for line in re.sub(r"\n    |\n  (?=\])", " ", body).splitlines():
                if label := re.match(r"([\w.]+):", line):
                    block = function.blocks["%" + label[1]] = []
                elif line:
                    block.append(_Parser(self, line).instruction())
            self._functions[name] = function
        return self._functions[name]

    def address(self, name: str) -> int:
        if name not in self.addresses:
            if name in self.constants:
                operand = _Parser(self, self.constants[name]).operand()
                assert isinstance(operand.value, list)
                self.addresses[name] = Memory.constant(operand.type.size, operand.type.leaves, operand.value)
            else:  # a function, or a variable, which is thereby out of reach
                self.addresses[name] = Memory.constant(0, (), [])
        return self.addresses[name]


class _Parser:
    def __init__(self, module: Module, line: str) -> None:
        self.module, self.line = module, line.strip()
        self.tokens: list[str] = [*_TOKEN.findall(_IGNORED.sub("", line)), ""]
        self.at = 0

    def next(self) -> str:
        if not self.tokens[self.at]:
            raise ProofError(f"cannot read `{self.line}`")
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise ProofError(f"cannot read `{self.line}`")

    def items(self, item: Callable[[], T], end: str) -> list[T]:
        found = []
        while not self.accept(end):
            found.append(item())
            self.accept(",")
        return found

    def type(self) -> Type:
        token = self.next()
        if token == "void":
            return VOID
        if token in _WIDTHS or re.fullmatch(r"i\d+", token):
            return _scalar(token, _WIDTHS.get(token) or int(token[1:]))
        if token in self.module.structs:
            return _Parser(self.module, self.module.structs[token]).type()
        if token == "{" or (token == "<" and self.accept("{")):
            members = self.items(self.type, "}")
            return _struct(members, packed=token == "<" and self.accept(">"))
        if token not in ("<", "["):
            raise ProofError(f"unknown type in `{self.line}`")
        scalable = self.accept("vscale") and self.accept("x")
        written = int(self.next())
        count = written * (self.module.vscale if scalable else 1)
        self.expect("x")
        element = self.type()
        text = f"{token}{'vscale x ' * scalable}{written} x {element.text}{self.next()}"
        stride = element.width if token == "<" else 8 * element.size
        leaves = tuple((i * stride + at, width) for i in range(count) for at, width in element.leaves)
        size = (count * stride + 7) // 8
        align = element.align if token == "[" else min(size, 16) if self.module.aarch64 else size
        return Type(text, size, align, leaves, element=element)

    def constant(self) -> Lanes:
        value = self.operand().value
        assert isinstance(value, list)
        return value

    def value(self, type_: Type) -> str | Lanes:
        token = self.next()
        if token[0] == "%":
            return token
        if token[0] == "@":
            return [const(self.module.address(token), 64)]
        if token in ("undef", "poison"):
            return [undefined(width) for _, width in type_.leaves]
        if token in ("zeroinitializer", "null", "false", "true"):
            return [const(token == "true", width) for _, width in type_.leaves]
        if token.startswith('c"'):
            characters = re.findall(r"\\[0-9A-F]{2}|\\\\|.", token[2:-1])
            return [const(int(c[1:], 16) if len(c) == 3 else ord(c[0]), 8) for c in characters]
        if token in ("<", "[", "{"):
            packed = token == "<" and not type_.element and self.accept("{")
            parts = self.items(self.constant, "}" if packed else {"<": ">", "[": "]", "{": "}"}[token])
            self.at += packed
            return [lane for part in parts for lane in part]
        if token in ("shufflevector", "insertelement") and self.accept("("):  # how a scalable splat is written
            parts = self.items(self.constant, ")")
            if any(index.number for index in parts[2]):
                raise ProofError(f"unknown constant in `{self.line}`")
            return parts[0][:1] * len(parts[2]) if token == "shufflevector" else parts[1] + parts[0][1:]
        if token == "getelementptr" and self.accept("("):
            indexed = self.type()
            self.expect(",")
            base, *indices = (part[0] for part in self.items(self.constant, ")"))
            return [base + element_offset(indexed, [as_signed(i.number, i.width) for i in indices])]
        if token.startswith("0xH"):
            return [const(int(token[3:], 16), 16)]
        if type_.text in ("float", "double"):  # both are written as doubles
            number = struct.unpack(">d", bytes.fromhex(token[2:].zfill(16)))[0] if token[:2] == "0x" else float(token)
            return [const(int.from_bytes(struct.pack(">" + type_.text[0], number)), type_.width)]
        if not re.fullmatch(r"-?\d+", token):
            raise ProofError(f"unknown constant in `{self.line}`")
        return [const(int(token), type_.width)]

    def operand(self, type_: Type | None = None) -> Operand:
        type_ = type_ or self.type()
        by_value = self.items(self.type, ")")[0] if self.accept("byval") and self.accept("(") else None
        start = self.at
        return Operand(type_, self.value(type_), " ".join(self.tokens[start : self.at]), by_value)

    def instruction(self) -> Instruction:
        result = ""
        if self.tokens[1] == "=":
            result, self.at = self.tokens[0], 2
        made = Instruction(self.next(), result, VOID, [])
        if made.op == "call":
            made.type = self.type()
            # The name of inline assembly is its text and its constraints.
            made.words = [f"asm {self.next()}{self.next()} {self.next()}" if self.accept("asm") else self.next()]
            self.expect("(")
            made.operands = self.items(self.operand, ")")
        elif made.op == "phi":
            made.type = self.type()
            while self.accept("["):
                made.operands.append(self.operand(made.type))
                self.expect(",")
                made.words.append(self.next())
                self.expect("]")
                self.accept(",")
        else:
            self.operand_list(made)
        self.expect("")
        return made

    def operand_list(self, made: Instruction) -> None:
        if made.op in ("icmp", "fcmp"):
            made.words.append(self.next())
        if made.op in ("alloca", "load", "getelementptr") or self.tokens[self.at] == "void":
            made.type = self.type()
        while token := self.tokens[self.at]:
            if token == "," or (made.op == "switch" and token in "[]"):
                self.at += 1
            elif self.accept("to"):
                made.type = self.type()
            elif self.accept("label") or (made.op in ("extractvalue", "insertvalue") and token.isdigit()):
                made.words.append(self.next())
            else:
                # The second operand of an arithmetic instruction or a comparison has no type of its own.
                shares_type = len(made.operands) == 1 and _BINARY.fullmatch(made.op)
                made.operands.append(self.operand(made.operands[0].type if shares_type else None))
