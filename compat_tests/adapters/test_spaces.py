import inspect
import pickle

import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import given, settings
from hypothesis import strategies as st

from gymport.adapters.gym.casting import caster, holds_graph
from gymport.adapters.gym.installed_gym import host_gym, to_gym_space
from gymport.adapters.gym.spaces import to_gymnasium_space
from gymport.common.errors import UsageError

sizes = st.integers(1, 4)
shapes = st.lists(sizes, min_size=1, max_size=3).map(tuple)


@st.composite
def boxes(draw):
    dtype = draw(
        st.sampled_from([np.float16, np.float32, np.float64, np.int16, np.int64, np.uint8])
    )
    real = np.issubdtype(dtype, np.floating)
    low = draw(st.sampled_from([0, -np.inf, -1.5] if real else [0, 2]))
    high = draw(st.sampled_from([3, np.inf] if real else [3, 100]))
    return spaces.Box(low, high, draw(shapes), dtype)


@st.composite
def multi_discretes(draw):
    counts = np.full(draw(shapes), draw(sizes))
    has_start = "start" in inspect.signature(spaces.MultiDiscrete.__init__).parameters
    start = {"start": np.full_like(counts, draw(st.integers(-1, 1)))} if has_start else {}
    return spaces.MultiDiscrete(counts, draw(st.sampled_from([np.int8, np.int64])), **start)


def nests(parts):
    some = st.lists(parts, min_size=1, max_size=3)
    keys = st.permutations("abc")
    kinds = [
        some.map(spaces.Tuple),
        st.builds(
            lambda keys, values: spaces.Dict(list(zip(keys, values, strict=False))), keys, some
        ),
        parts.map(spaces.Sequence),
    ]
    return st.one_of(*kinds, *([some.map(spaces.OneOf)] if hasattr(spaces, "OneOf") else []))


discretes = st.builds(spaces.Discrete, sizes, start=st.integers(-1, 1))
any_space = st.recursive(
    st.one_of(
        boxes(),
        discretes,
        multi_discretes(),
        st.builds(spaces.MultiBinary, sizes | shapes),
        st.builds(spaces.Text, sizes, charset=st.just("abc")),
        st.builds(spaces.Graph, boxes(), st.none() | st.builds(spaces.Discrete, sizes)),
    ),
    nests,
    max_leaves=5,
)


@settings(max_examples=120)
@given(any_space)
def test_spaces_and_samples_go_there_and_back(space):
    old = to_gym_space(space)
    assert isinstance(old, host_gym().Space)
    back = to_gymnasium_space(pickle.loads(pickle.dumps(old)))
    assert back == space
    assert repr(back) == repr(space)  # Equality overlooks key order and some dtypes.
    space.seed(0)
    sample = space.sample()
    there = caster(old)(sample) if holds_graph(space) else sample
    assert old.contains(there)
    assert data_equivalence(caster(back)(there), sample)


def test_order_and_dtype_of_old_spaces_are_kept():
    old = host_gym().spaces
    if not hasattr(old, "Dict"):
        pytest.skip("this gym has no Dict")
    inner = to_gym_space(spaces.MultiDiscrete([2, 3], np.int8))
    space = to_gymnasium_space(old.Dict([("z", inner), ("a", old.Discrete(2))]))
    assert type(space) is spaces.Dict
    assert (list(space.spaces), space["z"].dtype) == (["z", "a"], np.int8)


class Words:
    def sample(self):
        return "word"

    def contains(self, x):
        return isinstance(x, str)


def test_a_space_of_the_users_own_is_carried():
    words = Words()
    space = to_gymnasium_space(words)
    assert isinstance(space, spaces.Space)
    assert space.sample() in space and 3 not in space
    assert to_gym_space(space) is words


def test_what_is_no_space_is_refused():
    with pytest.raises(UsageError, match="not a space"):
        to_gymnasium_space((3, 4))
