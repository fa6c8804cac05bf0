"""The statistics that gym's `Monitor` keeps, and the files that hold them."""

import json
import os
import time
from pathlib import Path
from typing import Any

import numpy as np

from ...common.files import replacing
from ..errors import Error, ResetNeeded
from . import logger

_COLUMNS = ("timestamps", "episode_lengths", "episode_rewards", "episode_types")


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
    env_info = manifests[0]["env_info"]
    if any(manifest["env_info"] != env_info for manifest in manifests):
        raise Error(f"{training_dir} holds runs of different envs or releases. Keep them apart.")
    runs = [_read(Path(training_dir, one["stats"]), *_COLUMNS[:3]) for one in manifests]
    episodes = sorted(
        (ended, source, row)
        for source, run in enumerate(runs)
        for row, ended in enumerate(run["timestamps"])
    )
    columns: dict[str, Any] = {
        name: [runs[source][name][row] for _, source, row in episodes]
        if all(name in run for run in runs)
        else None
        for name in _COLUMNS
    }
    starts = [run["initial_reset_timestamp"] for run in runs if run["timestamps"]]
    pairs = (pair for manifest in manifests for pair in manifest["videos"])
    return {
        **columns,
        "manifests": files,
        "env_info": env_info,
        "data_sources": [source for _, source, _ in episodes],
        "initial_reset_timestamps": starts,
        "initial_reset_timestamp": min(starts, default=0),
        "videos": [tuple(os.path.join(training_dir, name) for name in pair) for pair in pairs],
    }


def _read(path: Any, *keys: str) -> dict[str, Any]:
    try:
        content = json.loads(Path(path).read_bytes())
    except ValueError as error:
        raise Error(f"{path} is damaged: {error}.") from None
    if not (isinstance(content, dict) and content.keys() >= set(keys)):
        raise Error(f"{path} is not a file of gym's Monitor, which has {', '.join(keys)}.")
    return content
