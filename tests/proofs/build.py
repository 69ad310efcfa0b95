"""Compiles the library's sources to LLVM IR, with the flags that meson gives them."""

import fcntl
import functools
import json
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ir import Module
from terms import ProofError

CHECKOUT = Path(__file__).resolve().parents[2]
HARNESS = str(CHECKOUT / "tests/proofs/harness.c")


@dataclass(frozen=True)
class Target:
    tier: str
    sve_bits: int = 0

    @property
    def vscale(self) -> int:
        return self.sve_bits // 128

    def __str__(self) -> str:
        return f"{self.tier} at {self.sve_bits} bits" if self.sve_bits else self.tier


SCALAR = Target("scalar")


def run(command: list[str], text: str | None = None) -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode:
        raise ProofError(f"{shlex.join(command)} failed:\n{done.stderr}")
    return done.stdout


@functools.cache
def registry() -> dict[str, list[str]]:
    """The tiers of each kernel."""
    text = (CHECKOUT / "kernels/registry.def").read_text()
    entries = (re.split(r",\s*", entry) for entry in re.findall(r"^SB_KERNEL\(([^)]*)\)", text, re.M))
    return {name: tiers for name, _, *tiers in entries}


@functools.cache
def tier_flags(tier: str) -> list[str]:
    """From any one of the tier's files. The first flag names the architecture."""
    stem = "ref" if tier == "scalar" else tier
    for folder in (CHECKOUT / "build", CHECKOUT / "build-cross"):
        for entry in json.loads((folder / "compile_commands.json").read_text()):
            if re.fullmatch(rf"\.\./kernels/\w+/{stem}\.c", entry["file"]):
                words = shlex.split(entry["command"])
                compiler = words[: next(i for i, word in enumerate(words) if word.startswith("-"))]
                triple = run([*compiler, "-dumpmachine"]).strip()
                kept = [word for word in words if word.startswith(("-m", "-D", "-std=", "-ffp-", "-fno-fast-"))]
                return [f"--target={triple}", f"-I{folder}", *kept]
    raise ProofError(f"no build has the tier {tier}")


@dataclass(frozen=True)
class Sources:
    """A source tree, and a folder for its IR that all processes share."""

    root: Path
    cache: Path

    @functools.cache  # noqa: B019
    def module(self, file: str, target: Target = SCALAR) -> Module:
        """clang runs no optimisation, and opt only moves local variables into registers."""
        saved = self.cache / "-".join(Path(file).parts[-2:])
        with saved.open("a+") as output:
            fcntl.flock(output, fcntl.LOCK_EX)
            if saved.stat().st_size == 0:
                options = "-O1 -Xclang -disable-llvm-passes -Xclang -disable-lifetime-markers -fno-discard-value-names"
                includes = [f"-I{self.root}", f"-I{self.root}/include"]
                command = ["clang-19", *includes, *tier_flags(target.tier), *options.split(), "-S", "-emit-llvm"]
                output.write(run(["opt-19", "-S", "-passes=mem2reg"], run([*command, "-o-", str(self.root / file)])))
        return Module(saved.read_text(), target.vscale)

    def kernels(self, family: str, target: Target) -> Module:
        return self.module(f"kernels/{family}/{'ref' if target == SCALAR else target.tier}.c", target)
