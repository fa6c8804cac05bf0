"""An object that lives in a worker process, and memory shared with it.

A worker is a new interpreter. multiprocessing would import the user's script in it, and with that
usually torch. The shared memory is a file without a name, so not even a kill leaves it behind.
"""

import contextlib
import functools
import mmap
import os
import pickle
import socket
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, Pipe
from typing import Any

import cloudpickle
import numpy as np
from gymnasium.error import ResetNeeded

from gymport.common.channel import Channel, Server, WorkerError
from gymport.common.errors import UsageError
from gymport.common.processes import end_with_parent, lifeline

__all__ = ["SharedMemory", "Worker", "WorkerError", "close_workers", "map_array"]

SECONDS_TO_CLOSE = 5
_START = f"import sys; sys.path[:] = sys.argv[3:]; from {__name__} import serve; serve()"


class SharedMemory:
    """Give `descriptor` to the workers as they start, and size it once they know their spaces."""

    def __init__(self) -> None:
        if hasattr(os, "memfd_create"):
            self._file: Any = os.fdopen(os.memfd_create("gymport-frames"), "r+b")
        else:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self.descriptor = self._file.fileno()

    def allocate(self, shape: tuple[int, ...], dtype: Any) -> np.ndarray:
        self._file.truncate(int(np.prod(shape)) * np.dtype(dtype).itemsize)
        return map_array(self.descriptor, shape, dtype)

    def close(self) -> None:
        """Arrays that are already mapped stay valid."""
        self._file.close()


def map_array(descriptor: int, shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    return np.frombuffer(mmap.mmap(descriptor, 0), dtype).reshape(shape)


class Worker(Channel):
    """Calls the methods of what `factory` builds. The first `result()` waits for the building."""

    passed_on = (*Channel.passed_on, ResetNeeded)

    def __init__(self, name: str, factory: Callable[[], Any], share: Sequence[int] = ()) -> None:
        if os.name != "posix":
            raise UsageError("Worker processes need Linux or macOS. On Windows, use WSL.")
        recipe = cloudpickle.dumps(factory)
        pipe, far_end = Pipe()
        with far_end:
            arguments = map(str, [far_end.fileno(), lifeline(), *sys.path])
            self.process = subprocess.Popen(
                [sys.executable, "-c", _START, *arguments],
                stdin=subprocess.DEVNULL,
                pass_fds=[far_end.fileno(), *share],
                start_new_session=True,  # Ctrl-C is for the caller, who then closes the worker.
            )
        super().__init__(name, pipe, functools.partial(_exit_status, self.process))
        self._stop = weakref.finalize(self, _stop, pipe, self.process, os.getpid())
        self.request("build", recipe)


def _exit_status(process: subprocess.Popen[bytes], seconds: float) -> int | None:
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode


def close_workers(workers: Sequence[Worker]) -> None:
    """Ask them all at once, so that stuck ones share one wait."""
    deadline = time.monotonic() + SECONDS_TO_CLOSE
    for worker in workers:
        _hang_up(worker.pipe)
    for worker in workers:
        _reap(worker.process, deadline)
        worker._stop.detach()


def _stop(pipe: Connection, process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:
        _hang_up(pipe)
        _reap(process, time.monotonic() + SECONDS_TO_CLOSE)


def _hang_up(pipe: Connection) -> None:
    if not pipe.closed:
        # Closing alone would go unnoticed while a fork of this process holds the same socket.
        with contextlib.suppress(OSError), socket.socket(fileno=os.dup(pipe.fileno())) as link:
            link.shutdown(socket.SHUT_RDWR)
        pipe.close()


def _reap(process: subprocess.Popen[bytes], deadline: float) -> None:
    try:
        _exit_status(process, max(0, deadline - time.monotonic()))
    finally:
        process.kill()
        process.wait()


def serve() -> None:
    """The worker's life: build the object, answer calls until the caller hangs up, close it."""
    end_with_parent(sys.argv[2])
    pipe = Connection(int(sys.argv[1]))
    os.set_inheritable(pipe.fileno(), False)
    server = _Builder(pipe)
    server.serve()
    if server.target not in (server, None):
        server.target.close()


class _Builder(Server):
    def build(self, recipe: bytes) -> None:
        self.target = None  # If the building fails, the worker ends.
        self.target = pickle.loads(recipe)()
