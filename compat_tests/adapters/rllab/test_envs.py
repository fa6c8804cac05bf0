"""Step, Env, the wrappers, Serializable and rollout."""

import copy
import pickle

import numpy as np
import pytest

from gymport.adapters.rllab import (
    Box,
    Env,
    ProxyEnv,
    Serializable,
    Step,
    normalize,
    rollout,
)
from gymport.common.errors import UsageError

from .samples import Counter, Drifter, Steady, Walk


class Configured(Serializable):
    def __init__(self, first, second=2, *rest, flag=False, **extra):
        Serializable.quick_init(self, locals())
        super().__init__()
        self.given = first, second, rest, flag, extra


class Doubled(ProxyEnv):
    def __init__(self, env, factor):
        super().__init__(env)
        self.factor = factor


def test_step_takes_positions_or_keywords_and_any_info():
    assert Step(1, 2, 0, x=3) == Step(observation=1, reward=2, done=0, x=3) == (1, 2, 0, {"x": 3})
    assert Step(1, 2, done=True, info={}).info == {"info": {}}
    assert Step(1, 2, False, reward=5, done=6).info == {"reward": 5, "done": 6}
    assert pickle.loads(pickle.dumps(Step(1, 2, 3))).done == 3
    with pytest.raises(TypeError, match="observation, reward and done"):
        Step(1, 2)


def test_env_defaults():
    with pytest.raises(NotImplementedError, match="horizon"):
        _ = Env().horizon
    env = Drifter()
    assert env.action_dim == 2 and env.spec is env.spec
    assert copy.deepcopy(env.spec).action_space == env.action_space
    env.spec = "mine"
    assert env.spec == "mine"


def test_a_copy_is_built_from_the_arguments():
    original = Configured(1, 5, 6, flag=True, colour="red")
    given, original.given = original.given, "changed"
    assert original.__getstate__()["__args"] == (1, 5, 6)
    assert pickle.loads(pickle.dumps(original)).given == copy.copy(original).given == given


def test_clone_leaves_the_original_alone():
    original = Configured(1)
    assert Serializable.clone(original, second=9, size=3).given == (1, 9, (), False, {"size": 3})
    assert copy.copy(original).given == (1, 2, (), False, {})


def test_a_wrapper_that_records_nothing_pickles_whole():
    twin = pickle.loads(pickle.dumps(Doubled(Counter(end=3), factor=4)))
    assert (twin.factor, twin.wrapped_env.end, twin.horizon) == (4, 3, 5)
    assert not hasattr(twin, "end")


def test_normalize_scales_and_clips_actions():
    env = normalize(Drifter(reach=4))
    assert env.action_space == Box(-1, 1, (2,)) and str(env).startswith("Normalized: ")
    env.reset()
    assert env.step(np.array([0.5, -3.0])).info["pushed"].tolist() == [2, -4]
    env.wrapped_env.reach = 10
    assert env.step([0.5, 1]).info["pushed"].tolist() == [5, 10]


def test_normalize_updates_its_statistics_first():
    options = {"normalize_obs": True, "normalize_reward": True}
    env = normalize(Drifter(), scale_reward=10, obs_alpha=0.5, reward_alpha=0.25, **options)
    # Means of 2 and 0, and then variances of (1 + 4) / 2 and 1 / 2.
    assert env.reset(start=[4, 0]) == pytest.approx([2 / 2.5**0.5, 0])
    reward = env.step(np.zeros(2)).reward
    raw = -abs(env.wrapped_env.position).sum()
    assert reward == pytest.approx(10 * raw / (0.75 + 0.25 * (0.75 * raw) ** 2) ** 0.5)
    twin = pickle.loads(pickle.dumps(env))
    assert twin._reward_var == env._reward_var and (twin._obs_mean == env._obs_mean).all()


def test_a_script_can_freeze_the_statistics_by_rllabs_names():
    env = normalize(Drifter(), normalize_obs=True, normalize_reward=True)
    env._update_obs_estimate = env._update_reward_estimate = lambda sample: None
    assert env.reset(start=[4, 0]) == pytest.approx([4, 0], rel=1e-7)
    assert env.step(np.zeros(2)).reward == pytest.approx(-abs(env.wrapped_env.position).sum())


def test_a_single_precision_reward_is_scaled_in_double_precision():
    inner = Drifter()
    inner.step = lambda action: Step(np.zeros(2), np.float32(1), False)
    assert float(normalize(inner, scale_reward=0.1).step(np.zeros(2)).reward) == 0.1


@pytest.mark.parametrize(
    "env, options, message",
    [
        (Walk(), {}, "GymEnv"),
        (Drifter(reach=np.inf), {}, "infinite bounds"),
        (Counter(), {"normalize_obs": True}, "needs a Box"),
    ],
)
def test_normalize_refuses_what_it_cannot_scale(env, options, message):
    with pytest.raises(UsageError, match=message):
        normalize(env, **options)


def test_rollout_ends_at_done_or_the_length_and_ignores_the_horizon():
    path = rollout(Counter(end=7), Steady(1))
    assert path["observations"].argmax(axis=1).tolist() == list(range(7))
    assert path["actions"].tolist() == [[0, 1]] * 7
    assert len(rollout(Counter(), Steady(1), max_path_length=6)["rewards"]) == 6
    assert rollout(Counter(end=2), Steady(1), animated=True, speedup=1000) is None


def test_rollout_flattens_after_the_step_as_rllab_did():
    env = Drifter()
    path = rollout(env, Steady(np.zeros(2)), max_path_length=3)
    assert (path["observations"][-1] == env.position).all()


def test_info_keys_may_come_and_go():
    infos = {1: {"a": 1, "deep": {"x": [1, 2]}}, 3: {"TimeLimit.truncated": True, 4: "four"}}
    stacked = rollout(normalize(Counter(end=3, infos=infos)), Steady(0))["env_infos"]
    np.testing.assert_equal(stacked["a"], [1, np.nan, np.nan])
    np.testing.assert_equal(stacked["deep"]["x"], [[1, 2], [np.nan] * 2, [np.nan] * 2])
    assert stacked["TimeLimit.truncated"].tolist() == [False, False, True]
    assert stacked[4].tolist() == [None, None, "four"]
