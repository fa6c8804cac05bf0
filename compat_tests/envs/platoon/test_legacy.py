import copy

import gymnasium
import numpy as np
import pytest

from compat_tests.support import framework
from gymport.envs.platoon import legacy

CLASSES = sorted((getattr(legacy, name) for name in legacy.__all__), key=lambda cls: cls.level)


@pytest.mark.parametrize(("version", "declared"), list(enumerate([20, 20, 20, 50, 50, 100, 100])))
def test_each_class_is_its_version(version, declared):
    old, new = CLASSES[version](), gymnasium.make(f"Platoon-v{version}")
    old.step(1)  # The old classes reset themselves when built.
    assert (old.spec.id, old.spec.max_episode_steps) == (new.spec.id, declared)
    np.testing.assert_equal(old.reset(5), new.reset(seed=5))
    for action in range(8):
        np.testing.assert_equal(copy.deepcopy(old).step(action), old.step(action))
        assert old.render_infos[-1]["reward"] == new.step(action)[1]
    assert len(old.render_infos) == 8 + (version >= 5)


def test_remaking_from_the_spec_keeps_the_settings():
    env = CLASSES[6](env_config={"num_vehicles": 3})
    assert gymnasium.make(env.spec).unwrapped.settings == env.settings


def test_the_old_attributes():
    env = legacy.InOutValueProbCyclingMonitoringEnv(None, {"num_vehicles": 2, "cycle_num": 0})
    assert (env.num_vehicles, env.attack_interval, env.render_mode) == (2, 2, None)
    env.values, env.probs = [-3, -4], [1, 0]
    env.state[0] = 1
    observation, reward, *_ = env.step(0)
    assert reward == (-1 - 3) / 200
    assert observation[-2:].tolist() == [0, 0]
    assert env.get_observation()[-2:].tolist() == env.modes.tolist() == [1, 1]
    with pytest.raises(AttributeError, match="env_config"):
        env.attack_interval = 5


@pytest.mark.parametrize("arguments", [(), (None,)])
def test_the_old_classes_draw_on_a_canvas(arguments):
    ipycanvas = framework("ipycanvas")
    assert isinstance(legacy.InOutEnv(*arguments).render(), ipycanvas.Canvas)


def test_rllib_finds_the_ids():
    registry = framework("ray.tune.registry")
    make = registry._global_registry.get(registry.ENV_CREATOR, "Platoon-v5")
    assert make({"num_vehicles": 3}).action_space.n == 4
