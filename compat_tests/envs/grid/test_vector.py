import pickle

import gymnasium
import numpy as np
import pytest

from gymport.common.errors import UsageError
from gymport.envs.grid.observations import OBSERVATIONS
from gymport.envs.registry import HAS_NATIVE_VECTORS

from .support import collect, write_data

pytestmark = pytest.mark.skipif(not HAS_NATIVE_VECTORS, reason="needs Gymnasium 1.0")


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    """Crowded episodes in no order, with items at the depot too."""
    folder, rng = tmp_path_factory.mktemp("data"), np.random.default_rng(0)
    slots = [
        (step, row, column) for step in range(1, 201) for row in range(5) for column in (0, 2, 4)
    ]
    for variant in range(3):
        write_data(folder, variant, {n: rng.permutation(slots)[: 50 * n] for n in (3, 0, 2)})
    return folder


@pytest.mark.parametrize("split", [None, "training", "validation", "test"])
@pytest.mark.parametrize("observation", OBSERVATIONS)
@pytest.mark.parametrize("variant", range(3))
def test_each_sub_env_equals_the_single_env(data_dir, variant, observation, split):
    settings = {"variant": variant, "observation": observation}
    if split:
        settings |= {"data_dir": data_dir, "split": split}
    batch = gymnasium.make_vec("GridCollect-v0", 2, **settings)
    singles = [collect(**settings) for _ in range(2)]
    batch.reset(seed=4)
    for index, env in enumerate(singles):
        env.reset(seed=4 + index)
    for _ in range(2):  # The whole episode below is then the last of a pass.
        batch.reset()
        for env in singles:
            env.reset()
    for step, actions in enumerate(np.random.default_rng(variant).integers(5, size=(230, 2))):
        if step == 100:
            batch = pickle.loads(pickle.dumps(batch))
        *results, infos = batch.step(actions)
        for index, env in enumerate(singles):
            if step == 200:
                first, info = env.reset()
                expected = [first, 0, False, False]
            else:
                *expected, info = env.step(actions[index])
            assert all(map(np.array_equal, (result[index] for result in results), expected)), step
            assert {key: infos[key][index] for key in info} == info


def test_one_batch_plays_a_whole_split(data_dir):
    batch = gymnasium.make_vec("GridCollect-v0", 3, data_dir=data_dir, split="test")
    _, info = batch.reset(options={"episode": batch.unwrapped.episode_numbers})
    assert info["episode_number"].tolist() == [3, 0, 2]
    _, info = batch.reset(options={"episode": 2, "reset_mask": np.array([True, False, False])})
    assert info["episode_number"].tolist() == [2, 0, 2]
    with pytest.raises(UsageError, match="one episode, or 3"):
        batch.reset(options={"episode": [0, 2]})


@pytest.mark.parametrize("mode", ["rgb_array", "ansi"])
@pytest.mark.parametrize("id", ["GridCollect-v0", "GridReach-v0"])
def test_each_sub_env_looks_like_the_single_env(id, mode):
    batch, env = gymnasium.make_vec(id, 2, render_mode=mode), gymnasium.make(id, render_mode=mode)
    batch.reset(seed=0)
    env.reset(seed=1)
    batch.step([0, 3])
    env.step(3)
    assert np.array_equal(batch.render()[1], env.render())
