"""Plays a duel at every combination of some settings."""

import itertools
import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from gymport.adapters.hook.loans import holds_loans
from gymport.common.arguments import whole_number
from gymport.common.charts import chart, line_style
from gymport.common.errors import UsageError
from gymport.envs.platoon.views import AGENTS

from .duel import MAX_EPISODES, Policies, duel, entrants
from .duels import result_files
from .duels.measures import Measure, find_measure
from .duels.table import DuelTable
from .games.opening import open_game
from .progress import progress_bar
from .statistics import Estimate
from .text_files import as_csv

__all__ = ["SweepTable", "sweep"]

FORMAT_VERSION = 1
MAX_POINTS = 10_000
MAX_EPISODES_IN_ALL = 50_000_000
MAX_PANELS = 60


@holds_loans
def sweep(
    id: Any,
    settings: Mapping[str, Iterable[Any]],
    defenders: Policies = None,
    attackers: Policies = None,
    episodes: int = 200,
    seed: int = 0,
    env_config: Mapping[str, Any] | None = None,
    *,
    progress: bool = False,
    **options: Any,
) -> "SweepTable":
    """A `duel` for each combination of the values in `settings`, all on the same seeds.

    A scripted player that is given by name is built anew for each. `options` go to `duel`.
    """
    values = {name: _checked_values(name, given) for name, given in settings.items()}
    if not values:
        raise UsageError('Name a setting to sweep, as in {"severity_cost": [0, 0.5, 1]}.')
    if both := sorted(values.keys() & (env_config or {}).keys()):
        raise UsageError(f"{both[0]} is both swept and fixed. Give it once.")
    if (count := math.prod(map(len, values.values()))) > MAX_POINTS:
        raise UsageError(f"A sweep has at most {MAX_POINTS:,} combinations, not {count:,}.")
    points = [dict(zip(values, one, strict=True)) for one in itertools.product(*values.values())]
    # Checked first, so that a bad value at the end costs no duels.
    games = [open_game(id, {**(env_config or {}), **point}) for point in points]
    players = [
        given if isinstance(given, Mapping) else list(entrants(given, games[0], role))
        for given, role in zip((defenders, attackers), AGENTS, strict=True)
    ]
    total = (
        count
        * len(players[0])
        * len(players[1])
        * whole_number("episodes", episodes, 2, MAX_EPISODES)
    )
    if total > MAX_EPISODES_IN_ALL:
        raise UsageError(f"A sweep has at most {MAX_EPISODES_IN_ALL:,} episodes, not {total:,}.")
    played = [
        duel(game, players[0], players[1], episodes, seed, **options)
        for game in progress_bar(progress, "duel", games)
    ]
    return SweepTable(list(values), played)


def _checked_values(name: str, given: Any) -> list[Any]:
    values = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else []
    if not values:
        raise UsageError(f"Give a list of values for {name}, not {given!r}.")
    return [one.item() if isinstance(one, np.generic) else one for one in values]


@dataclass(frozen=True, eq=False)
class SweepTable:
    """`duels` has a table for each combination of the settings in `names`."""

    names: list[str]
    duels: list[DuelTable]

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """All that any of the duels can show, by name."""
        return {name: one for table in self.duels for name, one in table.measures.items()}

    def main_measures(self) -> list[str]:
        """Those of `DuelTable.main_measures`, for all the duels."""
        return list(dict.fromkeys(name for table in self.duels for name in table.main_measures()))

    def _estimate(self, table: DuelTable, name: str, defender: str, attacker: str) -> Estimate:
        find_measure(name, self.measures)
        if name in self.measures and name not in table.measures:
            return Estimate(math.nan, math.nan, math.nan)
        return table.measure(name, defender, attacker)

    def records(self) -> list[dict[str, Any]]:
        """Tidy data: one record for each combination, pair and measure."""
        return [
            self._point(table)
            | {"defender": defender, "attacker": attacker, "episodes": len(table.seeds)}
            | {"measure": measure, **self._estimate(table, measure, defender, attacker).as_record()}
            for table in self.duels
            for defender, attacker in itertools.product(table.defenders, table.attackers)
            for measure in self.measures
        ]

    def summary(self) -> dict[str, Any]:
        """What the JSON file holds."""
        first = self.duels[0]
        config = first.settings.config
        return {
            "format_version": FORMAT_VERSION,
            "game": first.settings.id,
            "env_config": {name: config[name] for name in config if name not in self.names},
            "swept": self.names,
            "seed": first.seeds.start,
            "records": self.records(),
        }

    def as_csv(self) -> str:
        """A line for each of `records`."""
        return as_csv(self.records())

    def as_text(self, measure: str = "return") -> str:
        """One measure, with a row for each combination and defender."""
        return result_files.as_text(*self._table(measure))

    def as_markdown(self, measure: str = "return") -> str:
        """The same table in Markdown."""
        return result_files.as_markdown(*self._table(measure))

    def as_latex(self, measure: str = "return") -> str:
        """The same table as a `tabular`, for the booktabs package."""
        return result_files.as_latex(*self._table(measure))

    def __str__(self) -> str:
        return self.as_text()

    def save(self, path: str | os.PathLike[str], measure: str = "return") -> None:
        """Write CSV or JSON with every measure, or one as Markdown, LaTeX or a plot."""
        result_files.save(self, path, measure, self._save_plot)

    def _point(self, table: DuelTable) -> dict[str, Any]:
        return {name: table.settings.config[name] for name in self.names}

    def _table(self, measure: str) -> tuple[str, list[list[str]], int]:
        first = self.duels[0]
        lines = list(itertools.product(self.duels, first.defenders))
        estimates = [
            self._estimate(table, measure, defender, attacker)
            for table, defender in lines
            for attacker in first.attackers
        ]
        cells = np.reshape(result_files.labels(estimates), (len(lines), -1)).tolist()
        rows = [
            [*map(str, self._point(table).values()), defender, *row]
            for (table, defender), row in zip(lines, cells, strict=True)
        ]
        header = [*self.names, "defender", *first.attackers]
        titled = next((table for table in self.duels if measure in table.measures), first)
        return titled.title(measure), [header, *rows], len(self.names) + 1

    def _save_plot(self, path: str | os.PathLike[str], measure: str) -> None:
        """The first setting runs along x. Attackers get columns, and the other settings rows."""
        first, (across, *others) = self.duels[0], self.names
        groups: dict[str, list[DuelTable]] = {}
        values = [table.settings.config[across] for table in self.duels]
        is_number = all(isinstance(value, int | float) for value in values)
        for table in sorted(self.duels, key=lambda one: is_number and one.settings.config[across]):
            label = "".join(f"\n{name} = {table.settings.config[name]}" for name in others)
            groups.setdefault(label, []).append(table)
        rows, columns = len(groups), len(first.attackers)
        if rows * columns > MAX_PANELS:
            raise UsageError(
                f"A plot has at most {MAX_PANELS} panels, and {path} needs {rows * columns}. "
                "Put the setting with the most values first, or plot the CSV file."
            )
        legend_columns = min(len(first.defenders), 2 if columns == 1 else 5)
        legend_rows = math.ceil(len(first.defenders) / legend_columns)
        size = 2.5 + 3.2 * columns, 0.5 + 2.8 * rows + 0.25 * legend_rows
        print_size = 1.7 * columns + 0.5, 0.3 + 1.8 * rows + 0.15 * legend_rows
        shape = {"nrows": rows, "ncols": columns, "sharex": True, "sharey": True, "squeeze": False}
        with chart(path, size, print_size, **shape) as panels:
            for row, (label, duels) in zip(panels, groups.items(), strict=True):
                for axes, attacker in zip(row, first.attackers, strict=True):
                    lines = _draw_lines(
                        axes,
                        duels,
                        across,
                        partial(self._estimate, name=measure, attacker=attacker),
                    )
                    axes.set(title=f"against {attacker}{label}", xlabel=across)
                    axes.set_ylabel(find_measure(measure, self.measures).label)
                    axes.label_outer()
            legend = {"loc": "outside lower center", "ncols": legend_columns, "frameon": False}
            axes.figure.legend(lines, first.defenders, handlelength=3, **legend)


def _draw_lines(
    axes: Any, duels: list[DuelTable], across: str, estimate: Callable[..., Estimate]
) -> list[Any]:
    values = [table.settings.config[across] for table in duels]
    x = [value if isinstance(value, int | float) else str(value) for value in values]
    lines = []
    for number, defender in enumerate(duels[0].defenders):
        mean, low, high = np.array([estimate(one, defender=defender) for one in duels]).T
        style = line_style(number)
        axes.fill_between(x, low, high, color=style["color"], alpha=0.18, linewidth=0)
        lines += axes.plot(x, mean, **style)
    if len(x) <= 6:
        axes.set_xticks(x, [f"{one:g}" if isinstance(one, float) else str(one) for one in x])
    axes.grid(alpha=0.3)
    return lines
