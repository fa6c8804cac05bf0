"""The same code under the stand-in and under the real gym that it stands in for."""

import functools
import pprint
from collections import OrderedDict

import numpy as np
import pytest

from compat_tests.adapters.gym.helpers import play_new, play_old, real_gym, standing_in, table


def both(scenario, minor=21):
    real = scenario(real_gym(minor, minor)[0])
    with standing_in(f"0.{max(minor, 21)}") as gym:
        return scenario(gym), real


def assert_same(results):
    ours, real = results
    np.testing.assert_equal(ours, real)


BUILT_IN = """CartPole-v0 CartPole-v1 MountainCar-v0 MountainCarContinuous-v0 Pendulum-v1 Acrobot-v1
    Blackjack-v1 FrozenLake-v1 FrozenLake8x8-v1 CliffWalking-v0 Taxi-v3""".split()  # noqa: SIM905


# That car's state is float32, so only the recordings from NumPy 1 can judge it.
@pytest.mark.parametrize("env_id", sorted(set(BUILT_IN) - {"MountainCarContinuous-v0"}))
def test_built_in_episodes(env_id, monkeypatch):
    monkeypatch.setattr(np, "float_", np.float64, raising=False)  # gym's Acrobot needs it.
    assert_same(both(lambda gym: table(play_old(gym.make(env_id), 11, 600))))


@pytest.mark.parametrize("env_id", ["CartPole-v1", "Blackjack-v1", "FrozenLake-v1", "Taxi-v3"])
def test_built_in_episodes_of_the_later_api(env_id):
    assert_same(both(lambda gym: table(play_new(gym.make(env_id), 11)), 26))


@pytest.mark.parametrize("minor", [23, 25])
@pytest.mark.parametrize("env_id", ["CartPole-v1", "Blackjack-v1", "FrozenLake-v1", "Pendulum-v1"])
def test_built_in_episodes_of_the_middle_releases(env_id, minor):
    assert_same(both(lambda gym: table(play_old(gym.make(env_id), 11)), minor))


@pytest.mark.parametrize("minor", [23, 25, 26])
def test_the_vector_envs_of_later_releases(minor):
    def scenario(gym):
        limit = functools.partial(gym.wrappers.TimeLimit, max_episode_steps=3)
        unchecked = {"disable_env_checker": True} if minor > 23 else {}  # It fails on NumPy 2.
        env = gym.vector.make("CartPole-v1", 2, asynchronous=False, wrappers=limit, **unchecked)
        env.action_space.seed(1)
        rows = env.reset(seed=2), [env.step(env.action_space.sample()) for _ in range(7)]
        return pprint.pformat(rows)  # NumPy cannot compare arrays of arrays.

    assert_same(both(scenario, minor))


@pytest.mark.parametrize("env_id", ["Blackjack-v0", "FrozenLake-v0", "FrozenLake8x8-v0"])
def test_retired_ids_said_to_be_unchanged(env_id):
    assert_same(both(lambda gym: table(play_old(gym.make(env_id), 11, 600)), 17))
    assert_same(both(lambda gym: gym.spec(env_id).reward_threshold, 17))


@pytest.mark.parametrize("minor", [21, 26])
def test_the_checker_leaves_the_streams_where_gyms_left_them(minor):
    def scenario(gym):
        from gym.utils.env_checker import check_env

        env = gym.make("Pendulum-v1")
        env.action_space.seed(1)
        if minor == 21:
            env.seed(1)
        check_env(env)
        return env.unwrapped.state.round(5), env.reset(), env.action_space.sample()

    assert_same(both(scenario, minor))


def test_seeding():
    def scenario(gym):
        seeding = gym.utils.seeding
        streams = [seeding.np_random(seed) for seed in (0, 1, 2**32, 2**70)]
        draws = [(random.randn(3), random.randint(99), seed) for random, seed in streams]
        return draws, seeding.hash_seed(5), seeding.hash_seed(5, 4), seeding.create_seed("word")

    assert_same(both(scenario))


@pytest.mark.parametrize("minor", [21, 23, 25, 26])
def test_space_sampling(minor):
    def scenario(gym):
        s = gym.spaces
        parts = [
            s.Box(np.float32([-np.inf, 0, -np.inf, -2]), np.float32([np.inf, np.inf, 1, 2])),
            s.Box(-3, 3, (2, 2), np.int64),
            s.Box(0, 255, (3,), np.uint8),
            s.Discrete(7),
            s.MultiDiscrete([3, 5]),
            s.MultiBinary(4),
        ]
        ordered = s.Dict(OrderedDict(z=parts[0], a=s.Tuple(parts[1:])))
        samples = []
        for space in *parts, s.Tuple(parts), s.Dict({"b": parts[3], "a": parts[4]}), ordered:
            space.seed(4)
            drawn = [space.sample() for _ in range(5)]
            samples.append([(sample, s.flatten(space, sample)) for sample in drawn])
        return samples

    assert_same(both(scenario, minor))


def test_the_shared_generator_of_early_spaces():
    def scenario(gym):
        gym.spaces.prng.seed(3)
        spaces = gym.spaces.Discrete(9), gym.spaces.MultiDiscrete([[1, 3], [0, 4]])
        return [np.ravel(space.sample()) for space in spaces * 4]

    assert_same(both(scenario, 9))


WRAPPERS = {
    "ClipAction": (),
    "FlattenObservation": (),
    "FrameStack": (3,),
    "NormalizeObservation": (),
    "NormalizeReward": (),
    "RescaleAction": (-1.5, 4),
    "TimeAwareObservation": (),
    "TimeLimit": (7,),
    "TransformObservation": (np.square,),
    "TransformReward": (abs,),
}


@pytest.mark.parametrize("name", WRAPPERS)
def test_wrappers(name):
    def scenario(gym):
        env = getattr(gym.wrappers, name)(gym.make("Pendulum-v1"), *WRAPPERS[name])
        space = env.observation_space
        env.action_space = gym.spaces.Box(-1.5, 1.5, (1,))
        return table(play_old(env, 2)), space.low, space.high, str(space.dtype)

    assert_same(both(scenario))


def test_episode_statistics():
    def scenario(gym):
        env = gym.wrappers.RecordEpisodeStatistics(gym.make("Pendulum-v1"))
        play_old(env, 2, 400)
        return np.round(env.return_queue, 1), list(env.length_queue)  # NumPy 2 sums otherwise.

    assert_same(both(scenario))


def test_discrete_env_and_random_maps():
    def scenario(gym):
        from gym.envs.toy_text import discrete, frozen_lake

        np.random.seed(1)
        lake = frozen_lake.FrozenLakeEnv(frozen_lake.generate_random_map(5, 0.6))
        table_env = discrete.DiscreteEnv(lake.nS, lake.nA, lake.P, lake.isd)
        return table(play_old(table_env, 3)), frozen_lake.FrozenLakeEnv(map_name=None).desc

    assert_same(both(scenario))


def test_gym_reads_the_monitors_files(tmp_path):
    real, _ = real_gym(21, 21)
    with standing_in() as gym:
        env = gym.wrappers.Monitor(gym.make("CartPole-v0"), tmp_path, video_callable=False)
        play_old(env, 1, 100)
        env.close()
    results = real.wrappers.monitor.load_results(str(tmp_path))
    assert results["episode_rewards"] == env.get_episode_rewards() != []


@pytest.mark.parametrize("env_id", BUILT_IN)
def test_what_scripts_read_off_built_in_envs(env_id):
    def scenario(gym):
        env = gym.make(env_id)
        bounds = [getattr(env.observation_space, side, None) for side in ("low", "high")]
        moves = getattr(env, "P", None)
        is_tabular = isinstance(env.unwrapped, gym.envs.toy_text.discrete.DiscreteEnv)
        spec = env.spec
        return bounds, moves, is_tabular, spec.entry_point, spec.reward_threshold

    assert_same(both(scenario))


def test_a_vector_env_under_wrappers():
    def scenario(gym):
        env = gym.vector.SyncVectorEnv([lambda: gym.make("CartPole-v0")] * 3)
        counted = gym.wrappers.RecordEpisodeStatistics(env)
        env = gym.wrappers.NormalizeReward(gym.wrappers.NormalizeObservation(counted))
        env.seed(2)
        env.action_space.seed(3)
        rows = [env.reset(), env.observation_space.high]
        for _ in range(60):
            *results, infos = env.step(env.action_space.sample())
            rows.append([*results, [info.get("episode", {}).get("l") for info in infos]])
        return rows, list(counted.return_queue)

    assert_same(both(scenario))
