"""The pipeline as an SB3 `VecEnv`. Importing this module imports SB3."""

import functools
import os
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from stable_baselines3.common.monitor import Monitor, ResultsWriter
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from gymport.common.channel import quick_dumps
from gymport.common.errors import UsageError, WriteFailed
from gymport.common.files import writing_to

from ..console import checked_action
from ..workers import SharedMemory, Worker, close_workers
from .assembly import Pipeline, PipelineHost

_SWITCH = frozenset((0, 1))


class RetroVecEnv(VecEnv):
    """Each console runs in a worker process of its own."""

    def __init__(
        self, pipeline: Pipeline, num_envs: int, monitor_dir: str | os.PathLike[str] | None
    ) -> None:
        self.pipeline = pipeline
        self._workers: list[Worker] = []
        self._logs: list[ResultsWriter] = []
        self._stepping = False
        self._results: list[Any] | None = None
        try:
            super().__init__(num_envs, *self._start_workers(num_envs))
            pipeline.controls().note_on(self.action_space)
            self.buttons, self.num_buttons, self.players, self.keys, metadata = (
                self.get_attr(name, 0)[0]
                for name in ("buttons", "num_buttons", "players", "keys", "metadata")
            )
            self.steps_per_second = metadata["render_fps"] / pipeline.frame_skip
            self.metadata["render_fps"] = self.steps_per_second
            if monitor_dir:
                self._open_logs(os.path.expanduser(monitor_dir))
        except BaseException:
            self.close()
            raise

    def _start_workers(self, count: int) -> tuple[gymnasium.Space, gymnasium.Space]:
        memory = SharedMemory()
        try:
            for rank in range(count):
                host = functools.partial(PipelineHost, self.pipeline.for_worker(rank))
                self._workers.append(Worker(f"Worker {rank}", host, [memory.descriptor]))
            for worker in self._workers:
                worker.result()
            observation_space, action_space = self._workers[0].call("describe")
            shape, dtype = (count, *observation_space.shape), observation_space.dtype
            self._observations = memory.allocate(shape, dtype)
            for rank, worker in enumerate(self._workers):
                worker.call("attach", memory.descriptor, shape, dtype, rank)
        finally:
            memory.close()
        return observation_space, action_space

    def _open_logs(self, folder: str | os.PathLike[str]) -> None:
        header: Any = {"t_start": self.pipeline.t_start, "env_id": self.pipeline.game.name}
        try:
            for rank in range(self.num_envs):
                self._logs.append(ResultsWriter(os.path.join(folder, str(rank)), header))
        except OSError as error:
            raise WriteFailed.at(f"Monitor logs in {folder}", error) from error

    @property
    def pids(self) -> list[int]:
        """The process ids of the workers."""
        return [worker.process.pid for worker in self._workers]

    def reset(self) -> np.ndarray:
        self._stepping, self._results = False, None
        for worker, seed, options in zip(self._workers, self._seeds, self._options, strict=True):
            worker.request("reset", seed, options or None)
        self.reset_infos = [worker.result() for worker in self._workers]
        self._reset_seeds()
        self._reset_options()
        return self._observations.copy()

    def step_async(self, actions: Any) -> None:
        # All are checked first, so that a bad one moves no game.
        for worker, action in zip(self._workers, self._checked(actions), strict=True):
            worker.request("step", action, dumps=quick_dumps)
        self._stepping = True

    def _checked(self, actions: Any) -> list[Any]:
        if not hasattr(actions, "__len__") or len(actions) != self.num_envs:
            raise UsageError(
                f"Give a list of {self.num_envs} actions, one for each env, in {self.action_space}."
            )
        if isinstance(self.action_space, spaces.Box):  # Only a user's wrapper can bring this.
            return list(actions)
        if isinstance(actions, np.ndarray) and isinstance(self.action_space, spaces.MultiBinary):
            # The usual case, checked in one go.
            rows: Any = (
                actions.tolist() if actions.shape[1:] == self.action_space.shape else [[None]]
            )
            if all(_SWITCH.issuperset(row) for row in rows):
                return [bytes(map(int, row)) for row in rows]
        # A list pickles several times faster than an array.
        return [checked_action(one, self.action_space) for one in actions]

    def _collect(self) -> None:
        """Wait for a step that is under way, and keep its results."""
        if self._stepping:
            self._stepping, self._results = False, None
            self._results = [worker.result() for worker in self._workers]

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        self._collect()
        results, self._results = self._results, None
        if results is None:
            raise UsageError("No step is under way: call step_async() before step_wait().")
        rewards, dones, infos, reset_infos = zip(*results, strict=True)
        for rank, done in enumerate(dones):
            if done:
                self.reset_infos[rank] = reset_infos[rank]
                if self._logs:
                    with writing_to(self._logs[rank].file_handler.name):
                        self._logs[rank].write_row(infos[rank]["episode"])
        return self._observations.copy(), np.array(rewards), np.array(dones), list(infos)

    def close(self) -> None:
        close_workers(self._workers)
        self._observations = np.empty(0)  # That unmaps the shared memory.
        for log in self._logs:
            with writing_to(log.file_handler.name):
                log.close()

    def _ask(self, indices: VecEnvIndices, method: str, *arguments: Any) -> list[Any]:
        self._collect()
        return [self._workers[rank].call(method, *arguments) for rank in self._get_indices(indices)]

    def _require(self, name: str, indices: VecEnvIndices) -> None:
        if not all(self._ask(indices, "has_attr", name)):
            raise AttributeError(f"The envs in the workers have no attribute {name!r}.")

    def get_images(self) -> Sequence[np.ndarray]:
        return self._ask(None, "call_method", "screen", (), {})

    def has_attr(self, attr_name: str) -> bool:
        return all(self._ask(None, "has_attr", attr_name))

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        self._require(attr_name, indices)
        return self._ask(indices, "get_attr", attr_name)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._ask(indices, "set_attr", attr_name, value)

    def env_method(
        self, method_name: str, *arguments: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> list[Any]:
        self._require(method_name, indices)
        return self._ask(indices, "call_method", method_name, arguments, keywords)

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper], indices: VecEnvIndices = None
    ) -> list[bool]:
        # SB3 asks this to learn whether `info["episode"]` holds the true return, and it does.
        if wrapper_class is Monitor:
            return [True for _ in self._get_indices(indices)]
        return self._ask(indices, "is_wrapped", wrapper_class.__module__, wrapper_class.__name__)
