"""Mean return of the scripted defenders in each platoon env, with 95% intervals.

python benchmarks/platoon_policies.py
"""

from typing import Any

import click

from gymport.agents.scripted.platoon import DEFENDERS, names_for
from gymport.agents.statistics import mean_interval
from gymport.common.policy import Player
from gymport.envs.platoon.env import PlatoonEnv
from gymport.envs.platoon.settings import TASKS


def episode_return(env: PlatoonEnv, player: Player, seed: int) -> float:
    observation: Any = env.reset(seed=seed)[0]
    player.reset(seed)
    total, ended = 0.0, False
    while not ended:
        observation, reward, terminated, truncated, _ = env.step(player.act(observation))
        total, ended = total + reward, terminated or truncated
    return total


@click.command(help=__doc__)
@click.option("--episodes", default=200, show_default=True)
def main(episodes: int) -> None:
    for task in TASKS:
        env = PlatoonEnv(task.id)
        print(f"{task.id}, reward threshold {task.reward_threshold}")
        for name in names_for(env):
            player = Player(DEFENDERS[name](env))
            mean, error = mean_interval([episode_return(env, player, s) for s in range(episodes)])
            print(f"  {name:<18}{mean:7.2f} ± {error:.2f}")


if __name__ == "__main__":
    main()
