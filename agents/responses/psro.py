"""Policy-space response oracles: each side's population grows by responses to the other's mix."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gymport.adapters.common.charts import chart, line_style
from gymport.envs.errors import UsageError
from gymport.envs.platoon.settings import PlatoonSettings, platoon_settings
from gymport.envs.platoon.views import AGENTS, ATTACKER, DEFENDER
from gymport.envs.settings import real_number, whole_number

from .. import tables
from ..duel import MAX_EPISODES, duel, scripted_names, seated
from ..mixtures import FILE_NAME, Mixture, save_mixtures
from ..scripted.platoon import ATTACKERS, DEFENDERS
from ..solver.matrix_games import solve_matrix_games
from ..statistics import Estimate, mean_estimate
from .folders import PLAN, Folder, damaged, read_json, study_folder, write_json
from .training import MAX_SEED, given_settings, response_config, train_response, trial_seed

DEFAULT_ROUNDS, MAX_ROUNDS = 6, 1000
DEFAULT_STEPS = 500_000
STATE = "state.json"

Weights = dict[str, dict[str, float]]


@dataclass(frozen=True)
class PsroResult:
    """`weights` has each seat's final mixture, and `value` the defender's return between the two.

    `gaps` has, for each round, what its two responses gained over the mixtures before it.
    """

    folder: Path
    weights: Weights
    value: float
    gaps: list[Estimate]

    def summary(self) -> dict[str, Any]:
        """What `gymport psro --json` prints."""
        gaps = [gap.as_record() for gap in self.gaps]
        return {"folder": str(self.folder), "value": self.value, **self.weights, "gaps": gaps}

    def __str__(self) -> str:
        rounds = [[str(n), label] for n, label in enumerate(tables.labels(self.gaps), 1)]
        members = [
            [role, name, f"{weight:.3f}"]
            for role, weights in self.weights.items()
            for name, weight in weights.items()
        ]
        gaps = tables.as_text("Gap by round, with 95% intervals", [["round", "gap"], *rounds])
        title = f"Mixtures in {self.folder}, between which the defender gets {self.value:.4g}"
        return f"{gaps}\n\n{tables.as_text(title, [['seat', 'policy', 'weight'], *members], 2)}"


def psro(
    id: str,
    out: Folder | None = None,
    *,
    rounds: int | None = None,
    steps: int | None = None,
    episodes: int = 1000,
    seed: int = 0,
    env_config: Mapping[str, Any] | None = None,
    config: Mapping[str, Any] | None = None,
    resume: bool = False,
    progress: bool = False,
) -> PsroResult:
    """Grow both populations for `rounds` rounds, as `gymport psro` does.

    Each response trains for `steps`, with the PPO settings in `config`. With `resume`, a run that
    is already in `out` is continued, provided that it has these settings.
    """
    settings = platoon_settings(id, env_config)
    settings.require_attacker()
    seed = whole_number("seed", seed, 0, MAX_SEED)
    episodes = whole_number("episodes", episodes, 2, MAX_EPISODES)
    if rounds is not None:
        rounds = whole_number("rounds", rounds, 1, MAX_ROUNDS)
    # A response that draws its moves is harder to predict, and the next one goes on from it.
    ppo = {"steps": DEFAULT_STEPS, "sample_actions": True, **(config or {})}
    ppo = given_settings(settings, ppo, steps)
    plan = {"command": "psro", "game": settings.id, "env_config": settings.config, "seed": seed}
    with study_folder(out, plan | {"episodes": episodes, "ppo": ppo}, resume) as folder:
        return _Populations(folder, settings, episodes, seed, progress).grow(rounds, ppo)


def resume_psro(folder: Folder, rounds: int | None = None, progress: bool = False) -> PsroResult:
    """Continue a run with its stored settings, to `rounds` rounds in all."""
    path = Path(folder, PLAN)
    plan = read_json(path) if path.is_file() else {}
    if plan.get("command") != "psro":
        raise UsageError(f"{folder} is not a folder of gymport psro.")
    try:
        stored = {name: plan[name] for name in ("episodes", "seed", "env_config")}
        id, config = plan["game"], dict(plan["ppo"])
    except (LookupError, TypeError, ValueError) as error:
        raise damaged(path, error) from error
    return psro(id, folder, rounds=rounds, config=config, resume=True, progress=progress, **stored)


def _response_name(role: str, round: int) -> str:
    return f"{role}-{round}.pt"


class _Populations:
    """The members of both sides, and the defender's mean return between each two."""

    def __init__(
        self, folder: Path, settings: PlatoonSettings, episodes: int, seed: int, progress: bool
    ) -> None:
        self.folder, self.settings, self.progress = folder, settings, progress
        self.episodes, self.seed = episodes, seed
        self.rounds = DEFAULT_ROUNDS
        self.gaps: list[Estimate] = []
        self.payoffs: dict[tuple[str, str], float] = {}
        if (folder / STATE).exists():
            self._restore(read_json(folder / STATE))
        self.members: dict[str, dict[str, Any]] = {
            role: {name: table[name](settings) for name in scripted_names(settings, role)}
            for role, table in zip(AGENTS, (DEFENDERS, ATTACKERS), strict=True)
        }
        for round in range(1, len(self.gaps) + 1):
            self._admit(round)

    def grow(self, rounds: int | None, ppo: Mapping[str, Any]) -> PsroResult:
        self.rounds = rounds or self.rounds
        self._save()
        if self.progress:
            print(f"Running PSRO in {self.folder}", file=sys.stderr)
        while True:
            weights, value = self._solve()
            self._write_reports(weights)
            if len(self.gaps) >= self.rounds:
                return PsroResult(self.folder, weights, value, self.gaps)
            self._play_round(len(self.gaps) + 1, weights, ppo)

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

    def _play_round(self, round: int, weights: Weights, ppo: Mapping[str, Any]) -> None:
        mixtures = {
            role: Mixture((self.members[role][name], p) for name, p in weights[role].items())
            for role in AGENTS
        }
        for role, rival in AGENTS, AGENTS[::-1]:
            train_response(
                self.folder / _response_name(role, round),
                self.settings,
                role,
                mixtures[rival],
                response_config(self.settings, role, ppo),
                (self.seed, round),
                self.folder / _response_name(role, round - 1) if round > 1 else None,
                self.progress,
            )
        defender, attacker = self._admit(round)
        # On new episodes, since the mixtures were fitted to those of the table.
        most = self._returns(defender, mixtures[ATTACKER], round)
        self.gaps.append(mean_estimate(most - self._returns(mixtures[DEFENDER], attacker, round)))
        self._save()
        if self.progress:
            gap = tables.labels(self.gaps[-1:])[0]
            print(f"Round {round} of {self.rounds}: gap {gap}", file=sys.stderr)

    def _admit(self, round: int) -> list[Any]:
        for role in AGENTS:
            name = _response_name(role, round)
            self.members[role][name] = seated(self.folder / name, self.settings, role)
        return [self.members[role][_response_name(role, round)] for role in AGENTS]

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
