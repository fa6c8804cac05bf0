import gymnasium
import pytest

from gymport.agents.scripted.cloud import POLICIES
from gymport.common.errors import UsageError
from gymport.common.policy import Player


def wins(env, seed, scenario=0):
    player = Player(POLICIES["rule-based"](env))
    observation, _ = env.reset(seed=seed, options={"scenario": scenario})
    while True:
        mask = env.action_masks()
        action = player.act(observation, mask)
        assert mask[action]
        observation, _, won, timed_out, _ = env.step(action)
        if won or timed_out:
            return won


@pytest.mark.parametrize("phase", range(6))
@pytest.mark.filterwarnings("ignore:.*CloudArena-v0 is out of date")
def test_it_wins_most_ordinary_episodes_of_both_versions(phase):
    for env in (
        gymnasium.make("CloudArena-v1", phase=phase),
        gymnasium.make("CloudArena-v0", curriculum_ref=[phase]),
    ):
        assert sum(wins(env, seed) for seed in range(10)) >= 8


@pytest.mark.parametrize("phase", [3, 4, 5])
@pytest.mark.parametrize("boss", range(1, 6))
def test_every_boss_can_be_won(phase, boss):
    env = gymnasium.make("CloudArena-v1", phase=phase)
    assert any(wins(env, seed, boss) for seed in range(10))


def test_another_env_is_refused():
    with pytest.raises(UsageError, match="CloudArena"):
        POLICIES["rule-based"](gymnasium.make("CartPole-v1"))
