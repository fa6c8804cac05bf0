import gymnasium
import pytest

from gymport.adapters.gym import make_gymnasium, resolve_id
from gymport.common.errors import UsageError


def test_a_retired_id_runs_its_own_task_or_none(gym):
    assert resolve_id("Acrobot-v0") == "Acrobot-v1"
    for make in make_gymnasium, gym.make:
        for env_id in "Acrobot-v0", "CarRacing-v0", "LunarLander-v1":
            with pytest.raises(UsageError, match=f"{env_id} is retired.* other rules"):
                make(env_id)
        assert make("Blackjack-v0").unwrapped.sab is False
        assert make("Taxi-v2").unwrapped.desc[2, 4] == b":"


def test_current_ids_pass_quietly(capsys):
    assert resolve_id("gymport.envs:Platoon-v6") == "Platoon-v6"
    env = make_gymnasium("FrozenLake-v1", render_mode="ansi", map_name="8x8")
    assert (env.render_mode, env.observation_space) == ("ansi", gymnasium.spaces.Discrete(64))
    assert capsys.readouterr().err == ""


def test_early_mujoco_ids_go_to_the_first_that_runs():
    assert resolve_id("Hopper-v1") == resolve_id("Hopper-v2") == "Hopper-v4"


@pytest.mark.parametrize(
    "env_id, message",
    [
        ("Cartpole-v1", "CartPole-v1"),
        ("CartPole-v9", "Unknown"),
        ("", "Unknown"),
        ("absent:X-v0", "absent"),
    ],
)
def test_an_unknown_id_is_named(env_id, message):
    with pytest.raises(UsageError, match=message):
        make_gymnasium(env_id)
