"""Copies of the progress rows for TensorBoard and for Weights & Biases."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gymport.common.errors import UsageError

from ..run_folder.plan import Plan
from ..run_folder.progress import Row

Logger = Callable[[Row], None]


def _figures(row: Row) -> Row:
    return {name: value for name, value in row.items() if name != "steps" and value is not None}


@contextmanager
def tensorboard_logger(folder: Path) -> Iterator[Logger]:
    from torch.utils.tensorboard import SummaryWriter

    def log(row: Row) -> None:
        for name, value in _figures(row).items():
            writer.add_scalar(name, value, row["steps"])
        writer.flush()

    with SummaryWriter(str(folder / "tensorboard")) as writer:
        yield log


@contextmanager
def wandb_logger(folder: Path, plan: Plan, project: str) -> Iterator[Logger]:
    """A resumed run is a new one to W&B, in the same group."""
    import wandb

    name, config = folder.resolve().name, json.loads(plan.to_json())
    try:
        run = wandb.init(project=project, name=name, group=name, dir=str(folder), config=config)
    except wandb.Error as error:
        raise UsageError(
            f"Weights & Biases did not start: {error} Log in or set WANDB_MODE=offline, "
            "then add --resume."
        ) from error
    with run:
        yield lambda row: run.log(_figures(row), step=row["steps"])
