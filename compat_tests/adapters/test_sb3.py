import gymnasium
import numpy as np
import pytest

from compat_tests.support import framework
from gymport.common.errors import UsageError
from gymport.envs.registry import HAS_NATIVE_VECTORS

sb3 = framework("stable_baselines3")
if not HAS_NATIVE_VECTORS:
    pytest.skip("needs Gymnasium 1.0", allow_module_level=True)

from stable_baselines3.common.evaluation import evaluate_policy  # noqa: E402
from stable_baselines3.common.vec_env import DummyVecEnv  # noqa: E402

from gymport.adapters.sb3 import NativeVecEnv, make_vec_env  # noqa: E402


def as_dict(observations):
    return dict(observations) if isinstance(observations, dict) else observations


def dummy(id, count):
    return DummyVecEnv([lambda: gymnasium.make(id)] * count)


@pytest.mark.parametrize("id", ["Platoon-v6", "GridCollect-v0", "GridReach-v0", "CloudArena-v1"])
def test_it_gives_what_dummy_vec_env_gives(id):
    ours, theirs = NativeVecEnv(gymnasium.make_vec(id, 3)), dummy(id, 3)
    assert ours.seed(4) == theirs.seed(4)
    np.testing.assert_equal(as_dict(ours.reset()), as_dict(theirs.reset()))
    episodes = 0
    for actions in np.random.default_rng(0).integers(ours.action_space.n, size=(210, 3)):
        (seen, *outcome, infos), (expected, *their_outcome, their_infos) = (
            env.step(actions) for env in (ours, theirs)
        )
        np.testing.assert_equal((as_dict(seen), outcome), (as_dict(expected), their_outcome))
        for info, their_info in zip(infos, their_infos, strict=True):
            for key in "terminal_observation", "TimeLimit.truncated", "is_success":
                np.testing.assert_equal(info.get(key), their_info.get(key))
        episodes += outcome[1].sum()
    assert episodes >= 3


def test_ppo_learns_the_same_weights_as_on_dummy_vec_env():
    weights = []
    for env in make_vec_env("Platoon-v6", 4), dummy("Platoon-v6", 4):
        model = sb3.PPO("MlpPolicy", env, n_steps=64, n_epochs=2, seed=3, device="cpu").learn(512)
        weights.append(model.policy.parameters_to_vector())
    np.testing.assert_equal(*weights)


def test_maskable_ppo_is_never_vetoed_in_the_cloud():
    contrib = framework("sb3_contrib")
    env, infos = make_vec_env("CloudArena-v1", 4, phase=1), []
    env.env_method("set_phase", 2)

    def watch(variables, _):
        infos.extend(variables["infos"])
        return True

    model = contrib.MaskablePPO("MlpPolicy", env, n_steps=160, n_epochs=1, seed=0, device="cpu")
    model.learn(640, callback=watch)
    assert {(info["vetoed"], info["phase"]) for info in infos} == {(False, 2)}
    assert len(model.ep_info_buffer) >= 4


def test_her_learns_to_reach_goals():
    model = sb3.DQN(
        "MultiInputPolicy",
        make_vec_env("GridReach-v0", 16),
        replay_buffer_class=sb3.HerReplayBuffer,
        buffer_size=20_000,
        learning_starts=1600,
        learning_rate=5e-3,
        batch_size=64,
        train_freq=1,
        gamma=0.9,
        target_update_interval=320,
        exploration_final_eps=0.5,
        seed=0,
        device="cpu",
    )

    def mean_return():
        return evaluate_policy(model, make_vec_env("GridReach-v0", 64, seed=1), 64)[0]

    before = mean_return()
    model.learn(20_000)
    assert before < -35 and mean_return() > -25


def test_frames_attributes_and_reset_options():
    env = make_vec_env("CloudArena-v1", 2, render_mode="rgb_array")
    env.set_attr("phase", 4)
    env.venv.set_options({"scenario": 3})
    env.reset()
    assert [(info["phase"], info["scenario"]) for info in env.venv.reset_infos] == [(4, 3)] * 2
    assert env.get_attr("action_space", 1) == [gymnasium.spaces.Discrete(150)]
    assert env.render().size == 2 * env.get_images()[0].size
    with pytest.raises(UsageError, match="applies to all envs"):
        env.env_method("set_phase", 1, indices=[0])


def test_other_envs_are_refused_with_the_way_out():
    with pytest.raises(UsageError, match="SB3's own"):
        make_vec_env("CloudArena-v0")
    with pytest.raises(UsageError, match="Did you mean 'GridReach-v0'"):
        make_vec_env("GridReech-v0")
    with pytest.raises(UsageError, match="SB3's own"):
        NativeVecEnv(gymnasium.make_vec("CartPole-v1", 2))
    with pytest.raises(UsageError, match="Leave autoreset_mode out"):
        NativeVecEnv(gymnasium.make_vec("GridReach-v0", 2, autoreset_mode="SameStep"))


@pytest.mark.parametrize("env_id", ["Platoon-v6", "GridReach-v0", "CloudArena-v1"])
def test_calls_on_single_envs_answer_as_in_sb3s_own_vector_env(env_id):
    ours = make_vec_env(env_id, 3, seed=1, render_mode="ansi")
    stock = DummyVecEnv([lambda: gymnasium.make(env_id, render_mode="ansi")] * 3)
    stock.seed(1)

    def answers(env):
        env.reset()
        return [
            env.env_method("get_wrapper_attr", "action_space"),
            env.env_method("has_wrapper_attr", "no_such_name", indices=[0, 2]),
            env.env_method("get_action_meanings", indices=0),
            env.env_method("render", indices=[2]),
            env.env_method("reset", seed=9, indices=[1])[0][0],
            env.step(np.zeros(3, int))[0],
            [spec.id for spec in env.get_attr("spec")],
            [generator.random() for generator in env.get_attr("np_random")],
        ]

    np.testing.assert_equal(answers(ours), answers(stock))


def test_the_state_of_one_episode_is_refused_and_not_made_up():
    with pytest.raises(AttributeError, match="SB3's own make_vec_env"):
        make_vec_env("Platoon-v6", 2).env_method("timeline")
