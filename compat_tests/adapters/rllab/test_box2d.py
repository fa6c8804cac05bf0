import importlib
import pickle

import numpy as np
import pytest

from compat_tests.support import DATA, framework
from gymport.adapters import to_gymnasium
from gymport.adapters.imports import legacy_imports

framework("Box2D")

TASKS = {
    "car_parking": "CarParkingEnv",
    "cartpole": "CartpoleEnv",
    "cartpole_swingup": "CartpoleSwingupEnv",
    "double_pendulum": "DoublePendulumEnv",
    "mountain_car": "MountainCarEnv",
}


def stock(task):
    legacy_imports()
    return getattr(importlib.import_module(f"rllab.envs.box2d.{task}_env"), TASKS[task])


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("task", TASKS)
def test_a_task_repeats_the_real_rllabs_trace_bit_for_bit(task, seed):
    trace = np.load(DATA / "simulators" / f"box2d_{task}_seed{seed}.npz")
    env = stock(task)()
    np.random.seed(seed)
    starts, steps = [env.reset()], []
    for action in trace["actions"]:
        steps.append(env.step(action))
        if steps[-1].done:
            starts.append(env.reset())
    for column, name in enumerate(["observations", "rewards", "dones"]):
        np.testing.assert_array_equal([step[column] for step in steps], trace[name])
    np.testing.assert_array_equal(starts, trace["reset_observations"])
    assert np.random.rand() == trace["next_random"]


@pytest.mark.parametrize("task", TASKS)
def test_under_gymnasium_a_seed_gives_the_episode_of_a_fresh_env(task):
    trace = np.load(DATA / "simulators" / f"box2d_{task}_seed0.npz")
    length = min(40, np.argmax([*trace["dones"], True]) + 1)
    env = to_gymnasium(stock(task)(), render_mode="rgb_array")
    for _ in range(2):
        env.reset(seed=0)
        first = env.render()
        seen = [env.step(action)[0] for action in trace["actions"][:length]]
        np.testing.assert_array_equal(seen, trace["observations"][:length].astype(seen[0].dtype))
    assert first.shape == (480, 640, 3)
    assert (env.render() != first).any()


@pytest.mark.parametrize("task, size", list(zip(TASKS, [3, 2, 2, 4, 1], strict=True)))
def test_position_only_drops_the_velocities_also_in_a_copy(task, size):
    env = pickle.loads(pickle.dumps(stock(task)(position_only=True)))
    assert env.reset().shape == env.observation_space.shape == (size,)


def played(env, actions):
    np.random.seed(0)
    env.reset()
    return [env.step(np.array(action)).observation for action in actions][-1]


def test_the_options_change_the_steps():
    cartpole = stock("cartpole")
    plain = played(cartpole(), [[1.0]] * 2)
    assert (played(cartpole(frame_skip=2), [[1.0]]) == plain).all()
    assert (played(cartpole(action_noise=0.1), [[1.0]] * 2) != plain).all()
    noisy = cartpole(obs_noise=0.1)
    assert (played(noisy, [[1.0]] * 2) != plain).all()
    assert (noisy.get_raw_obs() == plain).all()


def test_a_varied_model_draws_one_number():
    np.random.seed(0)
    first, second = np.random.rand(2)
    np.random.seed(0)
    env = stock("double_pendulum")(template_args={"noise": True})
    assert env.link_len == pytest.approx(first + 0.5)
    assert env.link2.position.y == pytest.approx(-env.link_len)
    assert np.random.rand() == second


def test_a_subclass_gives_its_reward_as_a_generator():
    class Lazy(stock("cartpole")):
        def compute_reward(self, action):
            yield
            yield -abs(self.cart.position[0])

    env = Lazy()
    env.reset()
    step = env.step(np.ones(1))
    assert step.reward == -abs(step.observation[0])
