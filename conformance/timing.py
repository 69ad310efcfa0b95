"""Times the library beside the runtimes, in turn, in one process that is pinned to one core."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from . import library
from .check import first_difference
from .errors import RunError
from .kit import Call, Kit
from .library import Array
from .runtimes import RUNTIMES, Target
from .write import write_kit

ROUNDS, ROUND_SECONDS = 15, 0.004
# At this batch a call does next to no work, so its time is what the runtime and Python add.
EMPTY_BATCH = 16
CACHE_LINE = 64

Run = Callable[[], object]


def _seconds(run: Run) -> float:
    """The median of a short burst, after a call that brings the data back into the caches."""
    run()
    times: list[float] = []
    while len(times) < 3 or sum(times) < ROUND_SECONDS:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _peer(runtime: str, module: Path, call: Call) -> Run:
    prepared = RUNTIMES[runtime](Target(runtime, "cpu", one_thread=True), module).prepare(call)
    if difference := first_difference(call, prepared.to_host(prepared.run())):
        raise RunError(f"{runtime} is not exact on {module.name}: {difference}")
    return prepared.run


def _compare(name: str, ours: tuple[Run, Run], peers: dict[str, tuple[Run, Run]]) -> None:
    """Each contender is a pair: its call at the full batch, and at the empty one."""
    rounds = [[list(map(_seconds, pair)) for pair in (ours, *peers.values())] for _ in range(ROUNDS)]
    (our_full, our_empty), *peer_times = np.transpose(rounds, (1, 2, 0))
    for runtime, (full, empty) in zip(peers, peer_times, strict=True):
        low, net, high = np.quantile((full - empty) / (our_full - our_empty), [0.25, 0.5, 0.75])
        microseconds = "".join(f"{np.median(times) * 1e6:9.1f}" for times in (our_full, our_empty, full, empty))
        ratios = f"{np.median(full / our_full):8.2f}{net:8.2f} ({low:.2f} to {high:.2f})"
        print(f"{name:16}{runtime:12}{microseconds}{ratios}", flush=True)


def _aligned(values: Array) -> Array:
    """A copy that starts a cache line, as the runtimes' own buffers do."""
    spare = np.empty(values.nbytes + CACHE_LINE, np.uint8)
    copy = spare[-spare.ctypes.data % CACHE_LINE :][: values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def _our_mulsum(kind: str, call: Call) -> Run:
    z = call.expected["z"]
    return library.bind(f"limb_mulsum_{kind}", *map(_aligned, [*call.arguments, z]), z.size)


def _our_matmul(call: Call) -> Run:
    coefficients = call.expected["c"]
    return library.bind("limb8_matmul", *map(_aligned, [*call.arguments, coefficients]), coefficients.shape[1])


def _our_gate(call: Call) -> Run:
    arrays = [np.array(call.arguments[:8]), np.array(call.arguments[8:]), np.array([*call.expected.values()])]
    return library.bind("gate_rows", *map(_aligned, arrays), arrays[1].shape[1])


def _time_kernels(kit: Kit, empty_kit: Kit) -> None:
    def row(name: str, ours: Callable[[Call], Run], call_of: Callable[[Kit], Call], module: str, *peers: str) -> None:
        full, empty = call_of(kit), call_of(empty_kit)
        runs = {
            peer: (_peer(peer, kit.folder / module, full), _peer(peer, empty_kit.folder / module, empty))
            for peer in peers
        }
        _compare(name, (ours(full), ours(empty)), runs)

    for kind in library.LIMB_TYPES:
        ours, call_of = partial(_our_mulsum, kind), partial(Kit.mulsum, kind=kind)
        row(f"limb_mulsum_{kind}", ours, call_of, f"limbs_{kind}.onnx", "onnxruntime")
    row("limb8_matmul", _our_matmul, Kit.coefficients, "limbs_bf16.mlir", "iree", "xla")
    row("gate_rows", _our_gate, Kit.rows, "gate.mlir", "iree", "xla")


def run_timing() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        kit, empty_kit = Kit(Path(folder, "full")), Kit(Path(folder, "empty"), EMPTY_BATCH)
        for each in kit, empty_kit:
            write_kit(each.folder, batch=each.batch)
        print(f"Batch {kit.batch}, one core, tier {library.active_tier()}. Times are medians, in microseconds.")
        print(f"`empty` is the same call at batch {EMPTY_BATCH}, and the net ratio takes it off both sides.\n")
        times = "".join(f"{heading:>9}" for heading in ("ours", "empty", "peer", "empty"))
        print(f"{'kernel':16}{'peer':12}{times}{'ratio':>8}{'net':>8} (quartiles)")
        _time_kernels(kit, empty_kit)
