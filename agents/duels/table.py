"""The result of a duel, as figures, a table or a heat map."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gymport.common.charts import chart, is_for_print
from gymport.common.errors import UsageError, unknown_name
from gymport.common.sides import DEFENDER

from ..games.opening import Game
from ..statistics import Estimate, mean_estimate, mean_interval
from ..text_files import as_csv
from . import result_files
from .measures import ATTACKER_RETURN, MEASURES, OWN, Measure, find_measure, measures_in
from .result_files import SUFFIXES, check_suffix

__all__ = ["SUFFIXES", "DuelTable", "check_suffix"]

FORMAT_VERSION = 1


def _index(names: list[str], name: str, role: str) -> int:
    if name not in names:
        raise unknown_name(role, name, names)
    return names.index(name)


@dataclass(frozen=True, eq=False)
class DuelTable:
    """`returns`, the defender's, and `lengths` are indexed by defender, attacker and seed.

    So is `records`, which holds every count behind the measures.
    """

    settings: Game
    defenders: list[str]
    attackers: list[str]
    seeds: range
    returns: np.ndarray
    lengths: np.ndarray
    records: np.ndarray | None = None

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """All that this table can show, by name."""
        return {"return": MEASURES["return"]} if self.records is None else measures_in(self.records)

    def main_measures(self) -> list[str]:
        """The return, the attacker's unless it is the opposite, and what the game has reported."""
        records, names = self.records, ["return"]
        if records is None or ATTACKER_RETURN not in self.measures:
            return names
        if not np.allclose(records[ATTACKER_RETURN], -self.returns):
            names.append(ATTACKER_RETURN)
        return names + [name for name in self.measures if OWN + name in (records.dtype.names or ())]

    def returns_of(self, role: str) -> np.ndarray:
        """As `returns`, for either side."""
        if role == DEFENDER:
            return self.returns
        is_known = self.records is not None and ATTACKER_RETURN in self.measures
        return self.records[ATTACKER_RETURN] if is_known else 0.0 - self.returns  # type: ignore[index]

    def mean(self, defender: str, attacker: str) -> tuple[float, float]:
        """The defender's mean return, and half the width of its 95% interval."""
        return mean_interval(self._returns_of(defender, attacker))

    def difference(self, first: tuple[str, str], second: tuple[str, str]) -> tuple[float, float]:
        """As `mean`, for one (defender, attacker) less another, seed by seed."""
        return mean_interval(self._returns_of(*first) - self._returns_of(*second))

    def measure(self, name: str, defender: str, attacker: str) -> Estimate:
        """One of `measures` for a pair, such as "breach_rate", with its 95% interval."""
        return self._estimate(name, self._place(defender, attacker))

    def _estimate(self, name: str, place: tuple[int, ...]) -> Estimate:
        if name == "return":
            return mean_estimate(self.returns[place])
        if self.records is None:
            raise UsageError(f"This table has only returns. Play the duel again for {name}.")
        return find_measure(name, self.measures).estimate(self.records[place])

    def _place(self, defender: str, attacker: str) -> tuple[int, int]:
        row = _index(self.defenders, defender, "defender")
        return row, _index(self.attackers, attacker, "attacker")

    def _returns_of(self, defender: str, attacker: str) -> np.ndarray:
        return self.returns[self._place(defender, attacker)]

    def cells(self) -> list[dict[str, Any]]:
        """A record for each pair. `behind_best` compares it with the attacker's best opponent."""
        best_rows = self.returns.mean(-1).argmax(0)
        records = []
        for row, column in np.ndindex(self.returns.shape[:2]):
            returns = self.returns[row, column]
            mean, margin = mean_interval(returns)
            gap, gap_margin = mean_interval(self.returns[best_rows[column], column] - returns)
            records.append(
                {
                    "defender": self.defenders[row],
                    "attacker": self.attackers[column],
                    "episodes": len(self.seeds),
                    "mean_return": mean,
                    "return_margin": margin,
                    "behind_best": gap,
                    "behind_best_margin": gap_margin,
                    "mean_length": float(self.lengths[row, column].mean()),
                }
            )
            for name in list(self.measures)[1:]:
                fields = name, f"{name}_low", f"{name}_high"
                records[-1] |= self._estimate(name, (row, column)).as_record(fields)
        return records

    def summary(self) -> dict[str, Any]:
        """What the JSON file holds."""
        return {
            "format_version": FORMAT_VERSION,
            "game": self.settings.id,
            "env_config": self.settings.config,
            "seed": self.seeds.start,
            "episodes": len(self.seeds),
            "defenders": self.defenders,
            "attackers": self.attackers,
            "cells": self.cells(),
        }

    def as_csv(self) -> str:
        """A line for each pair, with every measure."""
        return as_csv(self.cells())

    def as_text(self, measure: str = "return") -> str:
        """One measure, with a row for each defender and a column for each attacker."""
        return result_files.as_text(
            self.title(measure), self._rows(measure, "defender \\ attacker")
        )

    def as_markdown(self, measure: str = "return") -> str:
        """The same table in Markdown."""
        return result_files.as_markdown(self.title(measure), self._rows(measure, "Defender"))

    def as_latex(self, measure: str = "return") -> str:
        """The same table as a `tabular`, for the booktabs package."""
        return result_files.as_latex(self.title(measure), self._rows(measure, "Defender"))

    def __str__(self) -> str:
        return self.as_text()

    def save(self, path: str | os.PathLike[str], measure: str = "return") -> None:
        """Write CSV or JSON with every measure, or one as Markdown, LaTeX or a heat map."""
        result_files.save(self, path, measure, self._save_heat_map)

    def title(self, measure: str = "return") -> str:
        """What a table of this measure shows, for its caption."""
        label = find_measure(measure, MEASURES | self.measures).label
        return f"{label} on {self.settings.id}: {len(self.seeds)} seeds, 95% intervals"

    def _grid(self, measure: str) -> tuple[np.ndarray, list[list[str]]]:
        """The means and their labels, by defender and attacker."""
        shape = self.returns.shape[:2]
        estimates = [self._estimate(measure, place) for place in np.ndindex(shape)]
        means = np.reshape([one.mean for one in estimates], shape)
        return means, np.reshape(result_files.labels(estimates), shape).tolist()

    def _rows(self, measure: str, corner: str) -> list[list[str]]:
        body = zip(self.defenders, self._grid(measure)[1], strict=True)
        return [[corner, *self.attackers], *([name, *row] for name, row in body)]

    def _save_heat_map(self, path: str | os.PathLike[str], measure: str) -> None:
        means, labels = self._grid(measure)
        rows, columns = means.shape
        for_print = is_for_print(path)
        longest_row, longest_column = max(map(len, self.defenders)), max(map(len, self.attackers))
        slanted = longest_column > (11 if for_print else 16)
        width = max(6.5, 1.8 + 0.08 * longest_row + 1.7 * columns)
        height = 1.4 + 0.42 * rows + slanted * 0.045 * longest_column
        print_size = 0.5 + 0.055 * longest_row + 0.6 * columns, 0.7 * height - 0.4
        with chart(path, (width, height), print_size) as axes:
            image = axes.imshow(np.ma.masked_invalid(means), cmap="cividis", aspect="auto")
            if for_print:  # The cells give the figures, and the caption the rest.
                axes.set_title(find_measure(measure, self.measures).label)
            else:
                axes.figure.colorbar(image)
                axes.figure.suptitle(self.title(measure), size=11)
            slant = {"rotation": 30, "ha": "right"} if slanted else {}
            axes.set_xticks(range(columns), self.attackers, **slant)
            axes.set_yticks(range(rows), self.defenders)
            axes.set(xlabel="attacker", ylabel="defender")
            for row, column in np.ndindex(rows, columns):
                mean, label = means[row, column], labels[row][column]
                ink = "black" if np.isnan(mean) or image.norm(mean) > 0.5 else "white"
                label = label.replace(" (", "\n(").replace(" to ", "\N{EN DASH}")
                style = {"color": ink, "size": 6.5} if for_print else {"color": ink}
                axes.text(column, row, label, ha="center", va="center", **style)
