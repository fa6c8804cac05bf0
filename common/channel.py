"""Requests to an object in a worker process, and its replies. How the worker starts is not here."""

import contextlib
import multiprocessing
import pickle
import select
import signal
import time
import traceback
from collections.abc import Callable, Sequence
from multiprocessing.connection import wait
from typing import Any

import cloudpickle

from .errors import MissingDependency, UsageError

SECONDS_TO_END = 5
# A message is a ticket of this many bytes, and a pickle.
_TICKET = 8
_RESULT, _FAILURE, _REPORT = range(3)

Dumps = Callable[[Any], bytes]


class WorkerError(RuntimeError):
    """A worker raised or died. The message holds the cause."""

    #: What it raised, if that could be sent.
    error: Exception | None = None


def quick_dumps(value: Any) -> bytes:
    """For what seldom holds a function or a class. cloudpickle is several times slower to start."""
    try:
        return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    except (pickle.PicklingError, AttributeError, TypeError):
        return cloudpickle.dumps(value)


class Channel:
    """The caller's end. `exit_status` waits up to some seconds for the worker to end."""

    #: Errors that mean the same here as in the worker, and so are raised as they are.
    passed_on: tuple[type[Exception], ...] = (UsageError, MissingDependency)

    def __init__(self, name: str, pipe: Any, exit_status: Callable[[float], int | None]) -> None:
        self.name, self.pipe, self._exit_status = name, pipe, exit_status
        self._count, self._ticket = 0, bytes(_TICKET)
        self._mid_message = False
        self._readable = select.poll() if hasattr(select, "poll") else None
        if self._readable is not None:
            self._readable.register(pipe, select.POLLIN)

    def request(self, method: str, *arguments: Any, dumps: Dumps = cloudpickle.dumps) -> None:
        payload = dumps((method, arguments))
        self._count += 1
        self._ticket = self._count.to_bytes(_TICKET, "little")
        self._transfer(self.pipe.send_bytes, self._ticket + payload)

    def result(self) -> Any:
        """The answer to the last request. One that an error or Ctrl-C left unread is dropped."""
        while True:
            while not (self.pipe.closed or self._is_readable()):
                self._check_alive()
            if reply := self._receive():
                return self._value(*reply)

    def call(self, method: str, *arguments: Any) -> Any:
        self.request(method, *arguments)
        return self.result()

    def _is_readable(self) -> Any:
        return self.pipe.poll(1) if self._readable is None else self._readable.poll(1000)

    def _check_alive(self) -> None:
        """A process that the worker forked can keep the pipe open after the worker's death."""
        if self._exit_status(0) is not None and not self.pipe.poll():
            raise self._death()

    def _receive(self) -> tuple[int, Any] | None:
        message = self._transfer(self.pipe.recv_bytes)
        return pickle.loads(message[_TICKET:]) if message.startswith(self._ticket) else None

    def _value(self, kind: int, content: Any) -> Any:
        if kind == _RESULT:
            return content
        text, error = content
        if isinstance(error, self.passed_on):
            raise error
        failure = WorkerError(f"{self.name} raised {text}")
        failure.error = error
        raise failure

    def _transfer(self, operation: Callable[..., Any], *message: bytes) -> Any:
        if self.pipe.closed:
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
        status = self._exit_status(SECONDS_TO_END)
        if status is None or status >= 0:
            return WorkerError(f"{self.name} stopped with exit status {status}.")
        name = signal.Signals(-status).name
        hint = " The system may have run out of memory." if name == "SIGKILL" else ""
        return WorkerError(f"{self.name} was killed by {name}.{hint}")


def channel_to(name: str, pipe: Any, process: Any) -> Channel:
    """For a process that multiprocessing has started."""
    return Channel(name, pipe, lambda seconds: process.join(seconds) or process.exitcode)


def gather(
    channels: Sequence[Channel], timeout: float | None = None, on_report: Callable[..., Any] = bool
) -> list[Any]:
    """The answer of each to its last request. A failure is raised once all have answered."""
    deadline = None if timeout is None else time.monotonic() + timeout
    busy, replies = {channel.pipe: channel for channel in channels}, {}
    while busy:
        left = 1.0 if deadline is None else max(deadline - time.monotonic(), 0)
        ready = wait(busy, min(left, 1))
        if not ready:
            for channel in busy.values():
                channel._check_alive()
            if not left:
                raise multiprocessing.TimeoutError(f"{channel.name} took over {timeout} seconds.")
        for pipe in ready:
            reply = busy[pipe]._receive()
            if reply and reply[0] == _REPORT:
                on_report(reply[1])
            elif reply:
                replies[busy.pop(pipe)] = reply
    return [channel._value(*replies[channel]) for channel in channels]


class Server:
    """The worker's end. Each request names a method of the subclass, or of its `target`."""

    def __init__(self, pipe: Any, dumps: Dumps = quick_dumps) -> None:
        self._pipe, self._dumps = pipe, dumps
        self.target: Any = self

    def report(self, value: Any) -> None:
        """Tell `gather` of some progress, ahead of the answer."""
        self._pipe.send_bytes(self._ticket + pickle.dumps((_REPORT, value)))

    def serve(self) -> None:
        """Answer until the caller hangs up, or `target` is None."""
        with contextlib.suppress(EOFError, ConnectionError):
            while self.target is not None:
                message = self._pipe.recv_bytes()
                self._ticket = message[:_TICKET]
                self._pipe.send_bytes(self._ticket + self._answer(message[_TICKET:]))

    def _answer(self, request: bytes) -> bytes:
        try:
            method, arguments = pickle.loads(request)
            return self._dumps((_RESULT, getattr(self.target, method)(*arguments)))
        except Exception as error:
            text = f"{type(error).__name__}: {error}\n\n{traceback.format_exc()}"
            return pickle.dumps((_FAILURE, (text, _portable(error))))


def _portable(error: Exception) -> Exception | None:
    """An exception whose constructor has arguments of its own does not survive pickling."""
    try:
        return pickle.loads(pickle.dumps(error))
    except Exception:
        return None
