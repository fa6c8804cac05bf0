"""The training loop: update, validate, checkpoint."""

import math
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from gymport.envs.errors import UsageError

from ..ppo.weights import read_weights, save_policies, stored_policy
from ..run_folder.files import BEST, LAST, Row, write_curve, write_progress
from ..run_folder.plan import Plan
from .sides import make_sides

REPORTS = 20
MAX_STEPS_BETWEEN_REPORTS = 2_000_000


class Trainer:
    def __init__(self, plan: Plan, folder: Path, device: Any) -> None:
        self.plan, self.folder = plan, folder
        self.sides = make_sides(plan, device)
        self.rows: list[Row] = []
        self.best: Row | None = None

    @property
    def steps(self) -> int:
        return next(iter(self.sides.values())).learner.updates * self.plan.ppo.batch_size

    def restore(self) -> None:
        """Take up the last checkpoint, if the run got as far as writing one."""
        last, best = self.folder / LAST, self.folder / BEST
        if best.exists():
            self.best = read_weights(best).get("row")
        if not last.exists():
            return
        contents = read_weights(last)
        try:
            for role, side in self.sides.items():
                actor = stored_policy(contents, last, role).actor
                side.learner.actor.load_state_dict(actor.state_dict())
                side.load_state_dict(contents["sides"][role])
        except (KeyError, RuntimeError) as error:
            raise UsageError(f"{last} is not a checkpoint of this run: {error}") from error
        self.rows = contents["rows"]

    def run(self, loggers: Sequence[Callable[[Row], None]], progress: bool) -> None:
        config = self.plan.ppo
        total = math.ceil(config.steps / config.batch_size) * config.batch_size
        interval = config.validate_every or min(total / REPORTS, MAX_STEPS_BETWEEN_REPORTS)
        for side in self.sides.values():
            side.start()
        if progress:
            print(f"Training in {self.folder}", file=sys.stderr)
        shown = {"unit": "step", "unit_scale": True, "disable": None if progress else True}
        with tqdm(total=total, initial=self.steps, **shown) as bar:  # type: ignore[call-overload]
            while (before := self.steps) < total:
                for side in self.sides.values():
                    side.advance(remaining=1 - before / total)
                bar.update(config.batch_size)
                if self.steps // interval > before // interval or self.steps == total:
                    row = self._checkpoint()
                    for log in loggers:
                        log(row)
                    if progress:
                        _show(bar, row, total)

    def write_reports(self) -> None:
        if self.rows:
            write_progress(self.folder, self.rows)
            write_curve(self.folder, self.rows)

    def close(self) -> None:
        for side in self.sides.values():
            side.close()

    def _checkpoint(self) -> Row:
        row: Row = {"steps": self.steps}
        for number, (role, side) in enumerate(self.sides.items()):
            prefix = f"{role}_" if number else ""
            row |= {prefix + name: value for name, value in side.report().items()}
        self.rows.append(row)
        policies = {role: side.policy for role, side in self.sides.items()}
        # In self-play the opponent changes, so scores from different times do not compare.
        if self.best is None or self.plan.self_play or _rank(row) >= _rank(self.best):
            save_policies(self.folder / BEST, policies, row=row)
            self.best = row
        states = {role: side.state_dict() for role, side in self.sides.items()}
        save_policies(self.folder / LAST, policies, sides=states, rows=self.rows)
        write_progress(self.folder, self.rows)
        return row


def _rank(row: Row) -> tuple[float, float]:
    return row.get("validation_win_rate", 0), row.get("validation_return", 0)


def _show(bar: tqdm, row: Row, total: int) -> None:
    names = "phase", "train_return", "validation_return", "validation_win_rate"
    text = ", ".join(f"{name} {row[name]:.4g}" for name in names if row.get(name) is not None)
    if bar.disable:
        # A log file gets lines in place of a bar.
        bar.write(f"{row['steps']:,} of {total:,} steps: {text}", file=sys.stderr)
    else:
        bar.set_postfix_str(text)
