"""The result of a duel, as figures, text, JSON, CSV or a heat map."""

import csv
import io
import json
import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gymport.adapters.common.charts import chart
from gymport.adapters.common.files import replacing
from gymport.envs.errors import UsageError, unknown_name
from gymport.envs.platoon.settings import PlatoonSettings

from .statistics import mean_interval

FORMAT_VERSION = 1
SUFFIXES = (".csv", ".json", ".png", ".svg", ".pdf")


def check_suffix(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise UsageError(f"Cannot save a duel as {path}. End the name in {', '.join(SUFFIXES)}.")
    return suffix


def _as_spreadsheet_text(name: str) -> str:
    """A leading apostrophe stops a name from being read as a formula, a number or a date."""
    first = name[:1]
    return f"'{name}" if first in "=+-@" or first.isdigit() or first.isspace() else name


def _index(names: list[str], name: str, role: str) -> int:
    if name not in names:
        raise unknown_name(role, name, names)
    return names.index(name)


@dataclass(frozen=True, eq=False)
class DuelTable:
    """`returns`, the defender's, and `lengths` are indexed by defender, attacker and seed."""

    settings: PlatoonSettings
    defenders: list[str]
    attackers: list[str]
    seeds: range
    returns: np.ndarray
    lengths: np.ndarray

    def mean(self, defender: str, attacker: str) -> tuple[float, float]:
        """The defender's mean return, and half the width of its 95% interval."""
        return mean_interval(self._returns_of(defender, attacker))

    def difference(self, first: tuple[str, str], second: tuple[str, str]) -> tuple[float, float]:
        """As `mean`, for one (defender, attacker) less another, seed by seed."""
        return mean_interval(self._returns_of(*first) - self._returns_of(*second))

    def _returns_of(self, defender: str, attacker: str) -> np.ndarray:
        row = _index(self.defenders, defender, "defender")
        return self.returns[row, _index(self.attackers, attacker, "attacker")]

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
        return records

    def summary(self) -> dict[str, Any]:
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
        cells, text = self.cells(), io.StringIO()
        writer = csv.DictWriter(text, list(cells[0]))
        writer.writeheader()
        for cell in cells:
            names = {role: _as_spreadsheet_text(cell[role]) for role in ("defender", "attacker")}
            writer.writerow(cell | names)
        return text.getvalue()

    def _title(self) -> str:
        return f"Defender's return on {self.settings.id}: {len(self.seeds)} seeds, 95% intervals"

    def _labels(self) -> list[list[str]]:
        """Each cell as `mean ± margin`, with the decimals that a typical margin calls for."""
        figures = np.array([[mean_interval(cell) for cell in row] for row in self.returns])
        margins = figures[..., 1][figures[..., 1] > 1e-9]
        typical = float(np.median(margins)) if margins.size else 0.01
        decimals = max(1, math.ceil(math.log10(5 / typical)))
        return [
            [f"{mean:.{decimals}f} ± {margin:.{decimals}f}" for mean, margin in row]
            for row in figures
        ]

    def __str__(self) -> str:
        rows = [["defender \\ attacker", *self.attackers]]
        rows += [[name, *row] for name, row in zip(self.defenders, self._labels(), strict=True)]
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = [
            "   ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
        ]
        return "\n".join([self._title(), *lines])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write CSV, JSON or a heat map, as the suffix says."""
        suffix = check_suffix(path)
        if suffix not in (".csv", ".json"):
            self._save_heat_map(path)
            return
        text = self.as_csv() if suffix == ".csv" else json.dumps(self.summary(), indent=2) + "\n"
        with replacing(path) as draft:
            draft.write_bytes(text.encode())

    def _save_heat_map(self, path: str | os.PathLike[str]) -> None:
        means, labels = self.returns.mean(-1), self._labels()
        rows, columns = means.shape
        longest_row, longest_column = max(map(len, self.defenders)), max(map(len, self.attackers))
        slanted = longest_column > 16
        width = max(6.5, 1.8 + 0.08 * longest_row + 1.6 * columns)
        height = 1.4 + 0.42 * rows + slanted * 0.045 * longest_column
        with chart(path, (width, height)) as axes:
            image = axes.imshow(means, cmap="viridis", aspect="auto")
            axes.figure.colorbar(image)
            axes.figure.suptitle(self._title(), size=11)
            slant = {"rotation": 30, "ha": "right"} if slanted else {}
            axes.set_xticks(range(columns), self.attackers, **slant)
            axes.set_yticks(range(rows), self.defenders)
            axes.set(xlabel="attacker", ylabel="defender")
            for row, column in np.ndindex(rows, columns):
                ink = "black" if image.norm(means[row, column]) > 0.55 else "white"
                axes.text(column, row, labels[row][column], ha="center", va="center", color=ink)
