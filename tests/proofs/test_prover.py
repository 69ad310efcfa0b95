"""The prover's own tests: its rewriting and translations keep the meaning, and it fails when it should."""

import random
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import hardware
import lemmas
import solver
import terms
from ir import Module
from machine import Machine
from memory import Memory
from models import MODELS
from proof import Proof
from runner import judge
from terms import ProofError, bits, concat, const, eq, every, ite, sext, substitute, ult, var, zext

from build import SCALAR

WIDTH = 8
INPUTS = [var(name, WIDTH) for name in "abc"]
EDGES = [0, 1, 2, 7, 8, 15, 16, 127, 128, 129, 240, 255]


def signed(value, width=WIDTH):
    return value - 2**width if value >= 2 ** (width - 1) else value


# Written apart from terms.FOLD, as the meaning to compare with.
ARITHMETIC = {"add": lambda a, b: a + b, "sub": lambda a, b: a - b, "mul": lambda a, b: a * b}
BITWISE = {
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "shl": lambda a, b: a * 2**b,
    "lshr": lambda a, b: a // 2**b,
    "ashr": lambda a, b: signed(a) // 2**b,
}
COMPARE = {"eq": lambda a, b: a == b, "ult": lambda a, b: a < b, "slt": lambda a, b: signed(a) < signed(b)}


def expression(rng, values, depth, operations):
    """A random term, and its value when INPUTS are `values`."""
    if depth == 0:
        i, constant = rng.randrange(4), rng.choice(EDGES)
        return (INPUTS[i], values[i]) if i < 3 else (const(constant, WIDTH), constant)
    (a, x), (b, y), (c, z) = (expression(rng, values, rng.randrange(depth), operations) for _ in range(3))
    low = rng.randrange(WIDTH)
    size = rng.randint(1, WIDTH - low)
    piece, cut = x >> low & (2**size - 1), rng.randrange(1, WIDTH)
    op, shift, test = rng.choice(list(operations)), rng.choice(list(BITWISE)), rng.choice(list(COMPARE))
    constant = 128 if shift == "xor" else rng.choice(EDGES)
    term, value = rng.choice(
        [
            (terms.binary(op, a, b), operations[op](x, y)),
            (terms.binary(shift, a, constant), BITWISE[shift](x, constant)),
            (zext(bits(a, low, size), WIDTH), piece),
            (sext(bits(a, low, size), WIDTH), signed(piece, size)),
            (concat([bits(a, 0, cut), bits(b, cut, WIDTH - cut)]), x % 2**cut + (y >> cut << cut)),
            (bits(sext(a, 16) * zext(b, 16), low, WIDTH), signed(x) * y >> low),
            (ite(terms.binary(test, a, b), c, a), z if COMPARE[test](x, y) else x),
            (sext(terms.binary(test, a, b) & ~ult(c, a), WIDTH), -(COMPARE[test](x, y) and z >= x)),
        ]
    )
    return term, value % 2**WIDTH


def cases(count, operations):
    rng = random.Random(1)
    for _ in range(count):
        values = [rng.choice([*EDGES, rng.randrange(256)]) for _ in INPUTS]
        term, value = expression(rng, values, 4, operations)
        yield term, value, {v: const(x, WIDTH) for v, x in zip(INPUTS, values, strict=True)}


class Meaning(unittest.TestCase):
    def test_rewriting_keeps_the_value(self):
        for term, value, inputs in cases(4000, ARITHMETIC | BITWISE):
            self.assertIs(substitute(term, inputs), const(value, WIDTH))

    def agrees(self, answer, operations):
        for term, value, inputs in cases(150, operations):
            fixed = every(eq(v, x) for v, x in inputs.items())
            self.assertEqual([answer(fixed & eq(term, value)), answer(fixed & ~eq(term, value))], ["sat", "unsat"])

    def test_bit_vectors_keep_the_value(self):
        self.agrees(lambda condition: solver.by_bits(condition)[0], ARITHMETIC | BITWISE)

    def test_integers_keep_the_value(self):
        self.agrees(solver.by_integers, ARITHMETIC)

    def test_packing_tells_lanes_apart(self):
        a, b, c = terms.array("lane", 8, 3)
        self.assertEqual(terms.pack(a - (b << 1)), terms.pack(c - (a << 1)))
        self.assertNotEqual(terms.pack(a - (b << 1)), terms.pack(a - (a << 1)))


def call(body, *arguments, memory=None):
    lines = "".join(line.strip() + "\n" for line in body.strip().split(";"))
    module = Module(f"define i8 @f(i8 %a, ptr %p) {{\nentry:\n{lines}}}\n")
    return Machine(module).call(memory or Memory(), "f", INPUTS[0], *arguments or [0])[0]


class Interpreter(unittest.TestCase):
    def test_both_sides_of_a_branch_count(self):
        memory = Memory()
        p = memory.holding([const(5, 8)])
        result = call(
            """%c = icmp ult i8 %a, 9; br i1 %c, label %low, label %end;
            low:; store i8 %a, ptr %p; switch i8 %a, label %end [ i8 3, label %three ];
            three:; ret i8 30;
            end:; %r = phi i8 [ 1, %entry ], [ 2, %low ]; ret i8 %r""",
            p,
            memory=memory,
        )
        for a in range(256):
            outputs = [substitute(t, {INPUTS[0]: const(a, 8)}).number for t in (result, memory.read(p, 8)[0])]
            self.assertEqual(outputs, [30 if a == 3 else 2 if a < 9 else 1, a if a < 9 else 5])

    def test_what_it_cannot_follow_is_an_error(self):
        memory = Memory()
        p = memory.allocate(1)
        for body, message in {
            "%r = va_arg ptr %p, i8; ret i8 %r": "cannot read",
            "%r = frem float 1.0, 2.0; ret i8 0": "unknown instruction",
            "%r = call i8 @llvm.bitreverse.i8(i8 %a); ret i8 %r": "no model",
            '%r = call i8 asm "incb $0", "=r,0"(i8 %a); ret i8 %r': "no model",
            "%r = call i8 @elsewhere(i8 %a); ret i8 %r": "no function",
            "%r = load i16, ptr %p; ret i8 0": "read outside",
            "store i16 0, ptr %p; ret i8 0": "write outside",
            "%q = getelementptr i8, ptr %p, i8 %a; ret i8 0": "depends on the data",
            "unreachable": "reached",
        }.items():
            with self.subTest(body), self.assertRaisesRegex(ProofError, message):
                call(body, p, memory=memory)

    def test_undefined_values_prove_nothing(self):
        memory = Memory()
        unwritten = call("%r = load i8, ptr %p; ret i8 %r", memory.allocate(1), memory=memory)
        shifted_out = call("%n = or i8 %a, 8; %r = lshr i8 1, %n; ret i8 %r")
        for value in (unwritten, shifted_out):
            self.assertEqual(solver.by_bits(~eq(value, 0))[0], "sat")


def verdict(claim, method=lemmas.bitwise, given=terms.TRUE):
    proof = Proof("test", SCALAR, "")
    proof.claim(claim, method, given)
    with ThreadPoolExecutor(1) as pool:
        judge([proof], pool)
    return proof


class Verdicts(unittest.TestCase):
    a, b, c = INPUTS

    def test_a_true_claim_is_proved(self):
        self.assertEqual(verdict(eq((self.a | self.b) + (self.a & self.b), self.a + self.b)).result, "proved")

    def test_one_bad_input_refutes(self):
        proof = verdict(~eq(self.a + 1, 78))
        self.assertEqual((proof.result, proof.counterexample), ("refuted", "a = 77"))

    def test_impossible_assumptions_fail(self):
        proof = verdict(eq(self.a, 1), given=ult(self.a, 3) & eq(self.a, 5))
        self.assertEqual((proof.result, "satisfiable" in proof.errors[0]), ("failed", True))

    def test_running_out_of_steps_fails(self):
        with mock.patch.object(solver, "STEP_LIMIT", 10_000):
            proof = verdict(eq(self.a * (self.b + self.c), self.a * self.b + self.a * self.c))
        self.assertEqual((proof.result, "unknown" in proof.errors[0]), ("failed", True))

    def test_a_shared_product_keeps_its_extremes(self):
        product = sext(var("x", 32), 64) * sext(var("y", 32), 64)
        for extreme in (2**62, 2**31 - 2**62):
            self.assertEqual(verdict(~eq(product, extreme), lemmas.any_product(lemmas.bitwise)).result, "refuted")


class Models(unittest.TestCase):
    def test_a_wrong_model_differs_from_the_instruction(self):
        module = Module(
            "declare i8 @llvm.smin.i8(i8, i8)\n"
            "define i8 @f(i8 %a) {\nentry:\n%r = call i8 @llvm.smin.i8(i8 %a, i8 %a)\nret i8 %r\n}\n"
        )
        machine = Machine(module)
        machine.call(Memory(), "f", INPUTS[0])
        uses = list(machine.used.values())
        self.assertEqual(hardware.test_models(SCALAR, uses, 64).result, "passed")
        with mock.patch.object(MODELS["smin"], "run", MODELS["smax"].run):
            self.assertEqual(hardware.test_models(SCALAR, uses, 64).result, "failed")


if __name__ == "__main__":
    unittest.main()
