"""Check that PlatoonDefense-v0 rewards both a good attack and monitoring.

python benchmarks/platoon_defense.py [--env severity_cost=0.5 ...]

The greedy attacker has to cost the best scripted defender 15% of its return, and no rule that never
monitors may come within 10% of that defender. Exits with 1 if either fails.
"""

import itertools
import json
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import click
import numpy as np

from gymport.agents.scripted.platoon import ATTACKERS, DEFENDERS, names_for
from gymport.agents.scripted.platoon_policies import best_action
from gymport.agents.statistics import mean_interval
from gymport.envs.platoon.layout import Rules, defender_blocks
from gymport.envs.platoon.vector import PlatoonVectorGame

BatchPolicy = Callable[[np.ndarray], Any]
WITH_MEMORY = ("monitor-strict", "monitor-tolerant", "random")
NEVER_MONITOR = ("admit-all", "admit-safe", "admit-worthwhile", "noop")


@dataclass(frozen=True)
class Blind:
    """Keeps the vehicles that are within every limit, and never monitors."""

    rules: Rules = field(repr=False)
    expected: float  # Severity of one vehicle, if it is attacked.
    by_now: float  # The same, times the chance that it has been.
    worst: float  # Its severities added up.
    budget: float  # Expected severity of the whole platoon by now.

    def __call__(self, observations: np.ndarray) -> np.ndarray:
        members, severities, probs = defender_blocks(self.rules, observations)
        expected = (severities * probs).sum(-1)
        by_now = expected * observations[:, self.rules.doubt_at : self.rules.clock_at]
        wanted = (expected <= self.expected) & (by_now <= self.by_now)
        wanted &= severities.sum(-1) <= self.worst
        has_room = (by_now * members).sum(-1, keepdims=True) + by_now <= self.budget
        return best_action(
            np.where(members, ~wanted * (1 + by_now), wanted * has_room / (1 + expected))
        )


def returns(games: PlatoonVectorGame, defender: BatchPolicy, attacker: str, seed: int) -> Any:
    """The return of the first episode of each game."""
    greedy: Any = ATTACKERS["greedy"](games)
    observations, _ = games.reset(seed=seed)
    totals, playing = np.zeros(games.num_envs), np.ones(games.num_envs, bool)
    for time in range(games.settings.episode_length):
        actions = {"defender": defender(observations["defender"])}
        if attacker == "greedy" and time % games.settings.rules.attack_interval == 0:
            actions["attacker"] = greedy.choose(observations["attacker"])
        observations, rewards, terminated, _, _ = games.step(actions)
        totals += rewards["defender"] * playing
        playing &= ~terminated
    return totals


def scripted(games: PlatoonVectorGame, name: str) -> BatchPolicy:
    policies: list[Any] = [DEFENDERS[name](games) for _ in range(games.num_envs)]
    if name not in WITH_MEMORY:
        return policies[0].choose
    for seed, policy in enumerate(policies if name == "random" else []):
        policy.reset(seed)
    return lambda rows: [policy(row) for policy, row in zip(policies, rows, strict=True)]


def best_blind_rule(games: PlatoonVectorGame, attacker: str) -> Blind:
    """Chosen on other seeds than it is then measured on."""
    anything = math.inf
    limits = itertools.product(
        (0.8, 1.2, 1.6, 2.2, 3, anything),
        (0.6, 0.9, 1.2, anything),
        (4, 6, anything),
        (3, anything),
    )
    candidates = [Blind(games.settings.rules, *row) for row in limits]
    return max(candidates, key=lambda rule: returns(games, rule, attacker, 10**6).mean())


@click.command(help=__doc__)
@click.option("--episodes", default=500, show_default=True)
@click.option("--env", "pairs", multiple=True, metavar="KEY=VALUE", help="A setting to change.")
def main(episodes: int, pairs: tuple[str, ...]) -> None:
    config = {key: json.loads(value) for key, value in (pair.split("=") for pair in pairs)}
    games = PlatoonVectorGame("PlatoonDefense-v0", episodes, config)
    searched = "best rule that never monitors"
    means: dict[str, dict[str, float]] = {"uniform": {}, "greedy": {}}
    blind = {attacker: best_blind_rule(games, attacker) for attacker in means}
    print("| Defender | Against uniform | Against greedy |\n|---|---|---|")
    for name in [*names_for(games), searched]:
        cells = []
        for attacker, column in means.items():
            defender = blind[attacker] if name == searched else scripted(games, name)
            column[name], error = mean_interval(returns(games, defender, attacker, 0))
            cells.append(f"{column[name]:.1f} ± {error:.1f}")
        print(f"| {name} | {' | '.join(cells)} |")

    best = max(means["uniform"], key=means["uniform"].__getitem__)
    loss = 1 - means["greedy"][best] / means["uniform"][best]
    print(f"The greedy attacker costs {best} {loss:.0%} of its return.")
    gaps = []
    for attacker, column in means.items():
        gaps.append(1 - max(column[name] for name in (*NEVER_MONITOR, searched)) / column[best])
        print(f"Against {attacker}, never monitoring is {gaps[-1]:.0%} behind: {blind[attacker]}")
    raise SystemExit(loss < 0.15 or min(gaps) <= 0.1)


if __name__ == "__main__":
    main()
