"""Calls the library on one tier. It reads SAMEBITS_MAX_TIER once, so each tier lives in a process of its own."""

import ctypes
import mmap
import multiprocessing
import os
import signal
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
from tensors import Bytes


class TierError(Exception):
    """The library could not be run on this tier."""


def shared_buffer(n_bytes: int) -> Bytes:
    """Memory that processes forked from now on share."""
    return np.frombuffer(mmap.mmap(-1, n_bytes), np.uint8)


def serve(pipe: Connection, path: Path, tier: str, source: Bytes, output: Bytes) -> None:
    """Answers each request with a status, or with the text of an error."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ["SAMEBITS_MAX_TIER"] = tier
    try:
        library = ctypes.CDLL(str(path.absolute()))
        library.sb_active_tier.restype = ctypes.c_char_p
        active = library.sb_active_tier().decode()
        pipe.send(0 if active == tier else f"the library chose {active} instead")
        while True:
            name, n_elements, has_status = pipe.recv()
            function = library[name]
            function.argtypes = (ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
            function.restype = ctypes.c_int if has_status else None
            pipe.send(function(source.ctypes.data, output.ctypes.data, n_elements) or 0)
    except (OSError, AttributeError) as error:
        pipe.send(str(error))
    except EOFError:
        pass


class Tier:
    def __init__(self, library: Path, name: str, source: Bytes, output: Bytes) -> None:
        self.name = name
        self.pipe, theirs = multiprocessing.Pipe()

        def child() -> None:
            self.pipe.close()  # so that it sees the end of the pipe if we are killed
            serve(theirs, library, name, source, output)

        self.process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
        self.process.start()
        theirs.close()
        self.reply("sb_active_tier")

    def call(self, function: str, n_elements: int, has_status: bool) -> int:
        """Runs function(source, output, n_elements) and returns its status."""
        self.pipe.send((function, n_elements, has_status))
        return self.reply(function)

    def reply(self, function: str) -> int:
        try:
            answer: int | str = self.pipe.recv()
        except EOFError:
            self.process.join()
            answer = f"the process ended with status {self.process.exitcode}"
        if isinstance(answer, str):
            raise TierError(f"{self.name}: {function}: {answer}")
        return answer
