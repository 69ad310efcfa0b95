"""The command line of scripts/prove."""

import argparse
import json
import sys
import tempfile
from concurrent.futures import Executor
from pathlib import Path

import z3
from hardware import ModelTest, test_models
from models import Use
from proof import Job, Proof
from runner import TASKS, prove, workers
from terms import ProofError

from build import CHECKOUT, Sources, Target, registry

SVE_BITS = (128, 256, 512)
ALL_SVE_BITS = (128, 256, 384, 512, 1024, 2048)


def _arguments() -> argparse.Namespace:
    """The script's own comment is the help."""
    parser = argparse.ArgumentParser(prog="scripts/prove")
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--list", action="store_true")
    parser.add_argument("--tier", action="append", default=[])
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    for name in arguments.names:
        if not any(task.startswith(name) for task in TASKS):
            parser.error(f"no proof's name starts with '{name}'; see --list")
    for tier in arguments.tier:
        if tier == "portable" or not any(tier in tiers for tiers in registry().values()):
            parser.error(f"no tier named '{tier}' has proofs")
    return arguments


def _test_models(proofs: list[Proof], samples: int, pool: Executor) -> list[ModelTest]:
    uses: dict[Target, dict[str, Use]] = {}
    for proof in proofs:
        uses.setdefault(proof.target, {}).update(proof.uses)
    tests = [pool.submit(test_models, target, list(used.values()), samples) for target, used in uses.items() if used]
    return [test.result() for test in tests]


def _print_json(proofs: list[Proof], tests: list[ModelTest]) -> None:
    def where(target: Target) -> dict[str, object]:
        return {"tier": target.tier, "sve_bits": target.sve_bits or None}

    report = {
        "z3": z3.get_version_string(),
        "proofs": [
            {"kernel": p.kernel, **where(p.target), "covers": p.covers, "result": p.result, "claims": p.claims}
            | {"goals": len(p.goals), "errors": p.errors, "counterexample": p.counterexample or None}
            for p in proofs
        ],
        "models": [
            {
                **where(t.target),
                "result": t.result,
                "emulated": t.emulated,
                "detail": t.detail,
                "intrinsics": t.intrinsics,
            }
            for t in tests
        ],
    }
    print(json.dumps(report, indent=2))


def _print_text(proofs: list[Proof], tests: list[ModelTest]) -> None:
    for proof in proofs:
        print(f"{proof.result:7} {proof.kernel}, {proof.target}: {proof.covers}")
        for line in [*proof.errors, *([f"counterexample: {proof.counterexample}"] * bool(proof.counterexample))]:
            print(" " * 8 + line)
    for test in tests:
        how = test.detail or ("under qemu" if test.emulated else "on this CPU")
        print(f"{test.result:7} models, {test.target}: {len(test.intrinsics)} intrinsic signatures, {how}")
    lemmas = {lemma for proof in proofs for goal in proof.goals.values() for lemma in goal}
    print(
        f"{sum(p.result == 'proved' for p in proofs)} of {len(proofs)} proofs hold: "
        f"{sum(p.claims for p in proofs)} claims, {len(lemmas)} distinct lemmas, z3 {z3.get_version_string()}"
    )


def main() -> int:
    arguments = _arguments()
    tasks = [task for task in TASKS if task.startswith(tuple(arguments.names or [""]))]
    if arguments.list:
        print("\n".join(tasks))
        return 0
    with tempfile.TemporaryDirectory() as cache, workers() as pool:
        sve_bits = ALL_SVE_BITS if arguments.full else SVE_BITS
        job = Job(Sources(CHECKOUT, Path(cache)), sve_bits, tuple(arguments.tier), arguments.full)
        proofs = prove(job, tasks, pool)
        if not proofs:
            raise ProofError("none of those proofs is for those tiers")
        tests = _test_models(proofs, 400 if arguments.full else 64, pool)
    (_print_json if arguments.json else _print_text)(proofs, tests)
    return int(any(p.result != "proved" for p in proofs) or any(t.result == "failed" for t in tests))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ProofError as error:
        sys.exit(f"prove: {error}")
