"""A proof's claims, and what is needed to state them."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from lemmas import Lemma, Method
from machine import Machine
from models import Use
from terms import TRUE, Packed, ProofError, Term, const, pack

from build import HARNESS, SCALAR, Sources, Target, registry

CACHED, STREAMING = const(0, 32), const(1, 32)  # sb_store


@dataclass
class Proof:
    kernel: str
    target: Target
    covers: str
    claims: int = 0
    names: list[str] = field(default_factory=list)  # of the tasks that contributed
    goals: dict[Packed, list[Lemma]] = field(default_factory=dict)
    uses: dict[str, Use] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    counterexample: str = ""

    @property
    def result(self) -> str:
        return "refuted" if self.counterexample else "failed" if self.errors else "proved"

    def claim(self, claim: Term, method: Method, given: Term = TRUE) -> None:
        """Claims that differ only in the names of their variables, as lanes do, share one goal."""
        self.claims += 1
        goal = given & ~claim
        packed = pack(goal)
        if packed not in self.goals:
            self.goals[packed] = [Lemma(pack(given), expected="sat"), *method(goal)]

    def include(self, other: Proof) -> None:
        self.claims += other.claims
        self.names = list(dict.fromkeys(self.names + other.names))
        self.goals |= other.goals
        self.uses |= other.uses
        self.errors += other.errors


@dataclass
class Job:
    """What a function that states claims works with. It adds to `proofs`."""

    sources: Sources
    sve_bits: tuple[int, ...]
    tiers: tuple[str, ...] = ()  # none means all
    full: bool = False
    proofs: list[Proof] = field(default_factory=list)

    def wants(self, target: Target) -> bool:
        return not self.tiers or target.tier in self.tiers

    def targets(self, kernel: str) -> list[Target]:
        """The kernel's hand-written variants. The portable tier is C++ on Highway, and is not proved."""
        tiers = [tier for tier in registry()[kernel] if tier not in ("scalar", "portable")]
        every = [Target(t, bits) for t in tiers for bits in (self.sve_bits if t.startswith("sve") else (0,))]
        return [target for target in every if self.wants(target)]

    def machine(self, family: str, target: Target = SCALAR, *files: str) -> Machine:
        """With the family's sources for the tier, for those that it falls back on, and these files."""
        tiers = [target, *([Target("neon")] if target.sve_bits else []), SCALAR]
        modules = [self.sources.kernels(family, tier) for tier in tiers]
        return Machine(*modules, *map(self.sources.module, (HARNESS, *files)))

    @contextlib.contextmanager
    def proof(self, kernel: str, target: Target, covers: str, machine: Machine) -> Iterator[Proof]:
        """Whatever the prover cannot handle within this fails the proof."""
        proof = Proof(kernel, target, covers, uses=machine.used)
        self.proofs.append(proof)
        try:
            yield proof
        except ProofError as error:
            proof.errors.append(str(error))


def register_words(target: Target) -> int:
    """How many int32 a vector holds."""
    return target.sve_bits // 32 or (16 if target.tier.startswith("avx512") else 8 if "avx" in target.tier else 4)
