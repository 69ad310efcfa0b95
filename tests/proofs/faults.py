"""Plants faults in a copy of the source. A proof must refute each, with inputs that show the difference.

One that merely fails, because the copy does not compile or z3 gives up, does not count.
"""

import shutil
import sys
import tempfile
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from proof import Job
from runner import prove, workers
from terms import ProofError

from build import CHECKOUT, Sources


@dataclass
class Fault:
    what: str
    task: str
    tier: str
    file: str  # under kernels/
    old: str
    new: str


FAULTS = [
    Fault(
        "the reference breaks a tie the wrong way",
        *("requant/definition/half_away", "scalar", "requant/ref.c"),
        *("tie && p > 0", "tie && p < 0"),
    ),
    Fault(
        "a rounding constant is one too small",
        *("requant/tiers/half_up", "avx512", "requant/forms.h"),
        *("{SB_HALF, SB_HALF, 0, 0, 1}", "{SB_HALF, SB_HALF - 1, 0, 0, 1}"),
    ),
    Fault(
        "a short form is chosen for a shift that it cannot do",
        *("requant/tiers/half_up", "sve", "requant/forms.h"),
        *("&& shift > 32", "&& shift >= 32"),
    ),
    Fault(
        "a short form is chosen for a post that can overflow",
        *("requant/tiers/floor", "neon", "requant/forms.h"),
        *("post >= 1 << 29", "post >= 3 << 29"),
    ),
    Fault(
        "two channels share the narrower of their forms",
        *("requant/tiers/floor", "avx512", "requant/forms.h"),
        *("a < b ? a : b", "a < b ? b : a"),
    ),
    Fault(
        "two lanes are swapped in narrowing",
        *("requant/tiers/floor", "avx2", "requant/lanes/avx2.h"),
        *("0, 4, 1, 5, 2, 6, 3, 7", "0, 4, 1, 5, 2, 6, 7, 3"),
    ),
    Fault(
        "the per-column posts are ignored",
        *("requant/tiers/floor", "neon", "requant/loops.h"),
        *("load_or(plan->posts,", "load_or(NULL,"),
    ),
    Fault(
        "the top limb loses its sign",
        *("limb/expand", "avx2", "limb/avx2.c"),
        *("15, 15, 15, -1", "15, 15, 15, 15"),
    ),
    Fault(
        "a total's carry is shifted by 31",
        *("limb/recombine", "neon", "limb/total/neon.h"),
        *("vsraq_n_s64(high, low, 32)", "vsraq_n_s64(high, low, 31)"),
    ),
    Fault(
        "fx rounds half down",
        *("gate/fx", "sve", "gate/sve.c"),
        *("SB_FX_HALF", "SB_FX_HALF - 1"),
    ),
    Fault(
        "the block sum's bias is -7 times the codes",
        *("matmul/layouts", "avx2", "matmul/packing.h"),
        *("-8 * sum_codes", "-7 * sum_codes"),
    ),
    Fault(
        "the high nibbles are shifted by 3",
        *("matmul/unpacked", "neondot", "matmul/neon_slices.h"),
        *("vshrq_n_u8(w, 4)", "vshrq_n_u8(w, 3)"),
    ),
    Fault(
        "the biases of a pair of vectors alternate",
        *("matmul/packed", "neoni8mm", "matmul/neoni8mm.c"),
        *("vzip1q_s32(ends, ends)", "vcombine_s32(vget_low_s32(ends), vget_low_s32(ends))"),
    ),
]


def refutation(fault: Fault, pool: Executor) -> str:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for part in ("include", "kernels", "dispatch"):
            shutil.copytree(CHECKOUT / part, root / part)
        file = root / "kernels" / fault.file
        if fault.old not in file.read_text():
            raise ProofError(f"kernels/{fault.file} no longer has `{fault.old}`; update tests/proofs/faults.py")
        file.write_text(file.read_text().replace(fault.old, fault.new))
        proofs = prove(Job(Sources(root, cache=root), (256,), (fault.tier,)), [fault.task], pool)
    return next((p.counterexample for p in proofs if p.counterexample and p.target.tier == fault.tier), "")


def main() -> int:
    missed = 0
    with workers() as pool:
        for fault in FAULTS:
            inputs = refutation(fault, pool)
            print(f"{'refuted' if inputs else 'MISSED':7} {fault.tier}: {fault.what}: {inputs}", flush=True)
            missed += not inputs
    return int(missed > 0)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ProofError as error:
        sys.exit(f"faults: {error}")
