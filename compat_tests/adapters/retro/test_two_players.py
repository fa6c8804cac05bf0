import numpy as np
import pytest
from gymnasium import spaces

from compat_tests.support import framework
from gymport.adapters.retro import (
    ButtonDiscretizer,
    StochasticFrameSkip,
    make_parallel_env,
    make_retro,
    make_vec_env,
)
from gymport.common.errors import UsageError

from .games import COOP, pad

framework("pettingzoo")

# A shot takes a new press. The second player also drifts, and so meets other targets.
BOTH_FIRE = [
    np.append(pad(*fire), pad(*fire, *drift))
    for drift in [["RIGHT"]] * 3 + [[]] * 97
    for fire in ("B", "")
]


def test_each_player_is_paid_their_own_score(coop):
    with StochasticFrameSkip(make_retro(game=COOP, num_players=2, multi_rewards=True), 4, 0) as env:
        env.reset()
        steps = [env.step(action) for action in BOTH_FIRE]
    returns = np.cumsum([step[1] for step in steps], axis=0)
    assert returns.tolist() == [[info["score1"], info["score2"]] for *_, info in steps]
    assert returns[-1].min() > 0
    assert not np.array_equal(*returns.T)


@pytest.mark.parametrize("shooter", ["player_1", "player_2"])
def test_each_agent_holds_one_pad(coop, opened, shooter):
    env = opened(make_parallel_env(COOP, frame_skip=4, combos=["", "B"], max_episode_steps=600))
    assert env.action_space(shooter) == spaces.Discrete(2)
    env.reset(seed=0)
    returns = dict.fromkeys(env.agents, 0)
    for step in range(150):
        _, rewards, *_ = env.step({agent: step % 2 * (agent == shooter) for agent in env.agents})
        returns = {agent: total + rewards[agent] for agent, total in returns.items()}
    assert returns.pop(shooter) > 0
    assert list(returns.values()) == [0]
    assert env.agents == []


def test_pettingzoos_own_tests_pass(coop, opened):
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    settings = {"policy": "MlpPolicy", "frame_skip": 2, "stickprob": 0.25, "max_episode_steps": 20}
    parallel_seed_test(lambda: make_parallel_env(COOP, **settings))
    env = opened(make_parallel_env(COOP, max_episode_steps=20))
    parallel_api_test(env)
    assert env.reset()[0]["player_2"] in env.observation_space("player_2")
    with pytest.raises(UsageError, match="one for player_2"):
        env.step({"player_1": pad()})
    with pytest.raises(UsageError, match=r"MultiBinary\(12\)"):
        env.step({"player_1": pad()[1:], "player_2": np.append(pad(), 0)})


def test_a_gamepad_passes_the_api_test_of_any_pettingzoo(opened):
    from pettingzoo.test import parallel_api_test

    env = opened(make_parallel_env("Platoon-v3", policy="MlpPolicy", max_episode_steps=5))
    parallel_api_test(env)
    assert env.agents == []


def test_the_pipeline_finds_a_custom_game_and_reports_both_rewards(coop, opened):
    framework("stable_baselines3")
    env = opened(make_vec_env(COOP, num_players=2, seed=0, policy="MlpPolicy", clip_rewards=False))
    env.reset()
    steps = [env.step(action[None]) for action in BOTH_FIRE]
    each = np.array([infos[0]["player_rewards"] for *_, infos in steps])
    assert each.sum(axis=0).tolist() == steps[-1][0][0, 2:].tolist()
    assert each[:, 1].any()
    assert each[:, 0].tolist() == [rewards[0] for _, rewards, *_ in steps]


@pytest.mark.parametrize("env_id", ["Platoon-v6", "PlatoonDefense-v0"])
def test_the_platoon_game_is_a_two_player_console(env_id):
    from gymport.adapters.pettingzoo import platoon

    game = platoon.parallel_env(env_id, render_mode="rgb_array")
    console = make_retro(game=env_id, num_players=2, multi_rewards=True)
    assert console.action_space == spaces.MultiBinary(2 * console.num_buttons)
    assert console.num_buttons == make_retro(game=env_id).num_buttons
    assert (
        ButtonDiscretizer(console, ["", "ATTACK_1"]).action([0, 1]).argmax()
        == console.num_buttons + 1
    )
    game.reset(seed=2)
    console.reset(seed=2)
    start = console.get_state()
    for agent, seed in zip(game.agents, (0, 1), strict=True):
        game.action_space(agent).seed(seed)
    presses, expected = [], []
    while game.agents and len(presses) < 30:
        actions = {agent: game.action_space(agent).sample() for agent in game.agents}
        expected.append(list(game.step(actions)[1].values()))
        presses.append(np.zeros((2, console.num_buttons), np.int8))
        for seat, action in enumerate(actions.values()):
            presses[-1][seat, console.pads[seat].buttons_for(action)] = 1
    for _ in range(2):
        assert [console.step(held.ravel(), want_render=False)[1] for held in presses] == expected
        assert np.array_equal(console.render(), game.render())
        console.set_state(start)
