"""Runs LLVM functions on symbolic data.

Addresses and loop counts must be known. A branch on the data is followed both ways, and the two paths are merged
where they meet, so one run covers every input.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import models_neon  # noqa: F401
import models_sve  # noqa: F401
import models_x86  # noqa: F401
from instructions import compute
from ir import Function, Instruction, Lanes, Module, Operand
from memory import Memory
from models import Call, Use, model_of
from terms import FALSE, TRUE, ProofError, Term, const, eq, every, ite, known

_RETURNED = "returned"
_MOST_FORKS = 10_000  # in one call; more means a loop whose count depends on the data


@dataclass
class _Path:
    registers: dict[str, Lanes]
    memory: Memory
    conditions: tuple[Term, ...] = ()

    def value(self, operand: Operand) -> Lanes:
        return self.registers[operand.value] if isinstance(operand.value, str) else operand.value

    def fork(self, condition: Term) -> _Path:
        return _Path(dict(self.registers), self.memory.fork(), (*self.conditions, condition))

    def merge(self, other: _Path) -> None:
        """No input takes both paths, so the conditions that they do not share tell them apart."""
        shared = 0
        while self.conditions[shared : shared + 1] == other.conditions[shared : shared + 1] != ():
            shared += 1
        ours, theirs = every(self.conditions[shared:]), every(other.conditions[shared:])
        self.conditions = self.conditions[:shared] + (() if ours is ~theirs else (ours | theirs,))
        self.memory.merge(ours, other.memory)
        self.registers = {
            name: a if a is b else [ite(ours, x, y) for x, y in zip(a, b, strict=True)]
            for name, a in self.registers.items()
            if (b := other.registers.get(name)) is not None
        }


class Machine:
    def __init__(self, *modules: Module) -> None:
        self.modules = modules
        # May replace a branch condition by TRUE or FALSE, if the proof's assumptions imply that.
        self.decide: Callable[[Term], Term] = lambda condition: condition
        # Stand-ins for the functions at which a proof stops.
        self.intercepts: dict[str, Callable[[list[Lanes], Memory], Lanes]] = {}
        self.used: dict[str, Use] = {}

    def call(self, memory: Memory, name: str, *arguments: Term | int) -> Lanes:
        """An int argument is a size or a pointer."""
        lanes = [[const(a, 64) if isinstance(a, int) else a] for a in arguments]
        return self._run(self._home(name, self.modules), name, lanes, memory)

    def size(self, name: str) -> int:
        return known(self.call(Memory(), name)[0], name)

    def _home(self, name: str, modules: Sequence[Module]) -> Module:
        for module in modules:
            if name in module.bodies:
                return module
        raise ProofError(f"no function {name}")

    def _run(self, module: Module, name: str, arguments: list[Lanes], memory: Memory) -> Lanes:
        function = module.function(name)
        order = [*function.blocks, _RETURNED]
        waiting = {order[0]: _Path(dict(zip(function.parameters, arguments, strict=True)), memory)}
        allocated: list[Term] = []
        forks = 0
        # The earliest block goes first. Any order is right; this one lets paths meet soonest.
        while (label := min(waiting, key=order.index)) != _RETURNED:
            path = waiting.pop(label)
            if not waiting:
                path.conditions = ()
            *body, last = function.blocks[label]
            for instruction in body:
                if instruction.op != "phi":
                    path.registers[instruction.result] = self._execute(module, instruction, path, allocated)
            exits = self._exits(last, path)
            forks += len(exits) - 1
            if forks > _MOST_FORKS:
                raise ProofError(f"a loop in {name} depends on the data")
            for target, condition in exits.items():
                taken = path.fork(condition) if len(exits) > 1 else path
                self._enter(function, label, target, taken)
                if target in waiting:
                    taken.merge(waiting[target])
                waiting[target] = taken
        path = waiting[_RETURNED]
        memory.become(path.memory)
        for address in allocated:
            memory.free(address)
        return path.registers[_RETURNED]

    def _exits(self, last: Instruction, path: _Path) -> dict[str, Term]:
        """The blocks that may come next, each with its condition."""
        values = [path.value(operand) for operand in last.operands]
        if last.op == "ret":
            path.registers = {_RETURNED: values[0] if values else []}
            return {_RETURNED: TRUE}
        if last.op == "br" and not values:
            return {last.words[0]: TRUE}
        if last.op == "br":
            cases, default = [(last.words[0], values[0][0])], last.words[1]
        elif last.op == "switch":
            default, *labels = last.words
            cases = [(label, eq(values[0][0], case[0])) for label, case in zip(labels, values[1:], strict=True)]
        else:
            raise ProofError(f"reached `{last.op}`")
        cases = [(label, c if c.op == "const" else self.decide(c)) for label, c in cases]
        exits = {default: every(~condition for _, condition in cases)}
        for label, condition in cases:
            exits[label] = exits.get(label, FALSE) | condition
        return {label: condition for label, condition in exits.items() if condition is not FALSE}

    def _enter(self, function: Function, source: str, target: str, path: _Path) -> None:
        phis = [i for i in function.blocks.get(target, ()) if i.op == "phi"]
        path.registers.update({phi.result: path.value(phi.operands[phi.words.index(source)]) for phi in phis})

    def _execute(self, module: Module, instruction: Instruction, path: _Path, allocated: list[Term]) -> Lanes:
        op, memory = instruction.op, path.memory
        values = [path.value(operand) for operand in instruction.operands]
        if op == "alloca" and not values:
            allocated.append(memory.allocate(instruction.type.size))
            return allocated[-1:]
        if op == "load":
            return memory.load(values[0][0], instruction.type.leaves)
        if op == "store":
            memory.store(values[1][0], instruction.operands[0].type.leaves, values[0])
            return []
        if op != "call":
            return compute(instruction, values)

        callee = instruction.words[0]
        if callee[0] == "%":
            address = known(path.registers[callee][0], "a function pointer")
            callee = next((name for name, at in module.addresses.items() if at == address), "@(unknown)")
        name = callee.removeprefix("@")
        if name.startswith(("llvm.", "asm ")):
            model = model_of(name)
            if model.exact and (use := Use(module, instruction)).key not in self.used:
                self.used[use.key] = use
            return model.run(Call(name, values, instruction.type, memory, module.vscale))
        if name in self.intercepts:
            return self.intercepts[name](values, memory)
        for i, operand in enumerate(instruction.operands):
            if operand.by_value:
                allocated.append(memory.allocate(operand.by_value.size))
                memory.write_bytes(allocated[-1], memory.read_bytes(values[i][0], operand.by_value.size))
                values[i] = allocated[-1:]
        return self._run(self._home(name, (module, *self.modules)), name, values, memory)
