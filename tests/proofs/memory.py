"""Memory: buffers at known addresses with symbolic contents. An access outside a buffer is an error."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import ClassVar

from terms import ProofError, Term, bits, concat, const, ite, known, regroup, undefined, zext

# Byte i of a term, or a byte that was never written.
Byte = tuple[Term, int] | None
Leaves = Sequence[tuple[int, int]]


def _term(byte: Byte) -> Term:
    return bits(byte[0], 8 * byte[1], 8) if byte else undefined(8)


def _merged(condition: Term, a: Byte, b: Byte) -> Byte:
    if a == b:
        return a
    if a and b and a[1] == b[1] and a[0].width == b[0].width:
        return ite(condition, a[0], b[0]), a[1]
    return ite(condition, _term(a), _term(b)), 0


class Memory:
    """The high half of an address numbers the buffer, and the low half is the offset."""

    _numbers = itertools.count(1)
    _constants: ClassVar[dict[int, list[Byte]]] = {}

    def __init__(self) -> None:
        self._buffers: dict[int, list[Byte]] = {}
        self._unshared: set[int] = set()

    @classmethod
    def constant(cls, size: int, leaves: Leaves, lanes: Sequence[Term]) -> int:
        """A buffer that every memory can read and none can write."""
        memory = Memory()
        address = memory.allocate(size)
        memory.store(address, leaves, lanes)
        cls._constants.update(memory._buffers)
        return address.number

    def allocate(self, size: int) -> Term:
        number = next(self._numbers)
        self._buffers[number] = [None] * size
        self._unshared.add(number)
        return const(number << 32, 64)

    def free(self, address: Term) -> None:
        self._buffers.pop(address.number >> 32, None)

    def read_bytes(self, address: Term, size: int) -> list[Byte]:
        number, offset = divmod(known(address, "an address"), 1 << 32)
        found = (self._buffers.get(number) or self._constants.get(number, []))[offset : offset + size]
        if len(found) < size:
            raise ProofError("a read outside the buffers")
        return found

    def write_bytes(self, address: Term, data: list[Byte]) -> None:
        number, offset = divmod(known(address, "an address"), 1 << 32)
        if not data:
            return
        if offset + len(data) > len(self._buffers.get(number, ())):
            raise ProofError("a write outside the buffers")
        if number not in self._unshared:
            self._buffers[number] = list(self._buffers[number])
            self._unshared.add(number)
        self._buffers[number][offset : offset + len(data)] = data

    def read(self, address: Term, width: int, count: int = 1) -> list[Term]:
        size = width // 8
        data = self.read_bytes(address, size * count)
        lanes = []
        for at in range(0, len(data), size):
            first, lane = data[at], data[at : at + size]
            if first and lane == [(first[0], first[1] + i) for i in range(size)]:
                lanes.append(bits(first[0], 8 * first[1], width))
            else:
                lanes.append(concat([_term(byte) for byte in lane]))
        return lanes

    def write(self, address: Term, lanes: Sequence[Term]) -> None:
        self.write_bytes(address, [(lane, i) for lane in lanes for i in range(lane.width // 8)])

    def holding(self, lanes: Sequence[Term]) -> Term:
        """A new buffer with these contents."""
        address = self.allocate(sum(lane.width for lane in lanes) // 8)
        self.write(address, lanes)
        return address

    def load(self, address: Term, leaves: Leaves) -> list[Term]:
        if leaves[0][1] == 1:
            return regroup(self.read(address, 8, (len(leaves) + 7) // 8), 1)[: len(leaves)]
        return [self.read(address + at // 8, width)[0] for at, width in leaves]

    def store(self, address: Term, leaves: Leaves, lanes: Sequence[Term]) -> None:
        if leaves and leaves[0][1] == 1:
            self.write(address, [zext(concat(lanes), (len(lanes) + 7) // 8 * 8)])
            return
        for (at, _), lane in zip(leaves, lanes, strict=True):
            self.write(address + at // 8, [lane])

    def fork(self) -> Memory:
        copy = Memory()
        copy._buffers = dict(self._buffers)
        self._unshared = set()
        return copy

    def merge(self, condition: Term, other: Memory) -> None:
        """Keeps its own contents where the condition holds, and takes the other's where it does not."""
        for number, theirs in other._buffers.items():
            ours = self._buffers.get(number)
            if ours is not None and ours is not theirs:
                self._buffers[number] = [_merged(condition, a, b) for a, b in zip(ours, theirs, strict=True)]
                self._unshared.add(number)

    def become(self, other: Memory) -> None:
        self._buffers, self._unshared = other._buffers, other._unshared
