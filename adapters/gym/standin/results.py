"""The statistics that gym's `Monitor` keeps, and the files that hold them."""

import itertools
import json
import os
import time
from pathlib import Path
from typing import Any

import numpy as np

from gymport.common.files import replacing

from ..errors import Error, ResetNeeded
from ..release import version
from . import logger

_COLUMNS = ("timestamps", "episode_lengths", "episode_rewards", "episode_types")
_monitor_numbers = itertools.count()
FILE_PREFIX = "openaigym"


def json_encode_np(value: Any) -> Any:
    """A `default` for `json.dump`."""
    if not isinstance(value, np.ndarray | np.generic):
        raise TypeError(f"{type(value).__name__} cannot be written as JSON.")
    return value.tolist()


def write_json(path: Any, content: Any) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, default=json_encode_np))


class StatsRecorder:
    """Scripts set `done` and call `save_complete` in order to end an episode early."""

    def __init__(
        self, directory: str, file_prefix: str, autoreset: bool = False, env_id: str | None = None
    ) -> None:
        self.directory, self.file_prefix = directory, file_prefix
        self.path = os.path.join(directory, f"{file_prefix}.stats.json")
        self.autoreset, self.env_id, self.type = autoreset, env_id, "t"
        self.initial_reset_timestamp: float | None = None
        self.timestamps: list[float] = []
        self.episode_lengths: list[int] = []
        self.episode_rewards: list[float] = []
        self.episode_types: list[str] = []
        self.total_steps = 0
        self.steps: Any = None
        self.rewards: Any = None
        self.done: bool | None = None

    def before_reset(self) -> None:
        if self.steps and not self.done:
            raise Error("A Monitor records whole episodes. Step until done before reset().")
        self.done = False
        self.initial_reset_timestamp = self.initial_reset_timestamp or time.time()

    def after_reset(self, observation: Any) -> None:
        self.steps = self.rewards = 0

    def before_step(self, action: Any) -> None:
        if self.done or self.steps is None:
            raise ResetNeeded("No episode is running under this Monitor. Call reset() first.")

    def after_step(self, observation: Any, reward: Any, done: bool, info: Any) -> None:
        self.total_steps += 1
        self.steps += 1
        self.rewards += reward
        self.done = done
        if done:
            self.save_complete()
        if done and self.autoreset:
            self.before_reset()
            self.after_reset(observation)

    def save_complete(self) -> None:
        if self.steps is not None:
            self.timestamps.append(time.time())
            self.episode_lengths.append(self.steps)
            self.episode_rewards.append(float(np.sum(self.rewards)))
            self.episode_types.append(self.type)

    def flush(self) -> None:
        names = ("initial_reset_timestamp", *_COLUMNS)
        write_json(self.path, {name: getattr(self, name) for name in names})

    close = flush


class MonitorFiles:
    """The statistics, the list of videos and the manifest of one monitor, gym's or rllab's."""

    file_prefix = FILE_PREFIX
    videos: list[tuple[str, str]]

    def _name_files(self, directory: Any, uid: str | None = None, autoreset: bool = False) -> None:
        self.directory = os.path.abspath(directory)
        self._monitor_id = next(_monitor_numbers)
        self.file_infix = f"{self._monitor_id}.{uid or os.getpid()}"
        batch = f"{self.file_prefix}.episode_batch.{self.file_infix}"
        self.stats_recorder = StatsRecorder(self.directory, batch, autoreset)

    def _path(self, kind: str, ending: str) -> Path:
        return Path(self.directory, f"{self.file_prefix}.{kind}.{self.file_infix}.{ending}")

    def _video_path(self, episode: int) -> Path:
        return self._path("video", f"video{episode:06}.mp4")

    def _env_info(self) -> dict[str, Any]:
        spec = getattr(self, "spec", None)
        return {"gym_version": version(), "env_id": spec and spec.id}

    def _write_files(self) -> None:
        self.stats_recorder.flush()
        manifest = {
            "stats": Path(self.stats_recorder.path).name,
            "videos": [[Path(file).name for file in pair] for pair in self.videos],
            "env_info": self._env_info(),
        }
        write_json(self._path("manifest", "manifest.json"), manifest)


def detect_monitor_files(training_dir: Any) -> list[str]:
    return sorted(map(str, Path(training_dir).glob("openaigym.*")))


def detect_training_manifests(training_dir: Any) -> list[str]:
    return sorted(map(str, Path(training_dir).glob("openaigym.manifest.*")))


def clear_monitor_files(training_dir: Any) -> None:
    for file in detect_monitor_files(training_dir):
        os.unlink(file)


def load_results(training_dir: Any) -> dict[str, Any] | None:
    """The episodes of every Monitor that wrote to this folder, in the order in which they ended."""
    files = detect_training_manifests(training_dir)
    if not files:
        logger.error("No Monitor has finished writing to %s.", training_dir)
        return None
    manifests = [_read(file, "stats", "videos", "env_info") for file in files]
    env_info = collapse_env_infos([manifest["env_info"] for manifest in manifests], training_dir)
    merged = merge_stats_files([Path(training_dir, manifest["stats"]) for manifest in manifests])
    names = "data_sources", "initial_reset_timestamps", *_COLUMNS, "initial_reset_timestamp"
    pairs = (pair for manifest in manifests for pair in manifest["videos"])
    return {
        **dict(zip(names, merged, strict=True)),
        "manifests": files,
        "env_info": env_info,
        "videos": [tuple(os.path.join(training_dir, name) for name in pair) for pair in pairs],
    }


def merge_stats_files(stats_files: Any) -> tuple[Any, ...]:
    """Each episode's file, each file's start, the four columns by time, and the first start."""
    runs = [_read(file, *_COLUMNS[:3]) for file in stats_files]
    episodes = sorted(
        (ended, source, row)
        for source, run in enumerate(runs)
        for row, ended in enumerate(run["timestamps"])
    )
    columns = [
        [runs[source][name][row] for _, source, row in episodes]
        if all(name in run for run in runs)
        else None
        for name in _COLUMNS
    ]
    starts = [run["initial_reset_timestamp"] for run in runs if run["timestamps"]]
    return [source for _, source, _ in episodes], starts, *columns, min(starts, default=0)


def collapse_env_infos(env_infos: list[Any], training_dir: Any) -> Any:
    if any(env_info != env_infos[0] for env_info in env_infos):
        raise Error(f"{training_dir} holds runs of different envs or releases. Keep them apart.")
    return env_infos[0]


def load_env_info_from_manifests(manifests: list[Any], training_dir: Any) -> Any:
    return collapse_env_infos([_read(x, "env_info")["env_info"] for x in manifests], training_dir)


def _read(path: Any, *keys: str) -> dict[str, Any]:
    try:
        content = json.loads(Path(path).read_bytes())
    except ValueError as error:
        raise Error(f"{path} is damaged: {error}.") from None
    if not (isinstance(content, dict) and content.keys() >= set(keys)):
        raise Error(f"{path} is not a file of gym's Monitor, which has {', '.join(keys)}.")
    return content
