"""The two populations of PSRO, the rounds by which they grow, and the files that they write."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gymport.adapters.common.charts import chart, line_style
from gymport.envs.errors import UsageError
from gymport.envs.platoon.settings import PlatoonSettings
from gymport.envs.platoon.views import AGENTS, ATTACKER, DEFENDER
from gymport.envs.settings import one_of, real_number, whole_number

from .. import tables
from ..duel import duel, scripted_names, seated
from ..mixtures import FILE_NAME, Mixture, save_mixtures
from ..scripted.platoon import ATTACKERS, DEFENDERS
from ..solver.matrix_games import solve_matrix_games
from ..statistics import Estimate, mean_estimate
from .folders import PLAN, Study, damaged, read_json, write_json
from .training import train_response, trial_seed

DEFAULT_ROUNDS, MAX_ROUNDS = 6, 1000
STATE = "state.json"

Weights = dict[str, dict[str, float]]


def checked_method(plan: Mapping[str, Any]) -> dict[str, Any]:
    """The settings in a plan that say whom a response trains against."""
    return {
        "explore": real_number("explore", plan["explore"], 0, 1),
        "alternate": bool(one_of("alternate", plan["alternate"], (True, False))),
    }


def _response_name(role: str, round: int) -> str:
    return f"{role}-{round}.pt"


class Populations:
    """The members of both sides, and the defender's mean return between each two."""

    def __init__(self, study: Study, settings: PlatoonSettings, progress: bool) -> None:
        self.folder, self.configs = study.folder, study.configs
        self.settings, self.progress = settings, progress
        self.episodes, self.seed = study.plan["episodes"], study.plan["seed"]
        try:
            self.explore, self.alternate = checked_method(study.plan).values()
        except (LookupError, UsageError) as error:
            raise damaged(self.folder / PLAN, error) from error
        self.rounds = DEFAULT_ROUNDS
        self.gaps: list[Estimate] = []
        self.payoffs: dict[tuple[str, str], float] = {}
        if (self.folder / STATE).exists():
            self._restore(read_json(self.folder / STATE))
        self.members: dict[str, dict[str, Any]] = {
            role: {name: table[name](settings) for name in scripted_names(settings, role)}
            for role, table in zip(AGENTS, (DEFENDERS, ATTACKERS), strict=True)
        }
        self.trained: dict[str, set[str]] = {role: set() for role in AGENTS}
        for round in range(1, len(self.gaps) + 1):
            for role in AGENTS:
                self._admit(role, round)

    def grow(self, rounds: int | None) -> tuple[Weights, float]:
        """Play the rounds that are left, and give the final mixtures and their value."""
        self.rounds = rounds or self.rounds
        self._save()
        if self.progress:
            print(f"Running PSRO in {self.folder}", file=sys.stderr)
        while True:
            weights, value = self._solve()
            self._write_reports(weights)
            if len(self.gaps) >= self.rounds:
                return weights, value
            self._play_round(len(self.gaps) + 1, weights)

    def _solve(self) -> tuple[Weights, float]:
        """Fill in the table, and find its equilibrium and value."""
        defenders, attackers = (self.members[role] for role in AGENTS)
        for name, defender in defenders.items():
            for rival, attacker in attackers.items():
                if (name, rival) not in self.payoffs:
                    self.payoffs[name, rival] = float(self._returns(defender, attacker, 0).mean())
        self._save()
        table = np.array([[self.payoffs[name, rival] for rival in attackers] for name in defenders])
        rows, columns = (chances[0] for chances in solve_matrix_games(table[None]))
        weights = {
            role: {name: float(p) for name, p in zip(self.members[role], chances, strict=True) if p}
            for role, chances in zip(AGENTS, (rows, columns), strict=True)
        }
        return weights, float(rows @ table @ columns)

    def _play_round(self, round: int, weights: Weights) -> None:
        most = self._respond(DEFENDER, round, weights)
        if self.alternate:
            # Or the mixture would end on the newest defender, whose faults nobody has looked for.
            weights, _ = self._solve()
        self.gaps.append(mean_estimate(most - self._respond(ATTACKER, round, weights)))
        self._save()
        if self.progress:
            gap = tables.labels(self.gaps[-1:])[0]
            print(f"Round {round} of {self.rounds}: gap {gap}", file=sys.stderr)

    def _respond(self, role: str, round: int, weights: Weights) -> np.ndarray:
        """Add a response, and give the defender's returns between it and the rival's mixture."""
        rival = ATTACKER if role == DEFENDER else DEFENDER
        train_response(
            self.folder / _response_name(role, round),
            self.settings,
            role,
            self._mixture(rival, weights, self.explore),
            self.configs[role],
            (self.seed, round),
            self.folder / _response_name(role, round - 1) if round > 1 else None,
            self.progress,
        )
        seats = {role: self._admit(role, round), rival: self._mixture(rival, weights)}
        # On new episodes, since the mixtures were fitted to those of the table.
        return self._returns(seats[DEFENDER], seats[ATTACKER], round)

    def _mixture(self, role: str, weights: Weights, explore: float = 0) -> Mixture:
        """The equilibrium, of which the share `explore` is spread over all trained members."""
        members, trained = self.members[role], self.trained[role]
        chances = {name: weights[role].get(name, 0) for name in members}
        if trained:
            chances = {
                name: (1 - explore) * chance + explore * (name in trained) / len(trained)
                for name, chance in chances.items()
            }
        return Mixture((members[name], chance) for name, chance in chances.items())

    def _admit(self, role: str, round: int) -> Any:
        name = _response_name(role, round)
        self.members[role][name] = seated(self.folder / name, self.settings, role)
        self.trained[role].add(name)
        return self.members[role][name]

    def _returns(self, defender: Any, attacker: Any, stage: int) -> np.ndarray:
        # `exploit` has the first two stages, so with the same seed it still plays fresh episodes.
        game = self.episodes, trial_seed(self.seed, 2 + stage), self.settings.config
        return duel(self.settings.id, {DEFENDER: defender}, {ATTACKER: attacker}, *game).returns[
            0, 0
        ]

    def _save(self) -> None:
        payoffs = [[*pair, payoff] for pair, payoff in self.payoffs.items()]
        state = {"rounds": self.rounds, "gaps": self.gaps, "payoffs": payoffs}
        write_json(self.folder / STATE, state)

    def _restore(self, state: dict[str, Any]) -> None:
        try:
            self.rounds = whole_number("rounds", state["rounds"], 1, MAX_ROUNDS)
            self.gaps = [Estimate(*(real_number("a gap", x) for x in gap)) for gap in state["gaps"]]
            for name, rival, payoff in state["payoffs"]:
                self.payoffs[name, rival] = real_number("a payoff", payoff)
        except (LookupError, TypeError, ValueError) as error:
            raise damaged(self.folder / STATE, error) from error

    def _write_reports(self, weights: Weights) -> None:
        save_mixtures(self.folder / FILE_NAME, self.settings, weights)
        payoffs = [
            {DEFENDER: name, ATTACKER: rival, "mean_return": payoff}
            for (name, rival), payoff in self.payoffs.items()
        ]
        tables.write_text(self.folder / "payoffs.csv", tables.as_csv(payoffs))
        if self.gaps:
            fields = "gap", "low", "high"
            rows = ({"round": n, **gap.as_record(fields)} for n, gap in enumerate(self.gaps, 1))
            tables.write_text(self.folder / "gap.csv", tables.as_csv(rows))
            for suffix in tables.FIGURE_SUFFIXES:
                _save_gap_plot(self.folder / f"gap{suffix}", self.gaps)


def _save_gap_plot(path: Path, gaps: list[Estimate]) -> None:
    from matplotlib.ticker import MaxNLocator

    rounds, (mean, low, high) = np.arange(1, len(gaps) + 1), np.array(gaps).T
    with chart(path) as axes:
        axes.axhline(0, color="grey", linewidth=0.6)
        axes.errorbar(rounds, mean, (mean - low, high - mean), capsize=2, **line_style(0))
        axes.set(xlabel="Round", ylabel="Gap (gain of both responses)")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(alpha=0.3)
