"""The training loop that TRPO, VPG and users' own batch algorithms share."""

import math
import sys
import time
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from gymport.common.arguments import real_number
from gymport.common.errors import UsageError
from gymport.common.notices import notice

from ...api import logger
from ..notices import unknown_keywords
from ..sampling.samplers import BatchSampler, Paths
from . import plotter


class Algorithm:
    pass


class RLAlgorithm(Algorithm):
    def train(self) -> Any:
        raise NotImplementedError


class BatchPolopt(RLAlgorithm):
    """Samples a batch of paths, then improves the policy on it, `n_itr` times.

    A subclass supplies `init_opt`, `optimize_policy` and `get_itr_snapshot`.
    """

    def __init__(
        self,
        env: Any,
        policy: Any,
        baseline: Any,
        scope: Any = None,
        n_itr: int = 500,
        start_itr: int = 0,
        batch_size: int = 5000,
        max_path_length: float = 500,
        discount: float = 0.99,
        gae_lambda: float = 1,
        plot: bool = False,
        pause_for_plot: bool = False,
        center_adv: bool = True,
        positive_adv: bool = False,
        store_paths: bool = False,
        whole_paths: bool = True,
        sampler_cls: type | None = None,
        sampler_args: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        unknown_keywords(self, kwargs)
        if not hasattr(getattr(env, "observation_space", None), "flat_dim"):
            raise UsageError(
                f"env must be an rllab env, not {type(env).__name__}. "
                "Wrap a gym or Gymnasium env first: GymEnv(env)."
            )
        real_number("batch_size", batch_size, 1)
        real_number("discount", discount, 0)
        real_number("gae_lambda", gae_lambda, 0)
        if max_path_length != math.inf:
            real_number("max_path_length", max_path_length, 1)
        # The attributes have rllab's names, because its snapshots store them.
        self.env, self.policy, self.baseline, self.scope = env, policy, baseline, scope
        self.n_itr, self.start_itr, self.current_itr = n_itr, start_itr, start_itr
        self.batch_size, self.max_path_length = batch_size, max_path_length
        self.discount, self.gae_lambda = discount, gae_lambda
        self.plot, self.pause_for_plot = plot, pause_for_plot
        self.center_adv, self.positive_adv = center_adv, positive_adv
        self.store_paths, self.whole_paths = store_paths, whole_paths
        self.sampler = (sampler_cls or BatchSampler)(self, **(sampler_args or {}))

    def init_opt(self) -> Any:
        raise NotImplementedError

    def optimize_policy(self, itr: int, samples_data: dict[str, Any]) -> Any:
        raise NotImplementedError

    def get_itr_snapshot(self, itr: int, samples_data: dict[str, Any]) -> dict[str, Any]:
        return {"itr": itr, "policy": self.policy, "baseline": self.baseline, "env": self.env}

    def start_worker(self) -> None:
        self.sampler.start_worker()
        if self.plot:
            plotter.init_plot(self.env, self.policy)

    def shutdown_worker(self) -> None:
        self.sampler.shutdown_worker()

    def obtain_samples(self, itr: int) -> Paths:
        return self.sampler.obtain_samples(itr)

    def process_samples(self, itr: int, paths: Paths) -> dict[str, Any]:
        return self.sampler.process_samples(itr, paths)

    def log_diagnostics(self, paths: Paths) -> None:
        for part in (self.env, self.policy, self.baseline):
            part.log_diagnostics(paths)

    def update_plot(self) -> None:
        if self.plot:
            plotter.update_plot(self.policy, self.max_path_length)

    def train(self) -> None:
        self.start_worker()
        self.init_opt()
        self._run_iterations(timed=False)

    def _run_iterations(self, timed: bool) -> None:
        """With `timed`, each row ends with the seconds of the run and of its iteration."""
        iterations, started = range(self.current_itr, self.n_itr), time.time()
        if self.current_itr and not iterations:
            notice(
                f"Nothing is left to train: the algorithm is at iteration {self.current_itr}, and "
                f"its n_itr is {self.n_itr}. To go on, raise algo.n_itr and call algo.train()."
            )
        for done, itr in enumerate(iterations, 1):
            with logger.prefix(f"itr #{itr} | "):
                began = time.time()
                snapshot = self._iterate(itr)
                now = time.time()
                if timed:
                    logger.record_tabular("Time", now - started)
                    logger.record_tabular("ItrTime", now - began)
                logger.dump_tabular(with_prefix=False)
                # After the row, so that a run which is resumed from it has no gap in its rows.
                logger.save_itr_params(itr, snapshot)
                left = timedelta(seconds=round((now - started) / done * (len(iterations) - done)))
                logger.log(f"{itr + 1} of {self.n_itr} iterations done, about {left} to go")
                self._show_plot()
        if self.plot:
            plotter.save_plot()
        self.shutdown_worker()

    def _iterate(self, itr: int) -> dict[str, Any]:
        paths = self.obtain_samples(itr)
        samples_data = self.process_samples(itr, paths)
        self.log_diagnostics(paths)
        self.optimize_policy(itr, samples_data)
        snapshot = self.get_itr_snapshot(itr, samples_data)
        self.current_itr = itr + 1
        snapshot["algo"] = self
        if self.store_paths:
            snapshot["paths"] = samples_data["paths"]
        return snapshot

    def _show_plot(self) -> None:
        if not self.plot:
            return
        self.update_plot()
        if self.pause_for_plot and sys.stdin and sys.stdin.isatty():
            plotter.save_plot()
            input("The learning curve is up to date. Press Enter to go on.")
