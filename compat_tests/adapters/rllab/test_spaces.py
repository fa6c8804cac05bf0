from collections import OrderedDict

import numpy as np
import pytest
from gymnasium import spaces

from gymport.adapters.rllab import Box, Dict, Discrete, Product, convert_gym_space
from gymport.common.errors import UsageError

NESTED = Product(Discrete(3), Dict({"b": Box(0, 1, (2, 2)), "a": Discrete(2)}))


def test_samples_are_those_of_rllab():
    np.random.seed(0)
    assert Box(-1, 1, (2,)).sample() == pytest.approx([0.09762701, 0.43037873])
    assert Discrete(5).sample() == 3


@pytest.mark.parametrize(
    "space, size", [(Box(-1, 1, (2, 3)), 6), (Box(0, 1, 4), 4), (Discrete(4), 4), (NESTED, 9)]
)
def test_flattening_can_be_undone(space, size):
    values = [space.sample() for _ in range(5)]
    rows = space.flatten_n(values)
    assert space.flat_dim == size and rows.shape == (5, size)
    for value, row, back in zip(values, rows, space.unflatten_n(rows), strict=True):
        assert space.contains(value)
        np.testing.assert_equal(space.flatten(value), row)
        np.testing.assert_equal(space.unflatten(row), value)
        np.testing.assert_equal(back, value)


def test_flat_layout():
    value = (2, {"b": np.array([[0.1, 0.2], [0.3, 0.4]]), "a": 0})
    assert NESTED.flatten(value).tolist() == [0, 0, 1, 1, 0, 0.1, 0.2, 0.3, 0.4]
    assert Discrete(2).flatten(True).tolist() == [0, 1]
    assert Discrete(2).flatten_n([False, True]).tolist() == [[1, 0], [0, 1]]
    assert list(Dict(OrderedDict(b=Discrete(1), a=Discrete(1))).spaces) == ["b", "a"]


def test_box_keeps_array_bounds_and_dtypes():
    box = Box(np.array([0, 0]), np.array([3, 3]))
    assert box.low.dtype.kind == "i" and repr(box) == "Box(2,)"
    assert box.flatten(np.float32([1, 2])).dtype == np.float32


def test_what_only_crashed_in_rllab_works():
    half_open = Box([0, -np.inf, -np.inf, 0], [np.inf, 0, np.inf, 1])
    assert all(half_open.contains(half_open.sample()) for _ in range(20))
    assert Box(0, 1, (2,)).contains([0, 1])
    assert Box(0, 1, (2,)) not in (Box(0, 1, (1,)), Box(0, 1, (3,)), Box(0, 2, (2,)))
    assert len({Box(0, 1, (2,)), Box(0, 1, (2,)), NESTED}) == 2
    assert not Product(Discrete(2), Discrete(2)).contains((1,))


def test_weighted_sample_takes_one_draw():
    np.random.seed(1)
    draws = np.random.rand(50)
    np.random.seed(1)
    chosen = [Discrete(3).weighted_sample([0.2, 0.3, 0.1]) for _ in draws]
    assert chosen == [int(draw > 0.2) + int(draw > 0.5) for draw in draws]


def test_gymnasium_spaces_convert():
    pairs = [("z", spaces.Discrete(2)), ("a", spaces.Tuple([spaces.MultiDiscrete([2, 3])]))]
    expected = Dict([("z", Discrete(2)), ("a", Product(Product(Discrete(2), Discrete(3))))])
    assert convert_gym_space(spaces.Dict(pairs)) == expected
    assert convert_gym_space(spaces.MultiBinary(3)) == Box(0, 1, (3,))
    assert convert_gym_space(NESTED) is NESTED


def test_mistakes_are_named():
    with pytest.raises(NotImplementedError, match="no space like Text"):
        convert_gym_space(spaces.Text(4))
    with pytest.raises(UsageError, match="differ in shape"):
        Box(np.zeros(2), np.ones(3))
    with pytest.raises(UsageError, match="flattened already"):
        Dict({"a": Discrete(2)}).flatten(np.zeros(2))
