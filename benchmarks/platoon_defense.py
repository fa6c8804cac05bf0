"""Measure what monitoring is worth in PlatoonDefense, and how `patrol` does across the settings.

python benchmarks/platoon_defense.py monitoring [--id PlatoonDefense-v1] [--env miss_rate=0.3 ...]
python benchmarks/platoon_defense.py settings
python benchmarks/platoon_defense.py speed
python benchmarks/platoon_defense.py batch

`monitoring` exits with 1 unless `patrol` leads the best rule that never monitors by more than the
interval against every attacker. `batch` does so if v2 steps at less than 80% of v1's speed.
"""

import itertools
import math
import time
from typing import Any

import click
import gymnasium
import numpy as np

from gymport.agents.batching import BatchPlayer
from gymport.agents.duel import duel, play_episode, scripted_names
from gymport.agents.lookup import find_policy
from gymport.agents.scripted.platoon_base import Scripted, best_action
from gymport.agents.scripted.platoon_listener import Listener
from gymport.cli.options import parse_pairs
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.platoon.layout import defender_blocks
from gymport.envs.platoon.settings import PlatoonSettings, platoon_settings

V1, V2 = "PlatoonDefense-v1", "PlatoonDefense-v2"
TUNING_SEED, TUNING_EPISODES, FINALISTS = 10**6, 100, 4
CHANGES: list[dict[str, Any]] = [
    *({"severity_cost": cost} for cost in (0, 0.25, 0.5, 2, 4)),
    *({"breach_severity": severity} for severity in (2, 4, 16)),
    {"severity_cost": 0, "breach_severity": 100},
    *({"attack_interval": interval} for interval in (1, 2, 16)),
    {"attack_budget": 2},
    {"look_cost": 1},
    *({"num_vehicles": count} for count in (3, 30)),
]


class Blind(Scripted):
    """Keeps the vehicles that are within every limit, and never monitors."""

    def __init__(
        self, settings: PlatoonSettings, expected: float, by_now: float, worst: float, budget: float
    ) -> None:
        super().__init__(settings)
        self.expected = expected  # Severity of one vehicle, if it is attacked.
        self.by_now = by_now  # The same, times the chance that it has been.
        self.worst = worst  # Its severities added up.
        self.budget = budget  # Expected severity of the whole platoon by now.

    def choose(self, observation: np.ndarray) -> np.ndarray:
        members, severities, probs = defender_blocks(self.rules, observation)
        expected = (severities * probs).sum(-1)
        by_now = expected * observation[..., self.rules.doubt_at :][..., : self.rules.vehicles]
        wanted = (expected <= self.expected) & (by_now <= self.by_now)
        wanted &= severities.sum(-1) <= self.worst
        has_room = (by_now * members).sum(-1, keepdims=True) + by_now <= self.budget
        return best_action(
            np.where(members, ~wanted * (1 + by_now), wanted * has_room / (1 + expected))
        )

    def in_batch(self, count: int) -> BatchPlayer:
        return super().in_batch(count)


def never_monitoring(settings: PlatoonSettings) -> dict[str, Any]:
    anything = math.inf
    limits = itertools.product(
        (1, 1.2, 1.6, 2.2, 3), (0.6, 0.9, anything), (6, anything), (3, anything)
    )
    rules: dict[str, Any] = {f"limits {row}": Blind(settings, *row) for row in limits}
    rules |= {f"listener {x}": Listener(settings, x) for x in (1, 1.5, 2, 2.5, 3, 3.5, 4.5)}
    return rules | {name: name for name in ("admit-all", "admit-safe", "admit-worthwhile", "noop")}


def best_rule(settings: PlatoonSettings, attacker: str) -> tuple[str, Any]:
    """Chosen in two heats, on other seeds than it is then measured on."""
    rules = never_monitoring(settings)
    for episodes, kept in (TUNING_EPISODES, FINALISTS), (5 * TUNING_EPISODES, 1):
        table = duel(settings.id, rules, attacker, episodes, TUNING_SEED, settings.config)
        names = [table.defenders[row] for row in np.argsort(-table.returns.mean((1, 2)))[:kept]]
        rules = {name: rules[name] for name in names}
    return rules.popitem()


def label(estimate: tuple[float, float]) -> str:
    return "{:.1f} ± {:.1f}".format(*estimate)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--episodes", default=500, show_default=True)
@click.option("--env", "config", multiple=True, metavar="KEY=VALUE", callback=parse_pairs)
@click.option("--id", default=V2, show_default=True)
def monitoring(episodes: int, config: dict[str, Any], id: str) -> None:
    print("| Attacker | patrol | Never monitors | Lead | Rule |\n" + "|---" * 5 + "|")
    settings, holds = platoon_settings(id, config), True
    for attacker in scripted_names(settings, "attacker"):
        name, rule = best_rule(settings, attacker)
        table = duel(id, {"patrol": "patrol", name: rule}, attacker, episodes, 0, config)
        pairs = ("patrol", attacker), (name, attacker)
        lead = table.difference(*pairs)
        figures = " | ".join(map(label, [*(table.mean(*pair) for pair in pairs), lead]))
        print(f"| {attacker} | {figures} | {name} |", flush=True)
        holds &= lead[0] > lead[1]
    raise SystemExit(not holds)


@main.command()
@click.option("--episodes", default=200, show_default=True)
def settings(episodes: int) -> None:
    print("| Change | Attacker | patrol | Best other | Its name |\n" + "|---" * 5 + "|")
    others = ["admit-all", "admit-safe", "admit-worthwhile", "noop"]
    for config in CHANGES:
        table = duel(V2, ["patrol", *others], ["uniform", "greedy"], episodes, 0, config)
        for attacker in table.attackers:
            best = max(others, key=lambda name: table.mean(name, attacker))
            figures = " | ".join(label(table.mean(name, attacker)) for name in ("patrol", best))
            print(f"| {config} | {attacker} | {figures} | {best} |", flush=True)


@main.command()
def speed() -> None:
    """A duel of 500 episodes against the same episodes in `play_episode`, one by one."""
    game = PlatoonGame(V2)
    players = find_policy("patrol", game), find_policy("greedy", game, "attacker")
    duel(V2, "patrol", "greedy", 100)
    start = time.process_time()
    batched = duel(V2, "patrol", "greedy", 500).returns.mean()
    middle = time.process_time()
    single = np.mean([play_episode(game, *players, seed).defender_return for seed in range(500)])
    seconds = middle - start, time.process_time() - middle
    print(f"{batched:.4f} in {seconds[0]:.2f} s; {single:.4f} one by one in {seconds[1]:.2f} s")


@main.command()
def batch() -> None:
    """v2's steps per CPU second as a share of v1's, under the same random moves."""
    ratios = []
    for count in 64, 512, 4096:
        envs = [gymnasium.make_vec(id, count) for id in (V1, V2)]
        actions, seconds = (
            np.random.default_rng(0).integers(21, size=(200, count)),
            np.zeros((9, 2)),
        )
        for round, place in np.ndindex(seconds.shape):
            envs[place].reset(seed=0)
            start = time.process_time()
            for row in actions:
                envs[place].step(row)
            seconds[round, place] = time.process_time() - start
        ratios.append(float(np.divide(*seconds.min(0))))
        print(f"{count} envs: {ratios[-1]:.0%}", flush=True)
    raise SystemExit(min(ratios) < 0.8)


if __name__ == "__main__":
    main()
