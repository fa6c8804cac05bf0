"""Trains with the default settings, then measures each run on episodes that training never saw.

python benchmarks/train_results.py cartpole platoon cloud psro --out runs/benchmark
python benchmarks/train_results.py grid --data DIR --out runs/benchmark
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import gymnasium

from gymport.adapters.targets import make_target
from gymport.agents.duel import duel
from gymport.agents.evaluation import evaluate
from gymport.agents.lookup import find_policy
from gymport.agents.responses import exploit, psro
from gymport.agents.responses.populations import DEFAULT_ROUNDS
from gymport.agents.responses.psro import DEFAULT_STEPS
from gymport.agents.training import run_env, train
from gymport.envs.cloud.scenarios import SCENARIO_NAMES

EVALUATION_SEED = 1_000_000
Row = dict[str, str]


def trained(id: str, folder: Path, seed: int, **options: Any) -> tuple[str, Row]:
    """The run's folder, and what it cost. A finished run in that folder is used as it is."""
    result = train(id, folder, seed=seed, resume=True, progress=True, **options)
    return str(folder), {"Steps": f"{result.steps:,}", "CPU s": f"{result.cpu_seconds:.0f}"}


def measure(env: Any, policy: str, episodes: int, role: str | None = None) -> dict[str, Any]:
    return evaluate(env, find_policy(policy, env, role), episodes, EVALUATION_SEED).summary()


def mean_return(env: Any, policy: str, episodes: int, role: str | None = None) -> str:
    summary = measure(env, policy, episodes, role)
    mean = summary["mean_return"]
    digits = 1 if abs(mean) > 3 else 3
    return f"{mean:.{digits}f} ± {summary['return_interval'][1] - mean:.{digits}f}"


def contestants(
    id: str, folder: Path, seeds: list[int], scripted: list[str], **options: Any
) -> Iterator[tuple[str, Row]]:
    for seed in seeds:
        run, cost = trained(id, folder / f"seed-{seed}", seed, **options)
        yield run, {"Policy": f"PPO, seed {seed}"} | cost
    for name in scripted:
        yield name, {"Policy": name, "Steps": "", "CPU s": ""}


def cartpole(out: Path, seeds: list[int], data: Path | None) -> Iterator[Row]:
    for policy, row in contestants("CartPole-v1", out, seeds, [], steps=200_000):
        yield row | {"Return": mean_return(make_target("CartPole-v1"), policy, 100)}


def grid(out: Path, seeds: list[int], data: Path | None) -> Iterator[Row]:
    """Training and the choice of checkpoint use generated episodes, and none of the real ones."""
    for variant in range(3):
        settings = {"variant": variant, "observation": "scaled"}
        folder = out / f"variant-{variant}"
        entries = contestants("GridCollect-v0", folder, seeds, ["greedy"], env_settings=settings)
        for policy, row in entries:
            for split in "validation", "test":
                env = make_target("GridCollect-v0", settings | {"data_dir": data, "split": split})
                row[split.title()] = mean_return(env, policy, 100)
            yield {"Variant": str(variant)} | row


def platoon(out: Path, seeds: list[int], data: Path | None) -> Iterator[Row]:
    scripted = ["admit-safe", "monitor-tolerant", "monitor-timed"]
    for policy, row in contestants("Platoon-v6", out, seeds, scripted):
        table = duel("Platoon-v6", policy, "uniform", 10_000, EVALUATION_SEED)
        yield row | {"Return": "{:.1f} ± {:.1f}".format(*table.mean(policy, "uniform"))}


def cloud(out: Path, seeds: list[int], data: Path | None) -> Iterator[Row]:
    for policy, row in contestants("CloudArena-v1", out, seeds, ["rule-based"]):
        for scenario, name in enumerate(SCENARIO_NAMES):
            env = make_target("CloudArena-v1", {"phase": 5, "scenario": scenario})
            row[name] = f"{measure(env, policy, 300)['win_rate']:.1%}"
        yield row


def psro_against_self_play(out: Path, seeds: list[int], data: Path | None) -> Iterator[Row]:
    """Each side gets the same steps either way. New attackers then train against each defender."""
    id, budget, episodes = "PlatoonDefense-v1", DEFAULT_ROUNDS * DEFAULT_STEPS, 10_000
    for seed in seeds:
        options: dict[str, Any] = {"seed": seed, "resume": True, "progress": True}
        grown = str(psro(id, out / f"psro-{seed}", **options).folder)
        both, _ = trained(id, out / f"self-play-{seed}", seed, self_play=True, steps=budget)
        for name, defender in {"PSRO": grown, "self-play": both, "patrol": "patrol"}.items():
            folder = out / f"against-{name}-{seed}"
            (player,) = exploit(
                id, defender, out=folder, seeds=2, steps=2_000_000, episodes=episodes, **options
            ).players
            row = {"Seed": str(seed), "Defender": name}
            for attacker, policy in {"uniform": "uniform", "PSRO's": grown}.items():
                table = duel(id, defender, policy, episodes, EVALUATION_SEED)
                row[attacker] = "{:.1f} ± {:.1f}".format(*table.mean(defender, policy))
            mean, _, high = player.returns[player.best_response]
            yield row | {"Fresh": f"{mean:.1f} ± {high - mean:.1f}"}


def others(out: Path, seeds: list[int], data: Path | None) -> Iterator[Row]:
    """The remaining core envs, and one with continuous actions."""
    platoons = [f"Platoon-v{version}" for version in range(6)]
    for id in *platoons, "GridReach-v0", "CloudArena-v0", "Pendulum-v1":
        for policy, row in contestants(id, out / id, seeds, []):
            env = make_target(*run_env(policy)[:2])
            threshold = gymnasium.spec(id).reward_threshold
            row |= {"Return": mean_return(env, policy, 200), "Threshold": str(threshold or "")}
            yield {"Env": id} | row


TASKS = {
    "cartpole": cartpole,
    "grid": grid,
    "platoon": platoon,
    "cloud": cloud,
    "psro": psro_against_self_play,
    "others": others,
}


@click.command(help=__doc__)
@click.argument("tasks", nargs=-1, required=True, type=click.Choice(list(TASKS)))
@click.option("--out", required=True, type=click.Path(path_type=Path), help="For the run folders.")
@click.option("--seed", "seeds", multiple=True, default=[0, 1], show_default=True, type=int)
@click.option("--data", type=click.Path(exists=True, path_type=Path), help="The grid's episodes.")
def main(tasks: list[str], out: Path, seeds: list[int], data: Path | None) -> None:
    if "grid" in tasks and data is None:
        raise click.UsageError("The grid is measured on its real episodes. Give --data.")
    for task in tasks:
        for number, row in enumerate(TASKS[task](out / task, seeds, data)):
            if number == 0:
                print(f"\n{task}\n\n| {' | '.join(row)} |\n{'|---' * len(row)}|")
            print(f"| {' | '.join(row.values())} |", flush=True)


if __name__ == "__main__":
    main()
