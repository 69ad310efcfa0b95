"""Runs a module on a device and compares what it returns."""

import multiprocessing
import signal
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

from . import library
from .errors import RunError, UsageError
from .kit import Call, Kit, calls_for, onnx_kind
from .library import Array
from .runtimes import RUNTIMES, Target, failing_as

TIMEOUT_SECONDS = 600


def _work(target: Target, module: Path, parent: Connection) -> None:
    try:
        runtime = RUNTIMES[target.runtime](target, module)
        results = []
        for call in calls_for(module):
            with failing_as(f"{target.runtime} failed while running {call.label}"):
                prepared = runtime.prepare(call)
                results.append(prepared.to_host(prepared.run()))
        parent.send(results)
    except RunError as error:
        parent.send(error)


def _run_apart(target: Target, module: Path, timeout: float) -> list[list[Array]]:
    """Runs in another process, so that a crash, a hang or a call of exit() cannot pass for a verdict."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    worker = context.Process(target=_work, args=(target, module, sender))
    worker.start()
    sender.close()
    results: list[list[Array]] | RunError | None = None
    try:
        if receiver.poll(timeout):
            try:
                results = receiver.recv()
            except (EOFError, OSError):
                results = None
            worker.join(timeout)
        status = worker.exitcode
    finally:
        worker.kill()
        worker.join()
    if isinstance(results, RunError):
        raise results
    if status is None:
        raise RunError(f"{target.runtime} did not finish in {timeout:g} s")
    if status < 0:
        raise RunError(f"{target.runtime} crashed: {signal.strsignal(-status)}")
    if status != 0 or results is None:
        raise RunError(f"{target.runtime} stopped early, with status {status}")
    return results


def first_difference(call: Call, results: list[Array]) -> str | None:
    """Floats must be equal as numbers, with no tolerance: a NaN differs, and -0 is 0."""
    got, wanted = (
        ", ".join(f"{values.dtype}{list(values.shape)}" for values in side)
        for side in (results, call.expected.values())
    )
    if got != wanted:
        raise RunError(f"{call.label} returned {got or 'nothing'}, not {wanted}")
    for (name, expected), result in zip(call.expected.items(), results, strict=True):
        wrong = np.argwhere(result != expected)
        if len(wrong):
            at = tuple(wrong[0])
            return (
                f"{len(wrong)} of {expected.size} values of {name} differ; "
                f"{name}{wrong[0].tolist()} is {result[at].item()}, not {expected[at].item()}"
            )
    return None


def first_wrong_pair(kit: Kit, z: Array, kind: str) -> str | None:
    expected, pairs = kit.products(), kit.raw("pairs.bin", np.int32, kit.batch, 2)
    products, _ = library.recombine(z, kind)
    wrong = np.flatnonzero(products != expected)
    if not len(wrong):
        return None
    p = wrong[0]
    found = f"z recombines to {products[p]}"
    if products[p] == library.BAD_TOTAL:
        _, status = library.recombine(z[p : p + 1], kind)
        found = found if status == "success" else status
    return (
        f"{len(wrong)} of {kit.batch} products differ; the first is pair {p}: "
        f"{pairs[p, 0]} * {pairs[p, 1]} = {expected[p]}, but {found}"
    )


def check(target: Target, module: Path, expect: str, timeout: float = TIMEOUT_SECONDS) -> bool:
    if not module.is_file():
        raise UsageError(f"{module}: no such file")
    is_onnx = module.suffix == ".onnx"
    if is_onnx != (target.runtime == "onnxruntime"):
        raise UsageError(f"{target.runtime} cannot take {module}: .onnx is for onnxruntime, StableHLO for iree and xla")
    if is_onnx and target.compiler_flags:
        raise UsageError("onnxruntime takes no compiler flags")
    calls = calls_for(module)
    results = _run_apart(target, module, timeout)
    differences = {call.label: first_difference(call, result) for call, result in zip(calls, results, strict=True)}
    if is_onnx:
        differences["products"] = first_wrong_pair(Kit(module.parent), results[0][0], onnx_kind(module))

    outcome = "".join("!" if difference else "=" for difference in differences.values())
    verdict = "as expected" if outcome == expect else f"but {expect} was expected"
    print(f"{module.name} on {target.runtime} {target.device}: {outcome} {verdict}")
    for label, difference in differences.items():
        print(f"  {label}: {difference or 'exact'}")
    return outcome == expect


def verify(folder: Path, file: Path) -> bool:
    """The size of the file says whether z is f16 or int32."""
    kit = Kit(folder)
    kinds = {kit.batch * library.SUMS * np.dtype(dtype).itemsize: kind for kind, dtype in library.LIMB_TYPES.items()}
    data = file.read_bytes()
    if len(data) not in kinds:
        sizes = " or ".join(f"{size} as {kind}" for size, kind in kinds.items())
        raise UsageError(f"{file} has {len(data)} bytes, but a raw z of [{kit.batch},{library.SUMS}] has {sizes}")
    kind = kinds[len(data)]
    difference = first_wrong_pair(kit, np.frombuffer(data, library.LIMB_TYPES[kind]).reshape(kit.batch, -1), kind)
    print(f"{file} ({kind}): {difference or f'all {kit.batch} products are exact'}")
    return difference is None
