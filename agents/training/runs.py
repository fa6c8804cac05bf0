"""Starting and resuming a run."""

import os
import time
from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from gymport.adapters.hook.loans import holds_loans
from gymport.common.errors import UsageError, require

from ..ppo import PPOConfig, read_config
from ..run_folder.files import (
    fresh_folder,
    is_run_folder,
    read_plan,
    require_unused,
    write_plan,
    writing,
)
from ..run_folder.plan import Plan, make_plan
from ..run_folder.progress import Row
from ..run_folder.relocation import with_paths
from .trackers import tensorboard_logger, wandb_logger

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class TrainingResult:
    """`best` and `last` are the progress rows of the two checkpoints."""

    folder: Path
    steps: int
    cpu_seconds: float
    best: Row
    last: Row


@holds_loans
def train(
    target: Any,
    out: PathLike | None = None,
    *,
    steps: int | None = None,
    seed: int = 0,
    env_settings: Mapping[str, Any] | None = None,
    config: Mapping[str, Any] | PathLike | None = None,
    role: str | None = None,
    opponent: Any = None,
    self_play: bool = False,
    resume: bool = False,
    device: Any = "cpu",
    tensorboard: bool = False,
    wandb: str | None = None,
    progress: bool = False,
) -> TrainingResult:
    """Train on an id or `file.py:Class`, as `gymport train` does.

    With `role` or `self_play`, `target` is any game that `duel` takes.
    `opponent` is anything that `seat` takes: a name, a path, a callable or a mix of these.
    With `resume`, a run that is already in `out` is continued, provided that it has these settings.
    """
    settings = dict(read_config(config) if isinstance(config, str | os.PathLike) else config or {})
    if steps is not None:
        settings["steps"] = steps
    plan = make_plan(target, env_settings or {}, settings, seed, role, opponent, self_play)
    if resume and out is None:
        raise UsageError("To resume, name the run's folder with --out.")
    folder, resuming = None if out is None else Path(out), False
    if resume and folder is not None and is_run_folder(folder):
        stored, resuming = read_plan(folder), True
        # What is not given stays as it was, since the tuned defaults change between releases.
        plan = replace(plan, ppo=PPOConfig.from_settings(asdict(stored.ppo), settings))
        _require_same(folder, stored, plan)
    return _execute(plan, folder, resuming, device, tensorboard, wandb, progress)


@holds_loans
def resume(
    folder: PathLike,
    *,
    steps: int | None = None,
    device: Any = "cpu",
    tensorboard: bool = False,
    wandb: str | None = None,
    progress: bool = False,
) -> TrainingResult:
    """Continue a run from its last checkpoint, with its stored settings, to `steps` in all."""
    if Path(folder).is_file():
        raise UsageError(f"{folder} is a file. Give the run's folder.")
    plan = read_plan(folder)
    if steps is not None:
        plan = replace(plan, ppo=replace(plan.ppo, steps=steps))
    return _execute(plan, Path(folder), True, device, tensorboard, wandb, progress)


def _require_same(folder: Path, stored: Plan, asked: Plan) -> None:
    lost: set[str] = set()

    def note_if_lost(path: str) -> str:
        if not os.path.exists(path):
            lost.add(os.path.basename(path))
        return path

    def comparable(path: str) -> str:
        # A file that is gone may be given again from its new place.
        name = os.path.basename(path)
        return name if name in lost else os.path.realpath(path)

    plans = (with_paths(plan, comparable) for plan in (with_paths(stored, note_if_lost), asked))
    old, new = (asdict(plan) | asdict(plan.ppo) for plan in plans)
    for name in old:
        if name not in ("ppo", "steps") and old[name] != new[name]:
            raise UsageError(
                f"The run in {folder} has {name} {old[name]!r}, not {new[name]!r}. To continue it "
                f"as it was, run: gymport train --resume --out {folder}"
            )


def _execute(
    plan: Plan,
    folder: Path | None,
    resuming: bool,
    device: Any,
    tensorboard: bool,
    wandb: str | None,
    progress: bool,
) -> TrainingResult:
    if folder is not None and not resuming:
        require_unused(folder)
    plan.to_json()
    torch = require("torch", "torch")
    for extra, wanted in ("tensorboard", tensorboard), ("wandb", wandb):
        if wanted:
            require(extra, extra)
    from .trainer import Trainer

    started = time.process_time()
    with ExitStack() as stack:
        # The number of threads changes how sums are rounded, so it is part of the plan.
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(plan.ppo.num_threads)
        # Built before the folder is touched, so that a bad setting leaves nothing behind.
        trainer = stack.enter_context(closing(Trainer(plan, folder or Path(), device)))
        trainer.folder = folder = folder or fresh_folder(plan.target)
        stack.enter_context(writing(folder))
        if resuming:
            trainer.restore()
        else:
            require_unused(folder)
        if trainer.steps < plan.ppo.steps:
            write_plan(folder, plan)
        stack.callback(trainer.write_reports)
        loggers = []
        if tensorboard:
            loggers.append(stack.enter_context(tensorboard_logger(folder)))
        if wandb:
            loggers.append(stack.enter_context(wandb_logger(folder, plan, wandb)))
        trainer.run(loggers, progress)
    last = trainer.rows[-1]
    seconds = time.process_time() - started
    return TrainingResult(folder, trainer.steps, seconds, trainer.best or last, last)
