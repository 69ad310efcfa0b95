"""What llvm-mca makes of a run of instructions."""

import re
from dataclasses import dataclass

from follow import output_of

# A vector multiply of any kind, or an access to memory that is not addressed from the stack pointer.
ESSENTIAL = re.compile(r"(ld|st)(?!.*\[sp\b)|\w*(mul|ml[as]|mad|msb|dot)\w* [vz]")


@dataclass(frozen=True)
class Estimate:
    cycles: float
    bound: float  # the cycles that the essential instructions alone need of their busiest pipe
    pipe: str  # the busiest of all
    pipe_cycles: float


def report(model: str, instructions: list[str]) -> str:
    views = ["-all-views=false", "-summary-view", "-resource-pressure"]
    text = "\n".join(["target:", *instructions])
    return output_of("llvm-mca-19", "-mtriple=aarch64", f"-mcpu={model}", "-iterations=1", *views, stdin=text)


def figure(name: str, text: str) -> float:
    return float(re.findall(rf"{name}: +([\d.]+)", text)[0])


def estimate(model: str, instructions: list[str]) -> Estimate:
    whole = report(model, instructions)
    pipes = re.findall(r"^\[[\d.]+\] +- (?:\w+Unit|A64FXIP)(\w+)", whole, re.M)
    pressures = whole.split("Resource pressure per iteration:\n")[1].splitlines()[1].split()
    busy, pipe = max((float(cycles), name) for cycles, name in zip(pressures, pipes, strict=True) if cycles != "-")
    essential = report(model, [text for text in instructions if ESSENTIAL.match(text)])
    return Estimate(figure("Total Cycles", whole), figure("Block RThroughput", essential), pipe, busy)
