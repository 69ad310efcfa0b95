"""Asks z3. Its effort is bounded by a count of its own steps, so no answer depends on the machine or its load."""

from collections.abc import Callable

import z3
from integers import Integers
from terms import COMPARISONS, Term, const, walk

# Several times what the hardest lemma takes.
STEP_LIMIT = 120_000_000


def _bit_vector(term: Term, args: list[str]) -> str:
    if term.op == "const":
        return f"(_ bv{term.number} {term.width})"
    if term.op == "slice":
        return f"((_ extract {term.number + term.width - 1} {term.number}) {args[0]})"
    if term.op == "fill":
        return f"((_ sign_extend {term.width - 1}) {args[0]})"
    if term.op == "concat":
        return f"(concat {' '.join(reversed(args))})"
    if term.op == "ite":
        return f"(ite (= {args[0]} #b1) {args[1]} {args[2]})"
    applied = f"({'=' if term.op == 'eq' else 'bv' + term.op} {args[0]} {args[1]})"
    return f"(ite {applied} #b1 #b0)" if term.op in COMPARISONS else applied


def _run(script: str, tactic: Callable[[z3.Context], z3.Tactic]) -> tuple[str, z3.Solver]:
    context = z3.Context()
    solver = tactic(context).solver()
    solver.set("rlimit", STEP_LIMIT)
    solver.from_string(script)
    return str(solver.check()), solver


def by_bits(condition: Term) -> tuple[str, dict[Term, Term]]:
    """Whether the condition can hold: sat, unsat or unknown. With sat come values of the variables."""
    names = {term: f"n{i}" for i, term in enumerate(walk(condition))}
    lines, free = [], []
    for term, name in names.items():
        sort = f"(_ BitVec {term.width})"
        if term.op in ("var", "opaque"):
            free.append(term)
            lines.append(f"(declare-const {name} {sort})")
        else:
            lines.append(f"(define-fun {name} () {sort} {_bit_vector(term, [names[a] for a in term.args])})")
    lines.append(f"(assert (= {names[condition]} #b1))")
    answer, solver = _run("\n".join(lines), lambda c: z3.Then("simplify", "bit-blast", "aig", "sat", ctx=c))
    if answer != "sat":
        return answer, {}
    model = solver.model()
    values = {t: model.eval(z3.BitVec(names[t], t.width, solver.ctx), model_completion=True) for t in free}
    return answer, {term: const(value.as_long(), term.width) for term, value in values.items()}


def by_integers(condition: Term) -> str:
    """The same question, for sums and products that are hopeless bit by bit."""

    def tactic(context: z3.Context) -> z3.Tactic:
        expand = z3.With(z3.Tactic("simplify", context), som=True, arith_lhs=True, som_blowup=1 << 30)
        return z3.Then(expand, "smt", ctx=context)

    return _run(Integers(condition).script(), tactic)[0]
