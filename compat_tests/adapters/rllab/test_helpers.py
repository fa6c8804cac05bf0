"""The small modules under rllab.misc."""

import operator
import pickle
import random

import numpy as np
import pytest
import scipy.signal

from gymport.adapters.rllab import Discrete
from gymport.adapters.rllab.api import console, ext, seeding, special, tensor_utils
from gymport.common.errors import MissingDependency


@pytest.mark.parametrize("shape", [(9,), (9, 2)])
def test_discounted_sums_are_those_of_the_filter_that_rllab_used(shape):
    x = np.random.default_rng(0).normal(size=shape)
    expected = np.flip(scipy.signal.lfilter([1], [1, -0.9], np.flip(x, 0), axis=0), 0)
    np.testing.assert_allclose(special.discount_cumsum(x, 0.9), expected, rtol=1e-13)


def test_special_functions():
    assert special.discount_return([1, 2, 4], 0.5) == 3
    assert special.cat_perplexity(special.softmax(np.zeros((1, 4)))) == pytest.approx([4])
    assert special.explained_variance_1d(np.zeros(2), np.ones(2)) == 1
    assert special.explained_variance_1d(np.arange(2), np.ones(2)) == 0
    assert special.explained_variance_1d([0, 1], [0, 2]) == pytest.approx(0.75)
    assert Discrete(2).weighted_sample_n(np.array([[0, 1], [1, 0], [0, 0]])).tolist() == [1, 0, 1]
    decay = special.rk4(lambda y, t, rate: -rate * y, 1.0, np.linspace(0, 1, 20), 2)
    assert decay[-1] == pytest.approx(np.exp(-2), rel=1e-5)


def test_joined_paths_stay_lined_up():
    paths = [{"a": np.array([1, 2])}, {}, {"deep": {"hit": np.array([True])}}]
    joined = tensor_utils.concat_tensor_dict_list(paths, lengths=[2, 1, 1])
    np.testing.assert_equal(joined["a"], [1, 2, np.nan, np.nan])
    assert joined["deep"]["hit"].tolist() == [False, False, False, True]
    assert tensor_utils.concat_tensor_dict_list(paths) == {}
    ragged = tensor_utils.concat_tensor_dict_list([{"a": np.ones((1, 2))}, {"a": np.ones((2, 3))}])
    assert [len(row) for row in ragged["a"]] == [2, 3, 3]


def test_tensor_utilities():
    arrays = [np.arange(6).reshape(2, 3), np.array([7])]
    flat = tensor_utils.flatten_tensors(arrays)
    np.testing.assert_equal(tensor_utils.unflatten_tensors(flat, [(2, 3), (1,)]), arrays)
    tree = {"a": np.array([1, 2]), "deep": {"b": np.array([[3], [4]])}}
    steps = tensor_utils.split_tensor_dict_list(tree)
    np.testing.assert_equal(tensor_utils.stack_tensor_dict_list(steps), tree)
    padded = tensor_utils.pad_tensor_dict(tree, 3, mode="last")
    assert padded["deep"]["b"].tolist() == [[3], [4], [4]]
    np.testing.assert_equal(tensor_utils.truncate_tensor_dict(padded, 2), tree)
    assert tensor_utils.pad_tensor_n([np.ones(1), np.ones(2)], 2).tolist() == [[1, 0], [1, 1]]
    assert len(tensor_utils.concat_tensor_dict_list_subsample([tree, tree], 0.3)["a"]) == 2
    assert tensor_utils.stack_tensor_list([[1], [1, 2]]).shape == (2,)


def test_ext():
    assert ext.extract([{"a": 1}, {"a": 2}], "a") == ([1, 2],)
    assert ext.compact({"a": None, "b": 0}) == {"b": 0}
    assert ext.scanl(operator.sub, [1, 2], 10) == [9, 7]
    assert ext.scanr(operator.sub, [1, 2, 3]) == [3, -1, 2]
    assert sorted(ext.shuffled(range(9))) == list(range(9))
    settings = pickle.loads(pickle.dumps(ext.AttrDict(a=1)))
    settings.b = 2
    assert settings == {"a": 1, "b": 2} and settings.a == 1
    mean = ext.sliced_fun(lambda x, shift: (x.mean() + shift,), 3)
    assert mean([np.arange(10.0)], [1]) == pytest.approx((5.5,))
    batches = ext.iterate_minibatches_generic([np.arange(5)], 2, shuffle=True)
    assert sorted(np.concatenate([batch[0] for batch in batches])) == list(range(5))


def test_graph_builders_refuse_when_called():
    with pytest.raises(MissingDependency, match="new_tensor_variable builds a Theano"):
        Discrete(2).new_tensor_variable("action", extra_dims=1)


def test_console(tmp_path, capsys):
    assert console.colorize("x", "red", bold=True) == "\x1b[31;1mx\x1b[0m"
    console.tee_log(tmp_path / "log")("kept")
    with console.Message("working"):
        pass
    assert (tmp_path / "log").read_text() == "kept\n" and "done in" in capsys.readouterr().out


def test_set_seed_starts_separate_streams():
    seeding.set_seed(4294967294 + 3)
    expected = np.random.RandomState(3).rand()
    seeding.next_env_seed()
    assert seeding.get_seed() == 3 and random.random() == random.Random(3).random()
    assert seeding.weight_rng().rand() == np.random.rand() == expected
