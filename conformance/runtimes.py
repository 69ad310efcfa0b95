"""One interface to ONNX Runtime, IREE and XLA. Each is imported only when it is asked for."""

import contextlib
import importlib
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from ml_dtypes import bfloat16

from .errors import RunError
from .kit import Call
from .library import Array


@dataclass(frozen=True)
class Target:
    runtime: str
    device: str
    compiler_flags: list[str] = field(default_factory=list)
    one_thread: bool = False


@dataclass(frozen=True)
class Prepared:
    """A call whose arguments are already on the device. `run` waits for results and leaves them there."""

    run: Callable[[], Any]
    to_host: Callable[[Any], list[Array]]


class Runtime(Protocol):
    def prepare(self, call: Call) -> Prepared: ...


@contextlib.contextmanager
def failing_as(message: str) -> Iterator[None]:
    """The runtimes raise many unrelated types, so this names the stage that went wrong."""
    try:
        yield
    except RunError:
        raise
    except Exception as error:
        raise RunError(f"{message}: {str(error).strip() or type(error).__name__}") from error


def _import(name: str, package: str) -> Any:
    with failing_as(f"the runtime is missing (it needs the PyPI package {package})"):
        return importlib.import_module(name)


def _opening(target: Target) -> contextlib.AbstractContextManager[None]:
    return failing_as(f"{target.runtime} cannot open device '{target.device}'")


def _loading(target: Target, module: Path) -> contextlib.AbstractContextManager[None]:
    return failing_as(f"{target.runtime} cannot load {module}")


class OnnxRuntime:
    def __init__(self, target: Target, module: Path) -> None:
        ort = _import("onnxruntime", "onnxruntime")
        provider = "CPUExecutionProvider" if target.device == "cpu" else target.device
        with _opening(target):
            if provider not in ort.get_available_providers():
                raise LookupError(f"this build has {', '.join(ort.get_available_providers())}")
        options = ort.SessionOptions()
        if target.one_thread:
            options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Otherwise the CPU quietly does what the device cannot, and the device gets the credit.
        if provider != "CPUExecutionProvider":
            options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
        with _loading(target, module):
            self._session = ort.InferenceSession(module, options, providers=[provider], enable_fallback=0)

    def prepare(self, call: Call) -> Prepared:
        feed = dict(zip((value.name for value in self._session.get_inputs()), call.arguments, strict=True))
        return Prepared(lambda: self._session.run(None, feed), list)


class Iree:
    def __init__(self, target: Target, module: Path) -> None:
        compiler = _import("iree.compiler", "iree-base-compiler")
        self._iree = _import("iree.runtime", "iree-base-runtime")
        uri = "local-sync" if target.device == "cpu" else target.device
        with _opening(target):
            self._device = self._iree.get_device(uri)
        driver = uri.partition(":")[0]
        flags = [f"--iree-hal-target-device={driver}"]
        if driver.startswith("local-"):
            flags = ["--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu"]
            flags.append("--iree-llvmcpu-target-cpu=host")
        with _loading(target, module):
            binary = compiler.compile_file(
                str(module), input_type="stablehlo", extra_args=flags + target.compiler_flags
            )
            config = self._iree.Config(device=self._device)
            self._module = self._iree.load_vm_module(
                self._iree.VmModule.copy_buffer(config.vm_instance, binary), config
            )

    def _to_device(self, values: Array) -> Any:
        if values.dtype != bfloat16:
            return self._iree.asdevicearray(self._device, values)
        # asdevicearray knows only NumPy's own types.
        return self._device.allocator.allocate_buffer_copy(
            memory_type=self._iree.MemoryType.DEVICE_LOCAL,
            allowed_usage=self._iree.BufferUsage.DEFAULT,
            device=self._device,
            buffer=values.view(np.uint16),
            element_type=self._iree.HalElementType.BFLOAT_16,
        )

    def prepare(self, call: Call) -> Prepared:
        function, arguments = self._module[call.function], [self._to_device(values) for values in call.arguments]

        def to_host(results: Any) -> list[Array]:
            return [result.to_host().copy() for result in (results if isinstance(results, tuple) else [results])]

        return Prepared(lambda: function(*arguments), to_host)


class Xla:
    def __init__(self, target: Target, module: Path) -> None:
        flags = [os.environ.get("XLA_FLAGS", ""), *target.compiler_flags]
        if target.one_thread:
            flags.append("--xla_cpu_multi_thread_eigen=false")
        os.environ["XLA_FLAGS"] = " ".join(flags).strip()
        self._jax = _import("jax", "jax")
        self._jax.config.update("jax_enable_x64", True)
        self._jax.config.update("jax_cpu_enable_async_dispatch", False)
        self._target, self._module = target, module
        with _opening(target):
            platform, _, index = target.device.partition(":")
            self._device = self._jax.devices(platform)[int(index or 0)]

    def prepare(self, call: Call) -> Prepared:
        with _loading(self._target, self._module):
            # XLA runs only a function called main.
            text = re.sub(rf"@{call.function}\b", "@main", self._module.read_text())
            options = _import("jax.extend.backend", "jax").get_compile_options(1, 1, [[self._device.id]])
            executable = self._device.client.compile_and_load(text, [self._device], options)
        arguments = [self._jax.device_put(values, self._device) for values in call.arguments]
        return Prepared(
            lambda: [result.block_until_ready() for result in executable.execute(arguments)],
            lambda results: [np.array(result) for result in results],
        )


RUNTIMES: dict[str, Callable[[Target, Path], Runtime]] = {"onnxruntime": OnnxRuntime, "iree": Iree, "xla": Xla}
