"""An object that lives in a worker process, and memory shared with it.

A worker is a new interpreter. multiprocessing would import the user's script in it, and with that
usually torch. The shared memory is a file without a name, so not even a kill leaves it behind.
"""

import contextlib
import mmap
import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import tempfile
import time
import traceback
import weakref
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, Pipe
from typing import Any

import cloudpickle
import numpy as np
from gymnasium.error import ResetNeeded

from gymport.envs.errors import MissingDependency, UsageError, WriteFailed

from ..common.processes import end_with_parent, lifeline

SECONDS_TO_CLOSE = 5
_PASSED_ON = (UsageError, MissingDependency, WriteFailed, ResetNeeded)
_START = f"import sys; sys.path[:] = sys.argv[3:]; from {__name__} import serve; serve()"


class WorkerError(RuntimeError):
    """A worker raised or died. The message holds the cause."""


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


class Worker:
    """Calls the methods of what `factory` builds. The first `result()` waits for the building."""

    def __init__(self, name: str, factory: Callable[[], Any], share: Sequence[int] = ()) -> None:
        if os.name != "posix":
            raise UsageError("Worker processes need Linux or macOS. On Windows, use WSL.")
        recipe = cloudpickle.dumps(factory)
        self.name = name
        self._pipe, far_end = Pipe()
        with far_end:
            arguments = map(str, [far_end.fileno(), lifeline(), *sys.path])
            self.process = subprocess.Popen(
                [sys.executable, "-c", _START, *arguments],
                stdin=subprocess.DEVNULL,
                pass_fds=[far_end.fileno(), *share],
                start_new_session=True,  # Ctrl-C is for the caller, who then closes the worker.
            )
        self._stop = weakref.finalize(self, _stop, self._pipe, self.process, os.getpid())
        self._readable = select.poll()
        self._readable.register(self._pipe, select.POLLIN)
        self._ticket = 0
        self._mid_message = False
        self._transfer(self._pipe.send_bytes, recipe)

    def request(self, method: str, *arguments: Any, plain: bool = False) -> None:
        """`plain` promises that the arguments hold no function or class, which is faster."""
        message = (pickle if plain else cloudpickle).dumps((self._ticket + 1, method, arguments))
        self._ticket += 1
        self._transfer(self._pipe.send_bytes, message)

    def result(self) -> Any:
        """The answer to the last request. One that an error or Ctrl-C left unread is dropped."""
        ticket = None
        while ticket != self._ticket:
            # A process that the env forked can keep the pipe open after the worker's death.
            while not self._pipe.closed and not self._readable.poll(1000):
                if self.process.poll() is not None:
                    raise self._death()
            ticket, failure, value = pickle.loads(self._transfer(self._pipe.recv_bytes))
        if failure is None:
            return value
        if isinstance(value, _PASSED_ON):
            raise value
        raise WorkerError(f"{self.name} raised {failure}")

    def call(self, method: str, *arguments: Any) -> Any:
        self.request(method, *arguments)
        return self.result()

    def _transfer(self, operation: Callable[..., Any], *message: bytes) -> Any:
        if self._pipe.closed:
            raise UsageError("This env is closed. Make a new one.")
        if self._mid_message:
            raise WorkerError(f"{self.name} was interrupted within a message. Make a new env.")
        self._mid_message = True
        try:
            received = operation(*message)
        except (EOFError, ConnectionError):
            self._mid_message = False
            raise self._death() from None
        self._mid_message = False
        return received

    def _death(self) -> WorkerError:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(SECONDS_TO_CLOSE)
        status = self.process.returncode
        if status is None or status >= 0:
            return WorkerError(f"{self.name} stopped with exit status {status}.")
        hint = " The system may have run out of memory." if -status == signal.SIGKILL else ""
        return WorkerError(f"{self.name} was killed by {signal.Signals(-status).name}.{hint}")


def close_workers(workers: Sequence[Worker]) -> None:
    """Ask them all at once, so that stuck ones share one wait."""
    deadline = time.monotonic() + SECONDS_TO_CLOSE
    for worker in workers:
        _hang_up(worker._pipe)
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
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
    finally:
        process.kill()
        process.wait()


def serve() -> None:
    """The worker's life: build the object, answer calls until the caller hangs up, close it."""
    end_with_parent(sys.argv[2])
    pipe = Connection(int(sys.argv[1]))
    os.set_inheritable(pipe.fileno(), False)
    hosted: Any = None

    def build(recipe: bytes) -> None:
        nonlocal hosted
        hosted = pickle.loads(recipe)()

    with contextlib.suppress(EOFError, ConnectionError):
        pipe.send_bytes(_answer(0, build, [pipe.recv_bytes()]))
        while hosted is not None:
            ticket, method, arguments = pipe.recv()
            pipe.send_bytes(_answer(ticket, getattr(hosted, method), arguments))
    if hosted is not None:
        hosted.close()


def _answer(ticket: int, function: Callable[..., Any], arguments: Sequence[Any]) -> bytes:
    try:
        return _pickled((ticket, None, function(*arguments)))
    except Exception as error:
        failure = f"{type(error).__name__}: {error}\n\n{traceback.format_exc()}"
        return cloudpickle.dumps(
            (ticket, failure, error if isinstance(error, _PASSED_ON) else None)
        )


def _pickled(answer: Any) -> bytes:
    try:
        return pickle.dumps(answer, pickle.HIGHEST_PROTOCOL)  # Several times quicker to start.
    except (pickle.PicklingError, AttributeError, TypeError):
        return cloudpickle.dumps(answer)
