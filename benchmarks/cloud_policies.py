"""Win rates of the rule-based policy and of random allowed actions, by phase and by boss.

python benchmarks/cloud_policies.py --episodes 200
"""

import click
import gymnasium
import numpy as np

from gymport.agents.scripted.cloud import POLICIES
from gymport.common.policy import Policy
from gymport.envs.cloud.phases import LAST_PHASE
from gymport.envs.cloud.scenarios import SCENARIO_NAMES


def random_allowed(seed: int) -> Policy:
    rng = np.random.default_rng(seed)
    return lambda observation, mask: rng.choice(np.flatnonzero(mask))


def summarize(env: gymnasium.Env, policy: Policy, scenario: int, episodes: int) -> str:
    wins, total_reward = 0, 0.0
    for seed in range(episodes):
        observation, _ = env.reset(seed=seed, options={"scenario": scenario})
        won = timed_out = False
        while not (won or timed_out):
            action = policy(observation, env.action_masks())  # type: ignore[attr-defined]
            observation, reward, won, timed_out, _ = env.step(action)
            total_reward += float(reward)
        wins += won
    return f"{wins / episodes:.0%}, {total_reward / episodes:.1f}"


@click.command(help=__doc__)
@click.option("--episodes", default=200, show_default=True, type=click.IntRange(1))
def main(episodes: int) -> None:
    cases = [(phase, 0) for phase in range(LAST_PHASE + 1)]
    cases += [(LAST_PHASE, boss) for boss in range(1, len(SCENARIO_NAMES))]
    print("| Phase | Scenario | v1 rule-based | v1 random | v0 rule-based | v0 random |")
    print("|---" * 6 + "|")
    for phase, scenario in cases:
        envs = (
            gymnasium.make("CloudArena-v1", phase=phase),
            gymnasium.make("CloudArena-v0", curriculum_ref=[phase]),
        )
        cells = [
            summarize(env, policy, scenario, episodes)
            for env in envs
            for policy in (POLICIES["rule-based"](env), random_allowed(0))
        ]
        print(f"| {phase} | {SCENARIO_NAMES[scenario]} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
