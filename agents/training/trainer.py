"""The training loop: update, validate, checkpoint."""

import math
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from gymport.common.errors import UsageError
from gymport.common.notices import notice

from ..ppo.weights import read_weights, save_policies, stored_policy
from ..run_folder.files import BEST, LAST
from ..run_folder.plan import Plan
from ..run_folder.progress import PROGRESS, Row, added_cells, write_curve, write_progress
from .sides import make_sides

REPORTS = 20
MAX_STEPS_BETWEEN_REPORTS = 2_000_000
_UNRANKED = (-math.inf, -math.inf)


class Trainer:
    def __init__(self, plan: Plan, folder: Path, device: Any) -> None:
        self.plan, self.folder = plan, folder
        self.sides = make_sides(plan, device)
        self.rows: list[Row] = []
        self.best: Row | None = None
        self._added_cells: dict[float | None, Row] = {}

    @property
    def steps(self) -> int:
        return next(iter(self.sides.values())).learner.updates * self.plan.ppo.batch_size

    def restore(self) -> None:
        """Take up the last checkpoint, if the run got as far as writing one."""
        last = self.folder / LAST
        if not last.exists():
            if (self.folder / PROGRESS).exists():
                raise UsageError(
                    f"{last} is missing, and a run cannot go on without it. Put it back, or "
                    "start a new run with another --out."
                )
            notice(f"{self.folder} has no checkpoint yet, so training starts from the beginning.")
            self._restore_best()
            return
        contents = read_weights(last)
        try:
            for role, side in self.sides.items():
                actor = stored_policy(contents, last, role).actor
                side.learner.actor.load_state_dict(actor.state_dict())
                side.load_state_dict(contents["sides"][role])
        except (KeyError, RuntimeError) as error:
            raise UsageError(f"{last} is not a checkpoint of this run: {error}") from error
        self._added_cells = added_cells(self.folder, contents["rows"])
        self.rows = contents["rows"]
        self._restore_best()

    def _restore_best(self) -> None:
        best = self.folder / BEST
        try:
            self.best = read_weights(best).get("row")
        except UsageError:
            state = "missing"
            if best.exists():
                state = f"damaged (it is now {best.replace(best.with_suffix('.damaged')).name})"
            if self.rows:
                notice(f"{best} is {state}. The last checkpoint takes its place.")
                self._save_best(self.rows[-1])

    def _save_best(self, row: Row) -> None:
        save_policies(self.folder / BEST, self._policies(), row=row)
        self.best = row

    def _policies(self) -> dict[str, Any]:
        return {role: side.policy for role, side in self.sides.items()}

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
            write_progress(self.folder, self.rows, self._added_cells)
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
        if _rank(row) == _UNRANKED:
            notice("A validation gave a return that is not finite. Check the env's rewards.")
        # In self-play the opponent changes, so scores from different times do not compare.
        if self.best is None or self.plan.self_play or _rank(row) >= _rank(self.best):
            self._save_best(row)
        states = {role: side.state_dict() for role, side in self.sides.items()}
        save_policies(self.folder / LAST, self._policies(), sides=states, rows=self.rows)
        write_progress(self.folder, self.rows, self._added_cells)
        return row


def _rank(row: Row) -> tuple[float, float]:
    rank = row.get("validation_win_rate") or 0, row.get("validation_return") or 0
    return rank if all(map(math.isfinite, rank)) else _UNRANKED


def _show(bar: tqdm, row: Row, total: int) -> None:
    names = "phase", "train_return", "validation_return", "validation_win_rate"
    text = ", ".join(f"{name} {row[name]:.4g}" for name in names if row.get(name) is not None)
    if bar.disable:
        # A log file gets lines in place of a bar.
        bar.write(f"{row['steps']:,} of {total:,} steps: {text}", file=sys.stderr)
    else:
        bar.set_postfix_str(text)
