"""`GymEnv`: any env id or instance as an rllab env, with statistics and videos."""

import os
from collections.abc import Mapping
from typing import Any

from gymport.common.errors import UsageError

from ...gym.incoming import FromGym
from ...gym.make_by_id import make_in_the_stacks_gym
from ...gym.outgoing import ToGym21
from ...gym.reseeding import seeds_itself
from ...inbound import bring_in, detect_api
from ..api import logger
from ..api.base import StepResult
from ..api.project_copy import register_envs_of_copy
from ..api.serializable import Serializable
from ..bridge.convert import from_rllab
from ..bridge.outgoing import ToRllab
from ..bridge.time_limits import time_limit, without_time_limits
from .gym_stack import GymLayer, with_exact_observations
from .monitor import CappedCubicVideoSchedule, Monitor, Schedule


def _log_folder(log_dir: Any) -> Any:
    """Settled before the arguments are recorded, so that copies in workers write there too."""
    if log_dir is None and logger.get_snapshot_dir() is not None:
        return os.path.join(logger.get_snapshot_dir(), "gym_log")
    return log_dir


class GymEnv(ToRllab, Serializable):
    """An env without its time limit, so that `done` depends on the state alone.

    `horizon` reports the limit, for whoever cuts the paths. `record_log` writes episode statistics
    and `record_video` videos, to `log_dir` or else to gym_log in the snapshot folder. An unfinished
    episode can always be reset, so `force_reset` changes nothing.
    """

    _keeps_time_limit = False
    _steps_in_gyms_dtypes = True  # Unless a subclass has a step() of its own.
    _keeps_its_seed = False
    _monitor: Monitor | None = None

    def __init__(
        self,
        env_name: Any,
        record_video: bool = False,
        video_schedule: Schedule | None = None,
        log_dir: str | os.PathLike[str] | None = None,
        record_log: bool = False,
        force_reset: bool = True,
    ) -> None:
        log_dir = _log_folder(log_dir)
        Serializable.quick_init(self, locals())
        if video_schedule is not None and not callable(video_schedule):
            raise UsageError(
                f"video_schedule must be a function of the episode's number, not {video_schedule}."
            )
        if isinstance(env_name, str):
            register_envs_of_copy()
            env = with_exact_observations(make_in_the_stacks_gym(env_name))
            core = env.unwrapped
            self._keeps_its_seed = isinstance(core, FromGym) and seeds_itself(core.gym_env)
        else:
            env = from_rllab(env_name) if detect_api(env_name) == "rllab" else bring_in(env_name)
        super().__init__(env if self._keeps_time_limit else without_time_limits(env))
        self._horizon = time_limit(env)
        self.env_id = env.spec.id if env.spec else None
        self._log_dir, self._force_reset = log_dir, force_reset
        if log_dir is not None and (record_log or record_video):
            schedule = (video_schedule or CappedCubicVideoSchedule()) if record_video else None
            self._monitor = Monitor(log_dir, record_log, schedule)
        elif record_log or record_video:
            logger.log("Warning: episodes are not recorded, for want of a log_dir or snapshot dir.")
        self.monitoring = self._monitor is not None
        if isinstance(self.env, ToGym21):
            self.env = GymLayer.over(self._gymnasium_env, self.monitoring)
        logger.log(f"observation space: {self._observation_space}")
        logger.log(f"action space: {self._action_space}")

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        super().__setstate__(state)
        self._seed_stamp = None  # Copies of one seeded instance must not all play the same.

    def _follow_launcher_seed(self) -> None:
        """rllab's seed never reached a GymEnv, so ours replaces only an arbitrary one."""
        if not self._keeps_its_seed:
            super()._follow_launcher_seed()

    def reset(self, **options: Any) -> Any:
        observation = super().reset(**options)
        if self._monitor is not None:
            self._monitor.after_reset(self.env)
        return observation

    def step(self, action: Any) -> StepResult:
        step = super().step(action)
        if self._monitor is not None:
            self._monitor.after_step(self.env, step.reward, step.done)
        return step

    def terminate(self) -> None:
        """Finish the statistics and the video. The env can still be used, as in rllab."""
        if self._monitor is not None:
            self._monitor.close()


class StockGymEnv(GymEnv):
    """`rllab.envs.gym_env.GymEnv`: the time limit stays on, and it records by default."""

    _keeps_time_limit = True

    def __init__(
        self,
        env_name: Any,
        record_video: bool = True,
        video_schedule: Schedule | None = None,
        log_dir: str | os.PathLike[str] | None = None,
        record_log: bool = True,
        force_reset: bool = False,
    ) -> None:
        log_dir = _log_folder(log_dir)
        Serializable.quick_init(self, locals())
        super().__init__(env_name, record_video, video_schedule, log_dir, record_log, force_reset)
