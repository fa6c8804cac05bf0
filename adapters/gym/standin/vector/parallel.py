"""gym's `AsyncVectorEnv`, which has a process for each env."""

import contextlib
import enum
import multiprocessing
import os
from collections.abc import Callable, Iterable
from typing import Any

from gymnasium.vector.utils import CloudpickleWrapper, clear_mpi_env_vars

from gymport.common.channel import Channel, WorkerError, channel_to, gather, quick_dumps
from gymport.common.processes import lifeline

from ...errors import AlreadyPendingCallError, ClosedEnvironmentError, Error, NoAsyncCallError
from .base import VectorEnv
from .worker import serve


class AsyncState(enum.Enum):
    DEFAULT = "default"
    WAITING_RESET = "reset"
    WAITING_STEP = "step"
    WAITING_CALL = "call"


class AsyncVectorEnv(VectorEnv):
    """Observations always come through pipes, so `shared_memory` has nothing to do."""

    def __init__(
        self,
        env_fns: Iterable[Callable[[], Any]],
        observation_space: Any = None,
        action_space: Any = None,
        shared_memory: bool = True,
        copy: bool = True,
        context: str | None = None,
        daemon: bool = True,
        worker: Any = None,
        new_step_api: bool = False,
    ) -> None:
        if worker is not None:
            raise Error(
                "The stand-in's AsyncVectorEnv takes no worker function. Put its work in a "
                "wrapper, and reach that with call()."
            )
        self.env_fns, self.shared_memory, self.copy = list(env_fns), shared_memory, copy
        self.parent_pipes: list[Any] = []
        self.processes: list[Any] = []
        self._state, self._owner = AsyncState.DEFAULT, os.getpid()
        self._channels: list[Channel] = []
        model = self.env_fns[0]()
        self.metadata = model.metadata
        super().__init__(
            len(self.env_fns),
            model.observation_space if observation_space is None else observation_space,
            model.action_space if action_space is None else action_space,
            new_step_api,
        )
        model.close()
        try:
            self._start_workers(multiprocessing.get_context(context), daemon)
            for found in self._ask("spaces", [None] * self.num_envs):
                self._check_spaces(*found)
        except BaseException:
            self.close(terminate=True)
            raise

    def _start_workers(self, context: Any, daemon: bool) -> None:
        for make in self.env_fns:
            ours, theirs = context.Pipe()
            arguments = CloudpickleWrapper(make), theirs, lifeline()
            process = context.Process(target=serve, args=arguments, daemon=daemon)
            with clear_mpi_env_vars():
                process.start()
            theirs.close()
            self.parent_pipes.append(ours)
            self.processes.append(process)
            self._channels.append(channel_to(f"Env {len(self._channels)}", ours, process))

    def seed(self, seed: Any = None, seeds: Any = None) -> None:
        self._ask("seed", self._each_seed(seed if seeds is None else seeds))

    def reset_async(self, **keywords: Any) -> None:
        self._send("reset", self._each_reset(keywords))
        self._state, self._reset_keywords = AsyncState.WAITING_RESET, keywords

    def reset_wait(self, timeout: float | None = None, **keywords: Any) -> Any:
        results = self._wait(AsyncState.WAITING_RESET, timeout)
        return self._joined_resets(results, self._reset_keywords)

    def step_async(self, actions: Any) -> None:
        self._send("step", self._each_action(actions))
        self._state = AsyncState.WAITING_STEP

    def step_wait(self, timeout: float | None = None) -> Any:
        return self._joined_steps(self._wait(AsyncState.WAITING_STEP, timeout))

    def call_async(self, name: str, *args: Any, **kwargs: Any) -> None:
        self._send("call", [(name, args, kwargs)] * self.num_envs)
        self._state = AsyncState.WAITING_CALL

    def call_wait(self, timeout: float | None = None) -> tuple[Any, ...]:
        return tuple(self._wait(AsyncState.WAITING_CALL, timeout))

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        self.call_async(name, *args, **kwargs)
        return self.call_wait()

    def set_attr(self, name: str, values: Any) -> None:
        self._ask("set_attr", [(name, value) for value in self._each_value(values)])

    def close_extras(
        self, timeout: float | None = None, terminate: bool = False, **kwargs: Any
    ) -> None:
        if not terminate:
            try:
                for channel in self._channels:
                    channel.request("close")
                gather(self._channels, timeout)
            except (multiprocessing.TimeoutError, WorkerError):
                terminate = True
        for pipe, process in zip(self.parent_pipes, self.processes, strict=True):
            if terminate:
                process.kill()
            process.join()
            pipe.close()

    def __del__(self) -> None:
        if not self.closed and self._owner == os.getpid():  # A forked process has a copy.
            self.close(terminate=True)

    def _ask(self, command: str, values: Iterable[Any]) -> list[Any]:
        self._send(command, values)
        return self._collect(None)

    def _send(self, command: str, values: Iterable[Any]) -> None:
        self._require_open()
        if self._state is not AsyncState.DEFAULT:
            pending = self._state.value
            raise AlreadyPendingCallError(f"Call {pending}_wait() before {command}.", pending)
        each = self._each_value(list(values))
        for channel, value in zip(self._channels, each, strict=True):
            with contextlib.suppress(WorkerError):  # Reading its answer tells what happened.
                channel.request("run", command, value, dumps=quick_dumps)

    def _wait(self, state: AsyncState, timeout: float | None) -> list[Any]:
        self._require_open()
        if self._state is not state:
            call = state.value
            raise NoAsyncCallError(f"Call {call}_async() before {call}_wait().", call)
        self._state = AsyncState.DEFAULT
        return self._collect(timeout)

    def _collect(self, timeout: float | None) -> list[Any]:
        try:
            return gather(self._channels, timeout)
        except WorkerError as failure:
            if failure.error is None:
                raise Error(str(failure)) from None
            raise failure.error from Error(str(failure))

    def _require_open(self) -> None:
        if self.closed:
            raise ClosedEnvironmentError(f"{self!r} has been closed.")
