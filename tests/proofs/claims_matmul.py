"""The integer part of the q4_0 product: packing, preparing the activations, and the sum of a block."""

from lemmas import algebra, bitwise
from machine import Machine
from memory import Memory
from models import groups, total
from proof import Job
from terms import ProofError, Term, array, bits, const, eq, regroup, sext, walk, zext

from build import SCALAR

ROWS = 32  # a whole panel
Q4_0_BYTES = 18
# Any value would do, since nothing is known about floating point.
SCALE = regroup([const(0x3C00, 16)], 8)


def _blocks(codes: list[Term], per_block: int) -> list[Term]:
    return [byte for block in groups(codes, per_block) for byte in SCALE + block]


def _pack(machine: Machine, memory: Memory, tier: str, blocks: list[Term], rows: int) -> Term:
    packed = memory.allocate(len(blocks) + machine.size("packed_slack_bytes"))
    machine.call(
        memory, f"sb_q4_0_pack_{tier}", memory.holding(blocks), packed, rows, len(blocks) // Q4_0_BYTES // rows
    )
    return packed


def _prepare(machine: Machine, memory: Memory, tier: str, codes: list[Term]) -> Term:
    prepared = memory.allocate(len(codes) // 32 * machine.size("activation_bytes"))
    machine.call(memory, f"sb_q4_0_prepare_{tier}", memory.holding(_blocks(codes, 32)), prepared, len(codes) // 32)
    return prepared


def layouts(job: Job) -> None:
    """Dispatch may pair one tier's layout with another's product, so each is compared with the reference's."""
    for target in job.targets("q4_0_pack"):
        machine, memory = job.machine("matmul", target), Memory()
        with job.proof("q4_0_pack", target, "every byte of a whole panel equals the reference's", machine) as proof:
            blocks = array("w", 8, ROWS * 2 * Q4_0_BYTES)
            packed = [_pack(machine, memory, tier, blocks, ROWS) for tier in (target.tier, "scalar")]
            for a, b in zip(*(memory.read(at, 8, len(blocks)) for at in packed), strict=True):
                proof.claim(eq(a, b), bitwise)
    for target in job.targets("q4_0_prepare"):
        machine, memory = job.machine("matmul", target), Memory()
        with job.proof("q4_0_prepare", target, "the codes and the bias equal the reference's", machine) as proof:
            count, size = 3, machine.size("activation_bytes")
            prepared = [_prepare(machine, memory, tier, array("x", 8, 32 * count)) for tier in (target.tier, "scalar")]
            for block in range(count):
                words = (memory.read(at + block * size, 32, machine.size("activation_integers")) for at in prepared)
                for a, b in zip(*words, strict=True):
                    proof.claim(eq(a, b), algebra)


def _converted(output: Term) -> Term:
    """The one integer that is converted to float on the way to an output."""
    sums = [term.args[0] for term in walk(output) if term.name == "sitofp"]
    if len(sums) != 1:
        raise ProofError(f"an output comes from {len(sums)} integers")
    return sums[0]


def _dot_product(codes: list[Term], x: list[Term]) -> Term:
    """GGUF's definition: byte j holds element j in its low nibble and j + 16 in its high one, each plus 8."""
    nibbles = [bits(byte, low, 4) for low in (0, 4) for byte in codes]
    return total([(zext(q, 32) - 8) * sext(code, 32) for q, code in zip(nibbles, x, strict=True)])


def block_sums(kernel: str, job: Job) -> None:
    packs = kernel == "q4_0_matmul"
    covers = "the integer sum of a block is the exact dot product, in every row of a panel"
    for batch in (1,) if not packs else range(1, 13) if job.full else (1, 2):
        reference, inputs = job.machine("matmul"), Memory()
        w, x = array("w", 8, 16 * ROWS), array("x", 8, 32 * batch)
        blocks = _blocks(w, 16)
        weights = _pack(reference, inputs, "scalar", blocks, ROWS) if packs else inputs.holding(blocks)
        prepared, y = _prepare(reference, inputs, "scalar", x), inputs.allocate(4 * batch * ROWS)
        (product,) = reference.call(inputs, "one_block", inputs.allocate(256), weights, prepared, y, batch, ROWS)
        expected = [_dot_product(row, vector) for vector in groups(x, 32) for row in groups(w, 16)]
        for target in [SCALAR] * job.wants(SCALAR) + job.targets(kernel):
            machine, memory = job.machine("matmul", target), inputs.fork()
            with job.proof(kernel, target, covers, machine) as proof:
                machine.call(memory, f"sb_{kernel}_{target.tier}", product)
                for output, exact in zip(memory.read(y, 32, batch * ROWS), expected, strict=True):
                    proof.claim(eq(_converted(output), exact), algebra)
