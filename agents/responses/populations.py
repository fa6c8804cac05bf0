"""The two populations of PSRO, the rounds by which they grow, and the files that they write."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gymport.common.arguments import one_of, real_number, whole_number
from gymport.common.charts import chart, line_style
from gymport.common.errors import UsageError
from gymport.envs.platoon.views import AGENTS, ATTACKER, DEFENDER

from ..duel import duel, seated
from ..duels import result_files
from ..games.opening import Game, OwnGame
from ..games.players import scripted_names, scripted_players
from ..mixtures import FILE_NAME, Mixture, save_mixtures
from ..solver.matrix_games import solve_matrix_games
from ..statistics import Estimate, mean_estimate
from ..text_files import as_csv, write_text
from .bimatrix import best_equilibrium
from .folders import PLAN, STATE, Study, damaged, read_json, write_json
from .training import train_response, trial_seed

DEFAULT_ROUNDS, MAX_ROUNDS = 6, 1000

Weights = dict[str, dict[str, float]]


class Solved(NamedTuple):
    """An equilibrium of the table. `attacker_value` is None if the table sums to zero."""

    weights: Weights
    value: float
    attacker_value: float | None


def checked_method(plan: Mapping[str, Any]) -> dict[str, Any]:
    """The settings in a plan that say whom a response trains against."""
    return {
        "explore": real_number("explore", plan["explore"], 0, 1),
        "alternate": bool(one_of("alternate", plan["alternate"], (True, False))),
    }


def _response_name(role: str, round: int) -> str:
    return f"{role}-{round}.pt"


class Populations:
    """The members of both sides, and the mean returns of defender and attacker between each two."""

    def __init__(self, study: Study, settings: Game, progress: bool) -> None:
        self.folder, self.configs = study.folder, study.configs
        self.settings, self.progress = settings, progress
        self.episodes, self.seed = study.plan["episodes"], study.plan["seed"]
        try:
            self.explore, self.alternate = checked_method(study.plan).values()
            # Formats 1 and 2 have the rounds only in the state.
            asked = study.plan.get("rounds", DEFAULT_ROUNDS)
            self.rounds = whole_number("rounds", asked, 1, MAX_ROUNDS)
        except (LookupError, UsageError) as error:
            raise damaged(self.folder / PLAN, error) from error
        self.gaps: list[Estimate] = []
        self.payoffs: dict[tuple[str, str], list[float]] = {}
        if (self.folder / STATE).exists():
            self._restore(read_json(self.folder / STATE))
        self.members: dict[str, dict[str, Any]] = {
            role: {
                name: scripted_players(settings, role)[name](settings)
                for name in scripted_names(settings, role)
            }
            for role in AGENTS
        }
        self.trained: dict[str, set[str]] = {role: set() for role in AGENTS}
        for round in range(1, len(self.gaps) + 1):
            for role in AGENTS:
                self._admit(role, round)

    def grow(self, rounds: int | None) -> Solved:
        """Play the rounds that are left, and give the final mixtures and their value."""
        self.rounds = rounds or self.rounds
        self._save()
        if self.progress:
            print(f"Running PSRO in {self.folder}", file=sys.stderr)
        while True:
            solved = self._solve()
            self._write_reports(solved.weights)
            if len(self.gaps) >= self.rounds:
                return solved
            self._play_round(len(self.gaps) + 1, solved)

    def _solve(self) -> Solved:
        """Fill in the table, and find its equilibrium and value."""
        defenders, attackers = (self.members[role] for role in AGENTS)
        for name, defender in defenders.items():
            for rival, attacker in attackers.items():
                if (name, rival) not in self.payoffs:
                    self.payoffs[name, rival] = [
                        float(one.mean()) for one in self._returns(defender, attacker, 0).values()
                    ]
        self._save()
        table = np.array([[self.payoffs[name, rival] for rival in attackers] for name in defenders])
        ours, theirs = np.ascontiguousarray(np.moveaxis(table, 2, 0))
        if is_zero_sum := np.allclose(ours, -theirs):
            rows, columns = (chances[0] for chances in solve_matrix_games(ours[None]))
        else:
            rows, columns = best_equilibrium(ours, theirs)
        weights = {
            role: {name: float(p) for name, p in zip(self.members[role], chances, strict=True) if p}
            for role, chances in zip(AGENTS, (rows, columns), strict=True)
        }
        values = float(rows @ ours @ columns), float(rows @ theirs @ columns)
        return Solved(weights, values[0], None if is_zero_sum else values[1])

    def _play_round(self, round: int, first: Solved) -> None:
        defenders, second = self._respond(DEFENDER, round, first.weights), first
        if self.alternate:
            # Or the mixture would end on the newest defender, whose faults nobody has looked for.
            second = self._solve()
        gains = defenders + self._respond(ATTACKER, round, second.weights)
        if second.attacker_value is not None:  # Otherwise the two values cancel.
            gains -= first.value + second.attacker_value
        self.gaps.append(mean_estimate(gains))
        self._save()
        if self.progress:
            gap = result_files.labels(self.gaps[-1:])[0]
            print(f"Round {round} of {self.rounds}: gap {gap}", file=sys.stderr)

    def _respond(self, role: str, round: int, weights: Weights) -> np.ndarray:
        """Add a response, and give its returns against the rival's mixture."""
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
        return self._returns(seats[DEFENDER], seats[ATTACKER], round)[role]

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

    def _returns(self, defender: Any, attacker: Any, stage: int) -> dict[str, np.ndarray]:
        # `exploit` has the first two stages, so with the same seed it still plays fresh episodes.
        seeds = self.episodes, trial_seed(self.seed, 2 + stage)
        table = duel(self.settings, {DEFENDER: defender}, {ATTACKER: attacker}, *seeds)
        return {role: table.returns_of(role)[0, 0] for role in AGENTS}

    def _save(self) -> None:
        # The attacker's return is left out where it is the opposite of the defender's.
        payoffs = [[*pair, *both[: 2 if sum(both) else 1]] for pair, both in self.payoffs.items()]
        state = {"rounds": self.rounds, "gaps": self.gaps, "payoffs": payoffs}
        write_json(self.folder / STATE, state)

    def _restore(self, state: dict[str, Any]) -> None:
        try:
            self.rounds = whole_number("rounds", state["rounds"], 1, MAX_ROUNDS)
            self.gaps = [Estimate(*(real_number("a gap", x) for x in gap)) for gap in state["gaps"]]
            for name, rival, payoff, *theirs in state["payoffs"]:
                both = payoff, theirs[0] if theirs else -payoff
                self.payoffs[name, rival] = [real_number("a payoff", one) for one in both]
        except (LookupError, TypeError, ValueError) as error:
            raise damaged(self.folder / STATE, error) from error

    def _write_reports(self, weights: Weights) -> None:
        save_mixtures(self.folder / FILE_NAME, self.settings, weights)
        payoffs = [
            {DEFENDER: name, ATTACKER: rival, "mean_return": ours}
            | ({"attacker_return": theirs} if isinstance(self.settings, OwnGame) else {})
            for (name, rival), (ours, theirs) in self.payoffs.items()
        ]
        write_text(self.folder / "payoffs.csv", as_csv(payoffs))
        if self.gaps:
            fields = "gap", "low", "high"
            rows = ({"round": n, **gap.as_record(fields)} for n, gap in enumerate(self.gaps, 1))
            write_text(self.folder / "gap.csv", as_csv(rows))
            for suffix in result_files.FIGURE_SUFFIXES:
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
