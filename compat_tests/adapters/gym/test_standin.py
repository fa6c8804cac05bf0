"""What old envs and scripts do, under the stand-in gym."""

import copy
import fnmatch
import importlib.util
import json
import pickle
from collections import OrderedDict

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from compat_tests.adapters.gym.helpers import play_new, play_old, table
from compat_tests.support import DATA, framework
from gymport.adapters import to_gymnasium
from gymport.adapters.gym import make_gymnasium
from gymport.adapters.gym.standin import core, spaces


class Dice(core.Env):
    """Underscore methods only, `randint`, `np.int` and a list for an observation."""

    observation_space = spaces.Box(0, 6, 2)
    action_space = spaces.Discrete(2)

    def __init__(self, sides=6):
        self.sides = sides
        self._seed()

    def _seed(self, seed=None):
        from gym.utils import seeding

        self.np_random, seed = seeding.np_random(seed)
        return [seed, seeding.hash_seed(seed + 1) % 2**31]

    def _reset(self):
        return [np.int(self.np_random.randint(self.sides)), 0]

    def _step(self, action):
        return (self.np_random.randint(self.sides), action), 1, False, {}


# Families that the docs give as left out, and helpers that only gym's own code called.
LEFT_OUT = """
    *benchmark* *scoreboard* gym.upload gym.error.*Error gym.error.UnregisteredBenchmark
    gym.envs.algorithmic* gym.envs.board_game* gym.envs.debugging* gym.envs.parameter_tuning*
    gym.envs.robotics* gym.envs.safety* *.mujoco.striker* *.mujoco.thrower* *_v4* *mujoco_rendering*
    *toy_text.[gG]uessing* *toy_text.[hH]otter* *toy_text.[kK]elly* *toy_text.[nN][cC]hain*
    *toy_text.[rR]oulette* *ToMultiDiscrete *.TextEncoder *.touch *logger_setup *reraise*
    gym.sanity_check_dependencies *.deprecated_warn_once *.__relocated__* *_walker.ContactDetector
    *.FrictionDetector *.rendering.Attr *.rendering.Color *.rendering.Line[SW]* *.rendering.get_*
    *.BaseMujocoEnv *.EnvSpecTree *.find_highest_version *.load_env_plugins *.patch_deprecated*
    *.get_precision *.is_float_integer gym.spaces.utils.*flat*_[bdmt]* *.check_space* *.play.main
    gym.vector.utils.*_base* gym.vector.utils.*_custom gym.vector.utils.*_dict*
    gym.vector.utils.*_tuple* gym.wrappers.error *.update_mean_var_count_from_moments
"""


def test_every_name_of_the_real_releases_is_there(gym):
    """`names.json` has each public class and function of eight releases from 0.7.4 to 0.26.2."""
    real = json.loads((DATA / "gym" / "names.json").read_text())
    wanted = {f"{module}.{name}" for module, names in real.items() for name in names.split()}
    for pattern in LEFT_OUT.split():
        wanted -= set(fnmatch.filter(wanted, pattern))
    if not importlib.util.find_spec("Box2D"):
        wanted -= set(fnmatch.filter(wanted, "*.box2d.*"))
    if not importlib.util.find_spec("pygame"):
        wanted -= set(fnmatch.filter(wanted, "gym.utils.play.*"))
    assert len(wanted) > 300
    for module, _, name in (full.rpartition(".") for full in sorted(wanted)):
        assert hasattr(importlib.import_module(module), name), (module, name)


def test_a_subclass_of_monitor_has_gyms_private_names(gym, tmp_path):
    from gym.wrappers import monitor

    class Impatient(monitor.Monitor):
        def _after_step(self, observation, reward, done, info):
            return super()._after_step(
                observation, reward, self._monitor.get_total_steps() > 1, info
            )

    env = Impatient(gym.make("CartPole-v0"), tmp_path, video_callable=monitor.disable_videos)
    env.reset()
    assert [env.step(0)[2] for _ in range(3)] == [False, False, True]
    env.close()
    (file,) = tmp_path.glob(f"*.{env._monitor_id}.*.stats.json")
    assert monitor.merge_stats_files([file])[3:6] == ([3], [3.0], ["t"])
    assert monitor.collapse_env_infos([env._env_info()], tmp_path)["env_id"] == "CartPole-v0"


def test_an_image_encoder_writes_its_frames(gym, tmp_path):
    ffmpeg = framework("imageio_ffmpeg")
    encoder = gym.monitoring.video_recorder.ImageEncoder(tmp_path / "a.mp4", (8, 8, 3), 10)
    for shade in range(3):
        encoder.capture_frame(np.full((8, 8, 3), shade, np.uint8))
    encoder.close()
    assert len(list(ffmpeg.read_frames(str(tmp_path / "a.mp4")))[1:]) == 3


def test_the_stream_is_that_of_gym_021(gym):
    assert gym.__version__ == "0.21.0"
    assert gym.utils.seeding.np_random(0)[0].uniform() == pytest.approx(0.0544, abs=5e-5)


@pytest.mark.parametrize(
    "limit",
    [
        {"max_episode_steps": 4},
        {"timestep_limit": 4},
        {"tags": {"wrapper_config.TimeLimit.max_episode_steps": 4}},
    ],
)
def test_a_registered_env_is_made_by_gym_and_by_gymnasium(gym, limit):
    gym.envs.register("TestDice-v0", entry_point=f"{__name__}:Dice", kwargs={"sides": 5}, **limit)
    assert "TestDice-v0" in [spec.id for spec in gym.envs.registry.all()]
    assert gym.envs.registry.env_specs["TestDice-v0"] is gym.spec("TestDice-v0")
    expected = table(play_old(gym.make("TestDice-v0"), 1, 9))
    assert expected[:, -1].sum() == 2
    for env in gymnasium.make("TestDice-v0"), make_gymnasium("TestDice-v0"):
        assert np.array_equal(table(play_new(env, 1, 9)), expected)
        check_env(env.unwrapped)
    assert gymnasium.make("TestDice-v0", sides=2).unwrapped.sides == 2


def test_gym_env_of_rllab_makes_a_registered_env(gym):
    from gymport.adapters.rllab import GymEnv

    gym.register("TestDice-v0", entry_point=Dice, max_episode_steps=4)
    env = GymEnv("TestDice-v0")
    assert (env.horizon, np.shape(env.reset())) == (4, (2,))


def test_a_built_in_env_registered_with_other_settings(gym):
    entry_point = "gym.envs.toy_text:FrozenLakeEnv"
    gym.register("TestDryLake-v0", entry_point=entry_point, kwargs={"is_slippery": False})
    for env in to_gymnasium(gym.make("TestDryLake-v0")), make_gymnasium("TestDryLake-v0"):
        env.reset()
        assert (env.step(1)[0], env.unwrapped.nS) == (4, 16)


def test_an_unknown_id_names_the_nearest(gym):
    with pytest.raises(gym.error.UnregisteredEnv, match="CartPole-v0"):
        gym.make("Cartpole-v0")


def test_an_inherited_seed_and_a_number_named_seed(gym):
    class Inherits(gym.Env):
        observation_space = action_space = gym.spaces.Discrete(1000)

        def __init__(self):
            self.seed()

        def reset(self):
            return self.np_random.randint(1000)

        def step(self, action):
            return self.reset(), 0, False, {}

    rows = play_old(Inherits(), 3, 5)
    assert rows == play_old(Inherits(), 3, 5) != play_old(Inherits(), 4, 5)
    shadowed = Inherits()
    shadowed.seed = 42
    assert play_new(to_gymnasium(shadowed), 3, 5) == rows


def test_a_helper_named_reset_is_not_taken_for_the_old_method(gym):
    class Helped(gym.Wrapper):
        def reset(self):
            return super().reset(), self._reset()

        def _reset(self):
            return "helper"

    assert Helped(gym.make("FrozenLake-v1")).reset() == (0, "helper")


def test_prng_seeds_every_space(gym):
    from gym.spaces import prng

    prng.seed(5)
    assert gym.spaces.Discrete(999).sample() == np.random.RandomState(5).randint(999)


def test_a_discrete_env_subclass(gym):
    from gym.envs.toy_text import discrete

    class Coin(discrete.DiscreteEnv):
        def __init__(self):
            toss = {0: [(0.5, 0, 0.0, False), (0.5, 1, 1.0, True)]}
            super().__init__(2, 1, {0: toss, 1: toss}, [1, 0])

        def _step(self, action):
            state, reward, done, info = super()._step(action)
            return state, 10 * reward, done, info

    assert {row[1] for row in play_old(Coin(), 0, 20)} == {0, 10}
    check_env(to_gymnasium(Coin()))


def test_multi_discrete_pairs_and_counts(gym):
    pairs = gym.spaces.MultiDiscrete([[1, 3], [0, 4]])
    assert pairs.contains([3, 4]) and not pairs.contains([0, 4])
    assert {int(pairs.sample()[0]) for _ in range(99)} == {1, 2, 3}
    assert gym.spaces.MultiDiscrete([[1, 3], [2, 4]]).shape == (2, 2)


def test_old_spellings_of_spaces(gym):
    class Colour(gym.Space):
        def __init__(self):
            self.shape = (3,)

    assert Colour().shape == (3,)
    assert gym.spaces.Box(-1, 1, (1,)).contains(np.array([0.5]))
    assert gym.spaces.Box(0, np.inf, [2], dtype=int).contains([0, 10**12])
    assert isinstance(gym.spaces.Box(0, 1, ()).sample(), np.ndarray)
    one = gym.spaces.Discrete(1)
    assert list(gym.spaces.Dict({"b": one, "a": one}).sample()) == ["a", "b"]
    assert list(gym.spaces.Dict(OrderedDict(b=one, a=one)).sample()) == ["b", "a"]


def test_rendering_imports_and_draws_without_a_screen(gym):
    from gym.envs.classic_control import rendering

    viewer = rendering.Viewer(40, 20)
    viewer.set_bounds(0, 4, 0, 2)
    bar = rendering.make_capsule(1, 0.4)
    bar.set_color(1, 0, 0)
    bar.add_attr(rendering.Transform(translation=(3, 0.5), rotation=np.pi / 2))
    viewer.add_geom(bar)
    viewer.draw_line((0, 0), (1, 1), color=(0, 0, 1))
    frame = viewer.render(return_rgb_array=True)
    assert frame.shape == (20, 40, 3)
    assert frame[6, 30].tolist() == [255, 0, 0]
    assert frame[14, 5].tolist() == [0, 0, 255]
    assert frame[14, 38].tolist() == [255, 255, 255]


def test_built_in_envs_can_be_derived_from_and_tampered_with(gym):
    from gym.envs.classic_control import CartPoleEnv

    class Still(CartPoleEnv):
        def reset(self):
            self.state, self.steps_beyond_done = np.zeros(4), None
            return self.state

    rows = play_old(Still(), 0, 300)
    assert [reward for _, reward, done in rows if done][:2] == [1, 1]
    env = gym.make("MountainCar-v0")
    env._max_episode_steps = 1
    env.reset()
    env.env.state = (0.1, 0)
    observation, _, done, info = env.step(1)
    assert observation[0] == pytest.approx(0.1, abs=0.01)
    assert (done, info) == (True, {"TimeLimit.truncated": True})
    assert gym.make("MountainCar-v0").spec.max_episode_steps == 200


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_built_in_envs_copy_with_their_stream(gym, clone):
    env = gym.make("CartPole-v1")
    env.seed(1)
    assert (clone(env).reset() == env.reset()).all()


def test_text_envs_print_in_human_mode(gym, capsys):
    env = gym.make("FrozenLake-v0")
    env.reset()
    env.render()
    assert capsys.readouterr().out == env.render(mode="ansi")
    assert env.spec.id == "FrozenLake-v0"


@pytest.mark.parametrize("env_id", ["LunarLander-v2", "BipedalWalker-v3", "CarRacing-v2"])
def test_box2d_ids_follow_the_seed_and_pickle(gym, env_id):
    framework("Box2D")
    env = pickle.loads(pickle.dumps(gym.make(env_id)))
    assert np.array_equal(table(play_old(env, 1, 2)), table(play_old(gym.make(env_id), 1, 2)))
    assert env.render(mode="rgb_array").ndim == 3


def test_our_envs_are_served(gym):
    expected = table(play_new(gymnasium.make("Platoon-v6"), 2, 30))
    assert np.array_equal(table(play_old(gym.make("Platoon-v6"), 2, 30)), expected)


def test_the_later_api(gym26):
    env = gym26.wrappers.FrameStack(gym26.make("MountainCar-v0", max_episode_steps=2), 3)
    observation, info = env.reset(seed=1)
    assert (observation == gymnasium.make("MountainCar-v0").reset(seed=1)[0]).all()
    assert [env.step(0)[2:4] for _ in range(2)] == [(False, False), (False, True)]
    assert (gym26.__version__, info, observation.shape) == ("0.26.2", {}, (3, 2))


def test_dict_wrappers(gym):
    class Parts(gym.Env):
        observation_space = gym.spaces.Dict(
            a=gym.spaces.Box(0, 9, (2,)), b=gym.spaces.Box(0, 9, (1,))
        )

        def reset(self):
            return {"a": np.array([1, 2]), "b": np.array([3])}

    assert gym.wrappers.FlattenDictWrapper(Parts(), ["b", "a"]).reset().tolist() == [3, 1, 2]
    assert list(gym.wrappers.FilterObservation(Parts(), ["b"]).reset()) == ["b"]
    with pytest.raises(ValueError, match="observation key 'c'"):
        gym.wrappers.FlattenDictWrapper(Parts(), ["c"])


class Screen(core.Env):
    metadata = {"render.modes": ["rgb_array"]}
    observation_space = spaces.Box(0, 255, (16, 32, 3), np.uint8)
    action_space = spaces.Discrete(1)

    def reset(self):
        return self.render("rgb_array")

    def step(self, action):
        return self.reset(), 2.0, True, {}

    def render(self, mode):
        return np.full((16, 32, 3), 9, np.uint8)


def test_image_wrappers(gym):
    framework("cv2")
    env = gym.wrappers.ResizeObservation(gym.wrappers.GrayScaleObservation(Screen(), True), (4, 8))
    assert np.array_equal(env.reset(), np.full((4, 8, 1), 9))


def test_monitor_writes_statistics_and_guards_an_earlier_run(gym, tmp_path):
    with gym.wrappers.Monitor(Screen(), tmp_path, video_callable=False) as env:
        play_old(env, 0, 3)
    (stats,) = tmp_path.glob("*.stats.json")
    assert json.loads(stats.read_text())["episode_rewards"] == [2, 2, 2]
    with pytest.raises(gym.error.Error, match="force=True"):
        gym.wrappers.Monitor(Screen(), tmp_path)
    gym.wrappers.Monitor(Screen(), tmp_path, force=True).close()
    assert not stats.exists()


@pytest.mark.parametrize("name", ["Monitor", "RecordVideo"])
def test_videos_follow_the_cubic_schedule(gym, tmp_path, name):
    framework("imageio_ffmpeg")
    with getattr(gym.wrappers, name)(Screen(), tmp_path) as env:
        play_old(env, 0, 3)
    assert sorted(video.stem[-1] for video in tmp_path.glob("*.mp4")) == ["0", "1"]


def test_ez_pickle_and_logger(gym, capsys):
    assert gym.utils.EzPickle(3).__getstate__()["_ezpickle_args"] == (3,)
    gym.logger.info("hidden")
    gym.logger.set_level(gym.logger.INFO)
    gym.logger.info("shown %d", 1)
    gym.logger.setLevel(gym.logger.WARN)
    assert capsys.readouterr().err == "INFO: shown 1\n"
