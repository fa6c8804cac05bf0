import json
import pickle

import numpy as np
import pytest

from compat_tests.adapters.gym.helpers import standing_in
from compat_tests.support import DATA, framework
from gymport.adapters.gym import make_gymnasium
from gymport.adapters.rllab.envs.gym_env import GymEnv
from gymport.common.errors import UsageError

mujoco = framework("mujoco")

# What the classes and model files of gym 0.7.4 and 0.21 gave, on gymport's mujoco_py over 3.3.7.
RECORDED = json.loads((DATA / "simulators" / "gym_tasks.json").read_text())


def actions(env):
    return [np.sin(np.arange(env.action_space.shape[0]) + step + 1.0) for step in range(4)]


@pytest.mark.parametrize("env_id", RECORDED)
def test_an_old_id_gives_what_gyms_own_class_gives(gym, env_id):
    env = gym.make(env_id)
    env.seed(3)
    env.reset()
    seen, reward, done, info = [env.step(action) for action in actions(env)][-1]
    expected = RECORDED[env_id]
    assert seen.shape == env.observation_space.shape == (expected["size"],)
    assert (done, env.spec.max_episode_steps) == (expected["done"], expected["limit"])
    assert seen @ np.cos(np.arange(len(seen))) == pytest.approx(expected["digest"], 1e-6)
    assert reward == pytest.approx(expected["reward"], 1e-6)
    assert info == pytest.approx(expected["info"], 1e-6)


def test_an_old_id_keeps_its_era_through_every_way_in():
    env = make_gymnasium("Ant-v1")
    env.reset(seed=3)
    reward = [env.step(action) for action in actions(env)][-1][1]
    assert reward == pytest.approx(RECORDED["Ant-v1"]["reward"], 1e-6)
    copy = pickle.loads(pickle.dumps(GymEnv("Ant-v2")))
    assert (copy.reset().shape, copy.horizon) == ((111,), 1000)


@pytest.mark.parametrize("env_id", ["Hopper-v1", "Hopper-v3", "Walker2d-v2", "InvertedPendulum-v2"])
def test_a_fall_ends_the_episode(env_id):
    env = make_gymnasium(env_id)
    env.reset(seed=0)
    assert any(env.step(env.action_space.low)[2] for _ in range(200))


def test_the_settings_of_v3_count_and_survive_a_pickle(gym):
    from gym.envs.mujoco.hopper_v3 import HopperEnv

    env = HopperEnv("hopper.xml", 0.0, 2.0, exclude_current_positions_from_observation=False)
    env = pickle.loads(pickle.dumps(env))
    assert env.reset().shape == (12,)
    assert env.step(np.ones(3))[1] == 1 - 2.0 * 3
    with pytest.raises(TypeError, match="ctrl_cost"):
        HopperEnv(ctrl_cost=1)


def test_a_subclass_gets_the_dialect_that_it_was_written_in(gym, worm):
    from gym.envs.mujoco import mujoco_env

    class Base(mujoco_env.MujocoEnv):
        def reset_model(self):
            self.set_state(self.init_qpos, self.init_qvel)
            return self.get_body_com("head")

    class Early(Base):
        def _step(self, action):
            self.do_simulation(action, self.frame_skip)
            return self.model.data.qpos[:, 0], 0, False, {}

    class Later(Base):
        def step(self, action):
            self.do_simulation(action, self.frame_skip)
            return self.sim.data.qpos.copy(), 0, False, {}

    early, later = Early(worm, 3), Later(worm, 3)
    assert early.reset()[0] == pytest.approx((0.7 * 0.3 + 0.5 * 0.8) / 1.2)
    assert later.reset()[0] == 0
    assert (early.step([2])[0] == later.step([2])[0]).all()
    assert early.dt == later.dt == pytest.approx(0.03)


def test_a_subclass_of_a_task_may_change_only_its_observation(gym):
    from gym.envs.mujoco import HalfCheetahEnv

    class Early(HalfCheetahEnv):
        def _get_obs(self):
            return self.model.data.qpos[:2, 0]

    class Later(HalfCheetahEnv):
        def _get_obs(self):
            return self.sim.data.qpos[:2].copy()

    early, later = Early(), Later()
    assert early.observation_space.shape == (2,)
    assert early.step(np.ones(6))[1] == later.step(np.ones(6))[1]


def test_from_gym_025_the_base_class_has_todays_bindings():
    with standing_in("0.26") as gym:
        from gym.envs.mujoco import MujocoEnv

        class Own(MujocoEnv):
            metadata = {**MujocoEnv.metadata, "render_fps": 125}

            def reset_model(self):
                return self.data.qpos.copy()

        env = Own("hopper.xml", 4, gym.spaces.Box(-9, 9, (6,)))
        assert isinstance(env.model, mujoco.MjModel)
        assert env.reset(seed=0)[0].shape == (6,)
        old = gym.make("Hopper-v2")
        old.reset(seed=0)
        assert len(old.step(np.zeros(3))) == 5


def test_a_task_without_a_model_says_so():
    with pytest.raises(UsageError, match="no model for Striker"):
        make_gymnasium("Striker-v2")


@pytest.mark.parametrize("env_id", ["Reacher-v1", "Reacher-v2"])
def test_frames_follow_the_motion(env_id, gl):
    env = make_gymnasium(env_id, "rgb_array", width=96, height=64)
    env.reset(seed=0)
    first = env.render()
    for _ in range(10):
        env.step(np.ones(2))
    assert first.shape == (64, 96, 3)
    assert (env.render() != first).any()
    env.close()


@pytest.mark.parametrize("env_id", ["Humanoid-v1", "Humanoid-v3", "HumanoidStandup-v2"])
def test_a_humanoid_pays_only_for_the_torque_that_it_gets(gym, env_id):
    env = gym.make(env_id)
    env.reset()
    for torque, used in (2.0, 0.4), (0.1, 0.1), (-2.0, 0.4):
        cost = env.step(np.full(17, torque))[3]["reward_quadctrl"]
        assert cost == pytest.approx(-0.1 * 17 * used**2)


@pytest.mark.parametrize("release, feels", [("1.50.1.68", True), ("2.0.2.13", False)])
def test_contact_forces_stay_zero_under_mujoco_py_2(release, feels):
    with standing_in(release="0.19.0", mujoco_py=release) as gym:
        env = gym.make("Ant-v3")
        env.seed(0)
        env.reset()
        assert any(env.step(np.zeros(8))[0][27:].any() for _ in range(30)) == feels


@pytest.mark.parametrize(
    "release, hip, has_corners, dtype",
    [("0.12.0", -120, True, "float32"), ("0.12.6", -110, False, "float64")],
)
def test_the_tasks_that_changed_under_one_id(release, hip, has_corners, dtype):
    with standing_in(release=release) as gym:
        model = gym.make("Humanoid-v2").model
        lowest = model.jnt_range[model.joint_name2id("left_hip_y"), 0]
        reacher = gym.make("Reacher-v2")
        reacher.seed(0)
        farthest = max(np.linalg.norm(reacher.reset()[4:6]) for _ in range(30))
    assert (round(np.degrees(lowest)), farthest > 0.2) == (hip, has_corners)
    assert reacher.observation_space.dtype == dtype


def test_an_early_forward_works_out_the_energy(gym):
    model = gym.make("Hopper-v1").model
    model.forward()
    weight = -model.opt.gravity[2] * model.body_mass.ravel()
    assert model.data.energy[0, 0] == pytest.approx(weight @ model.data.xipos[:, 2])
