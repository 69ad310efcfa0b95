"""States every claim, then answers each distinct lemma once, on all cores."""

import gc
import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import claims_limb as limb
import claims_matmul as matmul
import claims_requant as requant
from lemmas import Lemma, counterexample
from proof import Job, Proof
from terms import Packed, as_signed, unpack

from build import Target

Task = Callable[[Job], None]
_ROUNDINGS = list(enumerate(requant.ROUNDINGS))
TASKS: dict[str, Task] = {
    **{f"requant/tiers/{name}": partial(requant.tiers, i) for i, name in _ROUNDINGS},
    **{f"requant/definition/{name}": partial(requant.definition, i) for i, name in _ROUNDINGS},
    "requant/parameters": requant.parameters,
    "requant/flat_plans": requant.flat_plans,
    "matmul/layouts": matmul.layouts,
    "matmul/packed": partial(matmul.block_sums, "q4_0_matmul"),
    "matmul/unpacked": partial(matmul.block_sums, "q4_0_matvec"),
    "limb/expand": partial(limb.equals_reference, limb.EXPAND),
    "limb/mulsum": partial(limb.equals_reference, limb.MULSUM),
    "limb/recombine": partial(limb.equals_reference, limb.RECOMBINE),
    "limb/definition": limb.limbs_recombine,
    "gate/fx": partial(limb.equals_reference, limb.FX),
    "gate/rows": partial(limb.equals_reference, limb.GATE),
    "gate/definition": limb.gate_definition,
}


def _start_worker() -> None:
    sys.setrecursionlimit(20_000)
    gc.disable()  # terms are never freed, and there are millions


def workers() -> Executor:
    return ProcessPoolExecutor(len(os.sched_getaffinity(0)), initializer=_start_worker)


def _combined(parts: Iterable[Proof]) -> list[Proof]:
    proofs: dict[tuple[str, Target, str], Proof] = {}
    for part in parts:
        key = (part.kernel, part.target, part.covers)
        proofs.setdefault(key, Proof(*key)).include(part)
    return list(proofs.values())


def _state(job: Job, task: str) -> list[Proof]:
    job = replace(job, proofs=[])
    TASKS[task](job)
    return _combined(replace(proof, names=[task]) for proof in job.proofs)


def _refute(goal: Packed) -> str:
    inputs = counterexample(unpack(goal)) or {}
    numbered = {v.name for v in inputs if v.number}
    parts = []
    for v in sorted(inputs, key=lambda v: (v.name, v.number)):
        value = as_signed(inputs[v].number, v.width) if v.width > 8 else inputs[v].number
        parts.append(f"{v.name}{v.number if v.name in numbered else ''} = {value}")
    return ", ".join(parts)


def judge(proofs: list[Proof], pool: Executor) -> None:
    lemmas = list(dict.fromkeys(lemma for p in proofs for goal in p.goals.values() for lemma in goal))
    answers = dict(zip(lemmas, pool.map(Lemma.answer, lemmas), strict=True))
    for proof in proofs:
        if not proof.claims and not proof.errors:
            proof.errors.append("nothing was claimed")
        for goal, needed in proof.goals.items():
            wrong = next((lemma for lemma in needed if answers[lemma] != lemma.expected), None)
            if wrong and wrong.expected == "sat":
                proof.errors.append(f"the assumptions must be satisfiable, but z3 says {answers[wrong]}")
            elif wrong:
                if len(proof.errors) < 3 and not proof.counterexample:
                    proof.counterexample = pool.submit(_refute, goal).result()
                proof.errors.append(f"a lemma must be unsat, but z3 says {answers[wrong]}")
        proof.errors = list(dict.fromkeys(proof.errors))


def prove(job: Job, tasks: list[str], pool: Executor) -> list[Proof]:
    proofs = _combined(part for parts in pool.map(partial(_state, job), tasks) for part in parts)
    judge(proofs, pool)
    for proof in proofs:
        for group in ("requant/tiers/", "requant/definition/"):
            done = [name.removeprefix(group) for name in proof.names if name.startswith(group)]
            if 0 < len(done) < len(_ROUNDINGS):
                proof.covers += f" (in this run, only {', '.join(done)})"
    return sorted(proofs, key=lambda proof: (proof.kernel, proof.target.tier != "scalar"))
