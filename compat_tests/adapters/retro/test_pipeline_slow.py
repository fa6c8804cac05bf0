import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from compat_tests.support import framework
from gymport.adapters.retro import init_env, make_vec_env, register_game
from gymport.common.errors import UsageError

from .games import AIRSTRIKER, Counter, airstriker_id, pad, random_pads, script_args, stable_retro

retro = stable_retro()
sb3 = framework("stable_baselines3")


class Repeat(gymnasium.Wrapper):
    """The skip without stickiness, written apart from the code under test."""

    def step(self, action):
        rewards = []
        for _ in range(4):
            observation, reward, terminated, truncated, info = self.env.step(action)
            rewards.append(reward)
            if terminated:
                break
        return observation, sum(rewards), terminated, truncated, info


def test_init_env_equals_the_stock_wrappers_over_5000_steps(tmp_path, opened):
    from stable_baselines3.common.atari_wrappers import ClipRewardEnv, WarpFrame
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack

    game = Monitor(retro.make(airstriker_id(), render_mode="rgb_array"), str(tmp_path / "stock/0"))
    stock = opened(VecFrameStack(DummyVecEnv([lambda: ClipRewardEnv(WarpFrame(Repeat(game)))]), 4))
    ours = opened(init_env(tmp_path / "ours", 1, None, 1, script_args(), use_sticky_action=False))
    assert (ours.observation_space, ours.action_space) == (
        stock.observation_space,
        game.action_space,
    )
    assert np.array_equal(ours.reset(), stock.reset())
    for action in random_pads(5000):
        ours.step_async(action[None])
        *expected, (stock_info,) = stock.step(action[None])
        *got, (info,) = ours.step_wait()
        assert all(map(np.array_equal, got, expected))
        if got[2][0]:
            assert np.array_equal(*(one.pop("terminal_observation") for one in (info, stock_info)))
            del info["episode"]["t"], stock_info["episode"]["t"]
        assert info == stock_info

    def logged(name):
        lines = (tmp_path / name / "0.monitor.csv").read_text().splitlines()
        return [line.rpartition(",")[0] for line in lines[1:]]

    assert logged("ours") == logged("stock")
    assert len(logged("ours")) > 5
    assert ours.env_method("get_episode_rewards") == [game.get_episode_rewards()]
    assert np.array_equal(ours.render(), game.render())
    assert ours.get_attr("max_episode_steps") == [None]


def test_with_stickiness_a_seed_gives_one_run_and_each_env_its_own(opened):
    env = opened(init_env(None, 2, "Level1", 1, script_args()))

    def last_observations():
        env.reset()
        for step in range(40):
            observations = env.step([pad("LEFT" if step % 2 else "RIGHT")] * 2)[0]
        return observations

    first = last_observations()
    assert not np.array_equal(*first)
    env.seed(0)
    assert np.array_equal(last_observations(), first)
    assert not np.array_equal(last_observations(), first)


@pytest.mark.parametrize(
    ("game", "policy"),
    [(AIRSTRIKER, "CnnPolicy"), (AIRSTRIKER, "MlpPolicy"), ("Platoon-v6", "CnnPolicy")],
)
@pytest.mark.filterwarnings("ignore:A frame of")
def test_ppo_trains(game, policy, opened):
    env = opened(init_env(None, 1, None, 1, script_args(game, nn=policy)))
    model = sb3.PPO(policy, env, n_steps=16, batch_size=16, n_epochs=1, seed=0, device="cpu")
    before = model.policy.parameters_to_vector()
    after = model.learn(48).policy.parameters_to_vector()
    assert np.isfinite(after).all()
    assert not np.array_equal(before, after)


def test_skipping_the_turns_of_a_core_env_is_pointed_out(opened):
    with pytest.warns(UserWarning, match="each action 4 times"):
        env = opened(make_vec_env("Platoon-v6", policy="MlpPolicy", seed=3, num_vehicles=4))
    assert np.array_equal(
        env.reset()[0], gymnasium.make("Platoon-v6", num_vehicles=4).reset(seed=3)[0]
    )


def test_an_mlp_sees_the_variables_in_order_of_name(opened):
    env = opened(
        make_vec_env(AIRSTRIKER, policy="MlpPolicy", combos=["", "B"], max_episode_steps=6)
    )
    assert env.action_space == spaces.Discrete(2)
    env.reset()
    (vector,), _, _, (info,) = env.step([1])
    assert vector.tolist() == [info["gameover"], info["lives"], info["score"]]
    _, _, (done,), (info,) = env.step([1])
    assert done
    assert info["TimeLimit.truncated"]
    assert info["episode"]["l"] == 6


def test_a_registered_observation_and_reward_reach_the_workers(opened):
    register_game(f"{AIRSTRIKER}-v0", observation=lambda now: [now["lives"] / 4])
    register_game(AIRSTRIKER, rewards={"alive": lambda before, after: -after["lives"]})
    env = opened(init_env(None, 1, None, 1, script_args(nn="MlpPolicy", rf="alive")))
    env.reset()
    (vector,), (reward,), _, (info,) = env.step([pad()])
    assert (vector.tolist(), reward) == ([info["lives"] / 4], -1)
    with pytest.raises(UsageError, match="Did you mean 'alive'"):
        init_env(None, 1, None, 1, script_args(nn="MlpPolicy", rf="alife"))


def test_a_script_with_a_cnn_keeps_the_reward_of_the_game(opened):
    register_game(AIRSTRIKER, rewards={"doom": lambda before, after: -1})
    with pytest.warns(UserWarning, match="args.rf applies only to MlpPolicy"):
        env = opened(init_env(None, 1, None, 1, script_args(rf="doom")))
    env.reset()
    assert env.step([pad()])[1] == [0]


def test_keywords_meant_for_an_emulator_do_not_stop_a_switch_of_game(opened):
    keywords = {"render_mode": "rgb_array", "inttype": None, "frame_skip": 1}
    assert opened(make_vec_env("GridReach-v0", **keywords)).reset().shape == (1, 84, 84, 4)
    with pytest.raises(UsageError, match="render_mode"):
        make_vec_env(AIRSTRIKER, render_mode="human")


def test_an_id_that_the_caller_registered_is_evaluated_unclipped(opened, monkeypatch):
    from stable_baselines3.common.evaluation import evaluate_policy

    spec = gymnasium.envs.registration.EnvSpec("Mine-v0", Counter, kwargs={"reward": 5.0})
    monkeypatch.setitem(gymnasium.registry, "Mine-v0", spec)
    limit = gymnasium.wrappers.TimeLimit
    env = opened(make_vec_env("Mine-v0", policy="MlpPolicy", wrapper=lambda game: limit(game, 10)))
    assert evaluate_policy(sb3.PPO("MlpPolicy", env, device="cpu"), env, 2) == (50, 0)
    assert env.env_is_wrapped(limit) == [True]
    assert not env.has_attr("nothing")
    with pytest.raises(AttributeError, match="nothing"):
        env.get_attr("nothing")
    env.set_attr("stickprob", 0.5)
    assert env.get_attr("stickprob") == [0.5]


def test_a_missing_state_in_a_worker_is_a_usage_error_that_replaces_no_log(tmp_path):
    (tmp_path / "0.monitor.csv").write_text("earlier")
    with pytest.raises(UsageError, match="Its states: Level1"):
        init_env(tmp_path, 1, "Level9", 1, script_args())
    assert (tmp_path / "0.monitor.csv").read_text() == "earlier"
