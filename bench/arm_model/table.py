"""The program behind scripts/arm-model: which calls are modelled on which cores, and the table."""

import argparse
import sys
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from follow import Call, Program, output_of
from mca import Estimate, estimate


@dataclass(frozen=True)
class Core:
    model: str  # llvm-mca's name
    emulated: str  # a CPU of qemu's with the same tiers and vector length
    families: tuple[str, ...]


CORES = {
    "N1": Core("neoverse-n1", "neoverse-n1", ("neon",)),
    "V1": Core("neoverse-v1", "max,sve-default-vector-length=32", ("neon", "sve")),
    "V2": Core("neoverse-v2", "max,sve-default-vector-length=16", ("neon", "sve")),
    "A64FX": Core("a64fx", "a64fx", ("neon", "sve")),
}

# The rows of samebits-bench to follow, as --size and --case. A kernel takes the first pattern that it matches.
ROWS = {
    "q4_0_matmul": ("36864", "*"),
    "q4_0_matvec": ("36864", "*"),
    "q4_0_pack": ("36864", "*"),
    "q4_0_prepare": ("4Ki", "*"),
    "f16_to_f32": ("4Ki", "call,pointer"),
    "convert_2d": ("4Ki", "f16*f32* 32 wide,f16*f32* 1024 wide"),
    "transpose": ("4Ki", "pack rows * r32"),
    "limb8_weights": ("1792", ""),
    "limb8_*": ("14336", ""),
    "limb_*": ("15360", ""),
    "*": ("4Ki", ""),
}
WORK = 256
TOLERANCE = 1.05


@dataclass(frozen=True)
class Cell:
    call: Call
    estimate: Estimate
    chosen: bool

    def __str__(self) -> str:
        e, scale = self.estimate, WORK / self.call.work
        cycles = f"{e.cycles * scale:.1f}"
        return (
            f"{f'**{cycles}**' if self.chosen else cycles} / {e.bound * scale:.1f} = {e.cycles / e.bound:.2f}, "
            f"{e.pipe} {e.pipe_cycles / e.cycles:.0%}"
        )


def cells_of(program: Program, kernel: str, tiers: list[str], core: Core) -> dict[tuple[str, str], Cell]:
    """By case and family: the best-ranked NEON variant that the core can run, and the best-ranked SVE one."""
    size, cases = next(row for pattern, row in ROWS.items() if fnmatch(kernel, pattern))
    options = ["--kernel", kernel, "--tier", ",".join(tiers), "--size", size, *(["--case", cases] if cases else [])]
    calls = list(program.calls(core.emulated, options))
    chosen = {call.case: call.tier for call in calls if call.dispatched}
    best = {
        (call.case, family): call
        for call in calls
        for family in core.families
        if call.tier.startswith(family) and not call.dispatched
    }
    if not best:
        raise SystemExit(f"no row of samebits-bench at size {size} reaches {kernel}")
    return {
        key: Cell(call, estimate(core.model, call.instructions), call.tier == chosen[call.case])
        for key, call in best.items()
    }


def wrong_choices(core: str, cells: list[Cell]) -> list[str]:
    """Dispatch chooses for a whole kernel, so its cases count together."""
    totals: dict[str, float] = {}
    for cell in cells:
        totals[cell.call.tier] = totals.get(cell.call.tier, 0) + cell.estimate.cycles / cell.call.work
    return [
        f"{cells[0].call.kernel} on {core}: dispatch takes {chosen}, at {totals[chosen] / total:.2f} times {tier}"
        for chosen in sorted({cell.call.tier for cell in cells if cell.chosen})
        for tier, total in totals.items()
        if totals[chosen] > TOLERANCE * total
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="arm-model", usage="see scripts/arm-model --help")
    parser.add_argument("qemu")
    parser.add_argument("build", type=Path)
    parser.add_argument("--kernel", default="*")
    parser.add_argument("--core", default=",".join(CORES))
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()

    def check(cpu: str, option: str) -> str:
        return output_of(options.qemu, "-cpu", cpu, options.build / "samebits-check", option)

    kernels = [name for name, *tiers in map(str.split, check("max", "--list").splitlines()) if "neon" in tiers]
    kernels = [name for name in kernels if any(fnmatch(name, pattern) for pattern in options.kernel.split(","))]
    names = options.core.split(",")
    if not kernels:
        parser.error(f"--kernel: no kernel with a NEON variant matches '{options.kernel}'")
    if not set(names) <= set(CORES):
        parser.error(f"--core: choose from {', '.join(CORES)}")
    tiers = {
        name: [tier for tier in check(CORES[name].emulated, "--tiers").split() if tier.startswith(("neon", "sve"))]
        for name in names
    }
    program = Program(options.qemu, options.build / "samebits-trace")

    columns = [(name, family) for name in names for family in CORES[name].families]
    print("| Kernel | Case |", " | ".join(f"{name} {family.upper()}" for name, family in columns), "|")
    print("|---" * (2 + len(columns)) + "|")
    wrong: list[str] = []
    for kernel in kernels:
        cells = {name: cells_of(program, kernel, tiers[name], CORES[name]) for name in names}
        for case in dict.fromkeys(case for case, _ in cells[names[0]]):
            row = " | ".join(str(cells[name].get((case, family), "")) for name, family in columns)
            print(f"| `{kernel}` | {'' if case == 'call' else case} | {row} |", flush=True)
        for name in names:
            wrong += wrong_choices(name, list(cells[name].values()))
            for (case, family), cell in cells[name].items() if options.keep else ():
                options.keep.mkdir(parents=True, exist_ok=True)
                path = options.keep / f"{kernel} {case} {name} {family}.s".replace(" ", "-")
                path.write_text("\n".join(["target:", *cell.call.instructions, ""]))
    sys.exit("\n".join(wrong) or None)


if __name__ == "__main__":
    main()
