"""The samplers of the tf algorithms."""

import copy
import pickle
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from gymport.common import pickling
from gymport.common.arguments import whole_number
from gymport.common.notices import notice

from ...api import logger, tensor_utils
from ..sampling import samplers
from ..sampling.pool import singleton_pool
from ..sampling.progress import ProgBarCounter
from .envs import VecEnvExecutor

_DEFAULT_MOST_ENVS = 100
_MAX_ENVS = 100_000


class BatchSampler(samplers.BatchSampler):
    """It also passes the env's parameters on to the workers."""

    def _env_params(self) -> Any:
        return self.algo.env.get_param_values()


class VectorizedSampler(samplers.BaseSampler):
    """Steps copies of the env together. Paths still running when the batch is full are dropped."""

    def __init__(self, algo: Any, n_envs: int | None = None) -> None:
        super().__init__(algo)
        self.n_envs = None if n_envs is None else whole_number("n_envs", n_envs, 1, _MAX_ENVS)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "vec_env"}

    def start_worker(self) -> None:
        env, longest = self.algo.env, self.algo.max_path_length
        count = self.n_envs or int(np.clip(self.algo.batch_size // longest, 1, _DEFAULT_MOST_ENVS))
        if singleton_pool.n_parallel > 1:
            notice(
                "As in rllab, the tf algorithms sample in one process whatever n_parallel is. "
                "Pass them force_batch_sampler=True to use the workers."
            )
        if getattr(env, "vectorized", False):
            self.vec_env = env.vec_env_executor(n_envs=count, max_path_length=longest)
        else:
            pickled = pickling.dumps(env)
            self.vec_env = VecEnvExecutor([pickle.loads(pickled) for _ in range(count)], longest)
        self.env_spec = env.spec

    def shutdown_worker(self) -> None:
        self.vec_env.terminate()

    def _per_env(self, infos: Any) -> Sequence[dict[Any, Any]]:
        return tensor_utils.split_tensor_dict_list(infos) or [{}] * self.vec_env.num_envs

    def _step(self, actions: Any) -> tuple[Any, Any, Any, Sequence[dict[Any, Any]]]:
        if type(self.vec_env) is VecEnvExecutor:
            *outcome, infos = self.vec_env.step_each(actions)
            infos = copy.deepcopy(infos)  # An env may write into one dict or array at every step.
        else:
            *outcome, stacked = self.vec_env.step(actions)
            infos = list(self._per_env(stacked))
        return outcome[0], outcome[1], outcome[2], infos

    def _path(self, steps: Sequence[tuple[Any, ...]]) -> dict[str, Any]:
        observations, actions, rewards, env_infos, agent_infos = map(list, zip(*steps, strict=True))
        return {
            "observations": self.env_spec.observation_space.flatten_n(observations),
            "actions": self.env_spec.action_space.flatten_n(actions),
            "rewards": tensor_utils.stack_tensor_list(rewards),
            "env_infos": tensor_utils.stack_tensor_dict_list(env_infos),
            "agent_infos": tensor_utils.stack_tensor_dict_list(agent_infos),
        }

    def obtain_samples(self, itr: int) -> samplers.Paths:
        policy, wanted = self.algo.policy, self.algo.batch_size
        observations = self.vec_env.reset()
        dones = np.ones(self.vec_env.num_envs, dtype=bool)
        running: list[list[tuple[Any, ...]]] = [[] for _ in dones]
        paths, finished_steps, seconds, bar = [], 0, np.zeros(3), ProgBarCounter(wanted)
        while finished_steps < wanted:
            clock = [time.time()]
            policy.reset(dones)
            actions, agent_infos = policy.get_actions(observations)
            clock.append(time.time())
            following, rewards, dones, env_infos = self._step(actions)
            clock.append(time.time())
            columns = observations, actions, rewards, env_infos, self._per_env(agent_infos)
            for steps, done, *step in zip(running, dones, *columns, strict=True):
                steps.append(tuple(step))
                if done:
                    paths.append(self._path(steps))
                    finished_steps += len(steps)
                    steps.clear()
            observations = following
            seconds += np.diff([*clock, time.time()])
            bar.inc(len(running))
        bar.stop()
        for part, spent in zip(("Policy", "Env", "Process"), seconds, strict=True):
            logger.record_tabular(f"{part}ExecTime", spent)
        return paths
