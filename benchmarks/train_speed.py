"""Training steps per CPU second on Platoon-v6: gymport's PPO against Stable-Baselines3's.

All have SB3's default networks (separate 64-64 tanh, float32), one thread and the same batch,
minibatches and epochs. Each is timed after one update, which compiles and warms it.

python benchmarks/train_speed.py
"""

import time
from collections.abc import Callable
from typing import Any

import click
import stable_baselines3 as sb3
import torch
from stable_baselines3.common.env_util import make_vec_env as make_dummy_vec_env

from gymport.adapters.sb3 import make_vec_env
from gymport.agents.ppo import PPOConfig
from gymport.agents.run_folder.plan import Plan
from gymport.agents.training.sides import make_sides

ID = "Platoon-v6"
LAYERS = ((64, "tanh"), (64, "tanh"))
# Envs, steps of each, minibatches and epochs.
SHAPES = {"gymport's": (256, 32, 8, 2), "SB3's, on 8 envs": (8, 256, 32, 10)}


def gymport_update(config: PPOConfig, seed: int) -> Callable[[], Any]:
    (side,) = make_sides(Plan(ID, {}, seed, None, None, False, config), "cpu").values()
    side.start()
    return lambda: side.advance(remaining=1)


def sb3_update(config: PPOConfig, seed: int, make_env: Callable[..., Any]) -> Callable[[], Any]:
    model = sb3.PPO(
        "MlpPolicy",
        make_env(ID, config.num_trajectories),
        n_steps=config.num_steps_trajectory,
        batch_size=config.batch_size // config.num_minibatches,
        n_epochs=config.num_epochs,
        seed=seed,
        device="cpu",
    )
    return lambda: model.learn(config.batch_size, reset_num_timesteps=False)


def seconds_each(updates: list[Callable[[], Any]], rounds: int) -> list[float]:
    """They take turns, so that a change in the machine's load falls on all alike."""
    seconds = [0.0] * len(updates)
    for update in updates:
        update()
    for _ in range(rounds):
        for index, update in enumerate(updates):
            started = time.process_time()
            update()
            seconds[index] += (time.process_time() - started) / rounds
    return seconds


@click.command(help=__doc__)
@click.option("--updates", default=10, show_default=True, type=click.IntRange(1))
@click.option("--seed", "seeds", multiple=True, default=[0, 1], show_default=True, type=int)
def main(updates: int, seeds: list[int]) -> None:
    torch.set_num_threads(1)
    print("| Batch shape | Seed | gymport | SB3 | SB3 on the native env | gymport / SB3 |")
    print("|---" * 6 + "|")
    for name, (envs, steps, minibatches, epochs) in SHAPES.items():
        config = PPOConfig(
            num_trajectories=envs,
            num_steps_trajectory=steps,
            num_minibatches=minibatches,
            num_epochs=epochs,
            nn_architecture_actor=LAYERS,
            nn_architecture_critic=LAYERS,
            num_episodes_validate=0,
        )
        for seed in seeds:
            theirs = [sb3_update(config, seed, make) for make in (make_dummy_vec_env, make_vec_env)]
            seconds = seconds_each([gymport_update(config, seed), *theirs], updates)
            rates = " | ".join(f"{config.batch_size / each:,.0f}" for each in seconds)
            print(f"| {name} | {seed} | {rates} | {seconds[1] / seconds[0]:.1f} |", flush=True)


if __name__ == "__main__":
    main()
