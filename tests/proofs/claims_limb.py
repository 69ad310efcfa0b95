"""The integer limb kernels, fx and the gate."""

from collections.abc import Callable
from dataclasses import dataclass

from lemmas import Method, algebra, any_product, any_sum, bitwise
from machine import Machine
from memory import Memory
from models import groups, total
from proof import CACHED, Job, register_words
from terms import Term, array, ashr, between, const, eq, ite, sext, var, zext

from build import SCALAR

SUMS, TERMS = 15, 8
INT64_MIN = -(2**63)


@dataclass
class Kernel:
    """A function of input arrays, output arrays, a count and a store mode, in that order."""

    family: str
    name: str
    inputs: Callable[[int], list[list[Term]]]
    outputs: list[tuple[int, int]]  # the width of each array's elements, and their number for each item
    count: Callable[[int], int]  # of items, for a vector of so many int32: at least a whole step and a part
    method: Method
    covers: str

    def run(self, machine: Machine, tier: str, inputs: list[list[Term]], n: int) -> list[Term]:
        """Every element of the outputs, then the status if there is one."""
        memory = Memory()
        outputs = [memory.allocate(width // 8 * each * n) for width, each in self.outputs]
        status = machine.call(memory, f"sb_{self.name}_{tier}", *map(memory.holding, inputs), *outputs, n, CACHED)
        arrays = [memory.read(at, width, each * n) for at, (width, each) in zip(outputs, self.outputs, strict=True)]
        return [element for elements in arrays for element in elements] + status


EXPAND = Kernel(
    "limb",
    "limb_expand_i32",
    lambda n: [array("pairs", 32, 2 * n)],
    [(32, SUMS * TERMS)] * 2,
    lambda words: 2,
    bitwise,
    "every limb of x and y equals the reference's",
)
MULSUM = Kernel(
    "limb",
    "limb_mulsum_i32",
    lambda n: [array("x", 32, TERMS * n), array("y", 32, TERMS * n)],
    [(32, 1)],
    lambda words: 2 * words + 1,
    algebra,
    "every sum equals the reference's, wrapping included",
)
RECOMBINE = Kernel(
    "limb",
    "limb_recombine_i32",
    lambda n: [array("z", 32, SUMS * n)],
    [(64, 1)],
    lambda words: words + 1,
    any_sum(bitwise),
    "every total and the status equal the reference's, overflow included",
)
FX = Kernel(
    "gate",
    "fx",
    lambda n: [array("a", 32, n), array("b", 32, n)],
    [(64, 1)] * 2,
    lambda words: 2 * words + 1,
    any_product(algebra),
    "every product and rounded product equals the reference's",
)
GATE = Kernel(
    "gate",
    "gate_rows",
    lambda n: [array("entries", 32, 8), array("amplitudes", 32, 4 * n)],
    [(64, 4)],
    lambda words: 2 * words + 1,
    any_product(algebra),
    "all four rows equal the reference's",
)


def equals_reference(kernel: Kernel, job: Job) -> None:
    for target in job.targets(kernel.name):
        machine = job.machine(kernel.family, target)
        with job.proof(kernel.name, target, kernel.covers, machine) as proof:
            n = kernel.count(register_words(target))
            ours, theirs = (kernel.run(machine, tier, kernel.inputs(n), n) for tier in (target.tier, "scalar"))
            for a, b in zip(ours, theirs, strict=True):
                proof.claim(eq(a, b), kernel.method)


def _weighed(coefficients: list[Term], limb_bits: int) -> Term:
    """In 128 bits, where nothing wraps."""
    return total([sext(z, 128) << (limb_bits * s) for s, z in enumerate(coefficients)])


def _totals_are_exact(job: Job, kernel: str, limb_bits: int, covers: str) -> None:
    machine, memory = job.machine("limb"), Memory()
    with job.proof(kernel, SCALAR, covers, machine) as proof:
        z, flag = array("z", 32, 2 * 32 // limb_bits - 1), memory.allocate(1)
        (result,) = machine.call(memory, "limb_total", memory.holding(z), const(limb_bits, 32), flag)
        exact = _weighed(z, limb_bits)
        fits = between(INT64_MIN, exact, -INT64_MIN - 1)
        proof.claim(eq(result, ite(fits, zext(exact, 64), const(INT64_MIN, 64))), algebra)
        proof.claim(eq(memory.read(flag, 8)[0], zext(~fits, 8)), algebra)


def limbs_recombine(job: Job) -> None:
    a, b = var("a", 32), var("b", 32)
    product = sext(a, 128) * sext(b, 128)
    machine = job.machine("limb")
    covers = "a total is the sum of z[s] * 16^s, or is flagged; after expand and mulsum that sum is a * b"
    _totals_are_exact(job, "limb_recombine_i32", 4, covers)
    with job.proof("limb_recombine_i32", SCALAR, covers, machine) as proof:
        x, y = groups(EXPAND.run(machine, "scalar", [[a, b]], 1), SUMS * TERMS)
        proof.claim(eq(_weighed(MULSUM.run(machine, "scalar", [x, y], SUMS), 4), product), algebra)

    covers = "in integers: a total is the sum of z[s] * 256^s, or is flagged; for 8-bit limbs that sum is a * b"
    _totals_are_exact(job, "limb8_recombine", 8, covers)
    with job.proof("limb8_recombine", SCALAR, covers, machine) as proof:

        def limb(value: Term, i: int) -> Term:
            return machine.call(Memory(), "limb_of", value, const(i, 32), const(8, 32))[0]

        z = [total([limb(a, s - j) * limb(b, j) for j in range(4)]) for s in range(7)]
        proof.claim(eq(_weighed(z, 8), product), algebra)


def gate_definition(job: Job) -> None:
    def fx(a: Term, b: Term) -> Term:
        return ashr(sext(sext(a, 64) * sext(b, 64), 128) + 2**29, 30)

    machine = job.machine("gate")
    with job.proof("fx", SCALAR, "a * b and (a * b + 2^29) >> 30, with no wrap", machine) as proof:
        (a,), (b,) = inputs = FX.inputs(1)
        product, rounded = FX.run(machine, "scalar", inputs, 1)
        proof.claim(eq(sext(product, 128), sext(a, 128) * sext(b, 128)), algebra)
        proof.claim(eq(sext(rounded, 128), fx(a, b)), any_product(algebra))
    with job.proof("gate_rows", SCALAR, "the rows are the complex products, with no wrap", machine) as proof:
        entries, amplitudes = inputs = GATE.inputs(1)
        rows = GATE.run(machine, "scalar", inputs, 1)
        for row, (real, imaginary) in zip(groups(entries, 4), groups(rows, 2), strict=True):
            pairs = list(zip(groups(row, 2), groups(amplitudes, 2), strict=True))
            for result, exact in (
                (real, total([fx(e[0], a[0]) - fx(e[1], a[1]) for e, a in pairs])),
                (imaginary, total([fx(e[0], a[1]) + fx(e[1], a[0]) for e, a in pairs])),
            ):
                proof.claim(eq(sext(result, 128), exact), any_product(algebra))
