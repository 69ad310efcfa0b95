"""The instructions that a variant executes in one call, from qemu's log of samebits-trace."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

VARIANT = re.compile(r"sb_(\w+)_(neon[a-z0-9]*|sve2?)")
BRANCH = re.compile(r"(b|br|bl|blr|ret|b\.\w+|[ct]bn?z)\b")


def output_of(*command: str | Path, stdin: str | None = None) -> str:
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{command[0]} failed: {done.stderr}")
    return done.stdout


@dataclass(frozen=True)
class Call:
    kernel: str
    case: str
    dispatched: bool  # whether dispatch chose the tier
    tier: str
    work: float
    instructions: list[str]


class Program:
    def __init__(self, qemu: str, path: Path) -> None:
        self.qemu, self.path = qemu, path
        lines = (line.split() for line in output_of("llvm-nm-19", "-S", "--defined-only", path).splitlines())
        symbols = {name: (int(start, 16), int(size, 16)) for start, size, _, name in lines}
        self.mark = symbols["trace_mark"][0]
        self.variants = {at: match.groups() for name, (at, _) in symbols.items() if (match := VARIANT.fullmatch(name))}
        # The vector tiers are linked between the references and dispatch. Only that range is logged.
        self.start = max(at + size for name, (at, size) in symbols.items() if re.fullmatch(r"sb_\w+_scalar", name))
        self.end = max(at + size for at, size in symbols.values() if at in self.variants)
        listing = output_of(
            "llvm-objdump-19",
            "-d",
            "--no-show-raw-insn",
            f"--start-address={self.start}",
            f"--stop-address={self.end}",
            path,
        )
        self.code = {
            int(address, 16): " ".join(re.sub(r"0x\w+ <.*>", "target", text).split("//")[0].split())
            for address, text in re.findall(r"^ *([0-9a-f]+):\s+(.*)$", listing, re.M)
        }

    def calls(self, cpu: str, options: list[str]) -> Iterator[Call]:
        """Leaves out a row whose public call is served by another kernel."""
        with tempfile.NamedTemporaryFile("r") as log:
            ranges = f"{self.start:#x}..{self.end:#x},{self.mark:#x}+4"
            logging = ["-singlestep", "-d", "exec,nochain", "-dfilter", ranges, "-D", log.name]
            printed = output_of(self.qemu, "-cpu", cpu, *logging, self.path, *options)
            addresses = [int(line.split("/")[1], 16) for line in log]
        rows = [line.split("\t")[1:] for line in printed.splitlines() if line.startswith("call\t")]
        marks = [i for i, address in enumerate(addresses) if address == self.mark]
        for (kernel, case, asked, work), first, last in zip(rows, marks[::2], marks[1::2], strict=True):
            tiers, instructions = self.inside(kernel, addresses[first + 1 : last + 1])
            if tiers and (len(tiers) > 1 or asked not in ("dispatch", *tiers)):
                raise SystemExit(f"{kernel}, {case}: asked for {asked}, but {' and '.join(sorted(tiers))} ran")
            if tiers:
                yield Call(kernel, case, asked == "dispatch", tiers.pop(), float(work), instructions)

    def inside(self, kernel: str, addresses: list[int]) -> tuple[set[str], list[str]]:
        """The variants of `kernel` that were entered, and everything from each entry to its return."""
        tiers: set[str] = set()
        instructions: list[str] = []
        depth = 0
        for address, following in pairwise(addresses):
            name, tier = self.variants.get(address, ("", ""))
            if name == kernel:
                tiers.add(tier)
                depth = max(depth, 1)
            if depth == 0:
                continue
            text = self.code[address]
            operation = text.split()[0]
            is_call = operation in ("bl", "blr")
            depth += is_call - (operation == "ret")
            # A call that seems to come straight back, or any other gap, went through code that was not logged.
            stepped = following == address + 4
            if (is_call and stepped) or (depth > 0 and following == self.mark) or not (stepped or BRANCH.match(text)):
                raise SystemExit(f"{kernel} leaves the vector tiers' code at {address:#x}: {text}")
            # llvm-mca charges 100 cycles for a call, to stand for the callee. Here the callee follows.
            instructions.append("b target" if is_call else text)
        return tiers, instructions
