"""Tests that need TensorFlow as version 1. test_version_1_slow.py runs them in one new process."""

import importlib
import json
import multiprocessing
import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf

from gymport.adapters import legacy_imports
from gymport.adapters.hook.reading.clues.tensorflow import TENSORFLOW
from gymport.adapters.providers.tensorflow.provider import PROVIDER
from gymport.common.errors import MissingDependency

DATA = Path(__file__).parents[3] / "data" / "tensorflow"
CHECKPOINT = str(DATA / "plain_pg_checkpoint" / "model")
GRAPHS = runpy.run_path(str(DATA / "graphs.py"))
RECORDED = json.loads((DATA / "graphs.json").read_text())
A, B = np.float32([[1, 2], [3, 4]]), np.float32([[0, 1], [1, 0]])


@pytest.fixture
def session():
    with tf.Graph().as_default(), tf.Session() as session:
        yield session


@pytest.mark.parametrize(
    ("case", "seeds"), [(case, n) for n, cases in GRAPHS["GROUPS"].items() for case in cases]
)
def test_a_seeded_graph_gives_what_1_15_gave(case, seeds):
    ours, theirs = GRAPHS["record"](case, seeds), RECORDED[case]
    assert (ours["seeds"], ours["variables"]) == (theirs["seeds"], theirs["variables"])
    for (shape, total), (old_shape, old_total) in zip(
        ours["values"], theirs["values"], strict=True
    ):
        assert shape == old_shape
        assert total == pytest.approx(old_total, rel=2e-5, abs=2e-5)


@pytest.mark.parametrize(
    ("early", "expected"),
    [
        ("tf.pack([A, B])", np.stack([A, B])),
        ("tf.unpack(A)[1]", A[1]),
        ("tf.sub(tf.mul(A, B), tf.neg(tf.inv(A)))", A * B + 1 / A),
        ("tf.select(B > 0, A, B)", A * B),
        ("tf.concat(1, [A, B])", np.hstack([A, B])),
        ("tf.concat(tf.constant(0), values=[A, B])", np.vstack([A, B])),
        ("tf.concat(concat_dim=1, values=[A, B])", np.hstack([A, B])),
        ("tf.split(1, 2, A)[1]", A[:, 1:]),
        ("tf.split(split_dim=0, num_split=2, value=A)[1]", A[1:]),
        ("tf.reverse(A, [False, True])", A[:, ::-1]),
        ("tf.batch_matmul(A[None], A[None], adj_y=True)[0]", A @ A.T),
        ("tf.batch_matrix_diag_part(A)", [1, 4]),
        ("tf.nn.sigmoid_cross_entropy_with_logits(A, B)", np.logaddexp(0, A) - A * B),
        ("tf.nn.sigmoid_cross_entropy_with_logits(A, targets=B)", np.logaddexp(0, A) - A * B),
        ("tf.nn.softmax_cross_entropy_with_logits(A, B)", np.logaddexp(0, [-1, 1])),
        ("tf.nn.sparse_softmax_cross_entropy_with_logits(A, [1, 0])", np.logaddexp(0, [-1, 1])),
    ],
)
def test_spellings_from_before_1_0(session, early, expected):
    np.testing.assert_allclose(session.run(eval(early)), expected, rtol=1e-6)


def test_early_summaries_reach_a_file(session, tmp_path):
    tf.scalar_summary("mean loss", 3.0)
    with tf.train.SummaryWriter(str(tmp_path)) as writer:
        writer.add_summary(session.run(tf.merge_all_summaries()))
    (file,) = tmp_path.iterdir()
    (value,) = [x for event in tf.train.summary_iterator(str(file)) for x in event.summary.value]
    assert (value.tag, value.simple_value) == ("mean loss", 3.0)


def test_each_way_to_import_a_module_gives_the_same_one():
    for name in (
        "train",
        "nn",
        "nn.rnn_cell",
        "layers",
        "compat.v1",
        "contrib.layers",
        "keras.backend",
    ):
        assert importlib.import_module(f"tensorflow.{name}") is eval(f"tf.{name}")
    from tensorflow.contrib.layers.python.layers import fully_connected, utils
    from tensorflow.contrib.layers.python.layers.initializers import xavier_initializer

    assert fully_connected is tf.contrib.layers.fully_connected and utils.smart_cond
    assert xavier_initializer is tf.contrib.layers.xavier_initializer
    assert tf.compat.v1.layers is tf.layers
    assert tf.__version__ == "1.15.0" and type(tf.constant(0)) is tf.Tensor


def test_every_mirror_module_loads():
    for name, _ in PROVIDER.module_files():
        assert importlib.import_module(name)


def test_the_signs_of_version_1_are_names_that_version_2_lacks():
    def exists(root, name):
        for part in name.split(".")[1:]:
            root = vars(root).get(part) if root else None
        return root is not None

    for name in TENSORFLOW.firm["<2"]:
        assert exists(tf, name) and not exists(tf.compat.v2, name), name


def test_a_name_that_is_lacking_fails_at_its_use():
    from tensorflow.contrib.cudnn_rnn.python.layers import CudnnLSTM
    from tensorflow.contrib.rnn import NASCell
    from tensorflow.examples.tutorials.mnist import input_data

    for use, name in [(NASCell, "rnn.NASCell"), (CudnnLSTM, "CudnnLSTM"), (input_data, "mnist")]:
        with pytest.raises(MissingDependency, match=name):
            use(3)
    with pytest.raises(AttributeError, match="renorm"):
        tf.layers.batch_normalization(tf.zeros([1, 1]), renorm=True)


def test_functions_are_pickled_under_the_names_that_1_15_gave_them():
    for function in tf.nn.tanh, tf.nn.softplus, tf.nn.leaky_relu, tf.concat, tf.random_uniform:
        assert pickle.loads(pickle.dumps(function)) is function
    assert pickle.loads(b"ctensorflow.python.ops.gen_math_ops\ntanh\n.") is tf.nn.tanh
    for value in tf.zeros_initializer(), tf.float32, tf.train.AdamOptimizer, tf.contrib.rnn.GRUCell:
        assert type(pickle.loads(pickle.dumps(value))) is type(value)


def test_a_checkpoint_of_1_15_restores_into_a_graph_that_is_built_anew(session):
    with tf.variable_scope("critic"):
        tf.layers.dense(tf.placeholder(tf.float32, [None, 4]), 24)
    tf.train.Saver().restore(session, CHECKPOINT)
    stored = tf.train.load_variable(CHECKPOINT, "critic/dense/kernel")
    np.testing.assert_array_equal(session.run("critic/dense/kernel:0"), stored)


def test_a_checkpoint_of_1_15_restores_with_its_own_graph_and_trains_on(session):
    tf.train.import_meta_graph(f"{CHECKPOINT}.meta").restore(session, CHECKPOINT)
    assert len(tf.global_variables()) == 26
    for variable in tf.global_variables():
        stored = tf.train.load_variable(CHECKPOINT, variable.op.name)
        np.testing.assert_array_equal(session.run(variable), stored)
    feed = {"seen:0": np.eye(4), "chosen:0": [0, 1, 0, 1], "earned:0": [1, 2, 3, 4]}
    (loss,), (update,) = tf.losses.get_losses(), tf.get_collection(tf.GraphKeys.TRAIN_OP)
    before = session.run(loss, feed)
    for _ in range(20):
        session.run(update, feed)
    assert session.run(loss, feed) < before


def test_scipy_minimises_within_bounds_and_constraints(session):
    point, height = tf.Variable([3.0, 3.0]), tf.Variable(0.0)
    goal = tf.placeholder(tf.float32)
    loss, losses = tf.reduce_sum(point**2) + (height - goal) ** 2, []
    optimizer = tf.contrib.opt.ScipyOptimizerInterface(
        loss,
        equalities=[point[0] + point[1] - 2],
        inequalities=[point[0] - 1.5],
        var_to_bounds={height: (-1, 4)},
        method="SLSQP",
    )
    session.run(tf.global_variables_initializer())
    optimizer.minimize(session, {goal: 9}, fetches=[loss], loss_callback=losses.append)
    np.testing.assert_allclose(np.hstack(session.run([point, height])), [1.5, 0.5, 4], atol=1e-4)
    assert losses[0] == 99


def test_a_staging_area_hands_a_batch_on(session):
    area = tf.contrib.staging.StagingArea([tf.float32], [(2, 2)])
    session.run(area.put([tf.constant(A)]))
    np.testing.assert_array_equal(session.run(area.get()), [A])


def test_a_conditional_bijector_in_the_style_of_1_4(session):
    kinds = tf.contrib.distributions

    class Stretch(kinds.bijectors.ConditionalBijector):
        def __init__(self):
            super().__init__(event_ndims=0, name="stretch")

        def _forward(self, x, by):
            return x * by

        def _inverse(self, y, by):
            return y / by

        def _inverse_log_det_jacobian(self, y, by):
            return -tf.log(by) + tf.zeros_like(y)

    by, unit = tf.constant(A), kinds.MultivariateNormalDiag(tf.zeros(2), tf.ones(2))
    stretched = kinds.ConditionalTransformedDistribution(unit, Stretch())
    sample = stretched.sample(2, bijector_kwargs={"by": by})
    ours = stretched.log_prob(sample, bijector_kwargs={"by": by})
    direct = kinds.MultivariateNormalDiag(tf.zeros(2), by).log_prob(sample)
    np.testing.assert_allclose(*session.run([ours, direct]), rtol=1e-5)


def test_the_inverse_of_a_flow_shares_its_variables(session):
    bijectors = tf.contrib.distributions.bijectors
    flow = bijectors.RealNVP(1, bijectors.real_nvp_default_template([3]))
    halve = bijectors.Inline(lambda x: x / 2, lambda y: y * 2, forward_min_event_ndims=0)
    chain = bijectors.Chain([halve, flow])
    back = chain.inverse(tf.identity(chain.forward(A)))
    session.run(tf.global_variables_initializer())
    np.testing.assert_allclose(session.run(back), A, rtol=1e-4)


def test_a_keras_model_learns_in_the_graph(session):
    keras = tf.keras
    layers = keras.layers.BatchNormalization(input_shape=(2,)), keras.layers.Dense(2)
    model = keras.Sequential(list(layers))
    model.compile(keras.optimizers.Adam(0.1), "mse")
    losses = model.fit(A, B, epochs=30, verbose=0).history["loss"]
    assert losses[-1] < losses[0] / 10


def drawn_in_a_graph(seed):
    with tf.Graph().as_default(), tf.Session() as session:
        tf.set_random_seed(seed)
        return session.run(tf.random_uniform([]) + tf.random_uniform([]))


def test_a_spawned_worker_draws_the_same():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply_async(drawn_in_a_graph, [3]).get(300) == drawn_in_a_graph(3)


RELEASES = json.loads((DATA / "releases.json").read_text())
# gymport counts these as the releases did only from this one on.
COUNTED_FROM = {
    "get_variable": "1.4",
    "reduce_mean(w)": "1.4",
    "moments": "1.3",
    "layer_norm": "1.3",
    "losses": "1.8",
    "clip_by_norm": "1.12",
    "log_prob(given)": "1.1",
    "ExponentialMovingAverage": "1.8",
}


@pytest.mark.parametrize(
    "case", [x for x in RELEASES if "0.12" in RELEASES[x] and "orthogonal" not in x]
)
def test_release_0_12_draws_its_own_weights(case):
    legacy_imports(pins={"tensorflow": "0.12.1"})
    ops, _, total = runpy.run_path(str(DATA / "releases.py"))["result"](case)
    if "get_variable" in case or "fully_connected" in case:
        assert ops == RELEASES[case]["0.12"][0]
    is_restored = ".sample(" not in case
    assert (total == pytest.approx(RELEASES[case]["0.12"][2], abs=3e-4)) == is_restored


@pytest.mark.parametrize("minor", range(16))
def test_each_release_counts_and_draws_as_it_did(minor):
    """Each entry is checked in its own release and in the one before, which shows the boundary."""
    result = runpy.run_path(str(DATA / "releases.py"))["result"]
    legacy_imports(pins={"tensorflow": f"1.{minor}.0"})
    for case, changed in RELEASES.items():
        known = [changed[f"1.{n}"] for n in range(minor + 1) if f"1.{n}" in changed]
        if not known or changed.keys().isdisjoint([f"1.{minor}", f"1.{minor + 1}"]):
            continue
        if minor == 2 and "contrib" in case:  # It was not recorded.
            continue
        (*counts, total), (*ours, our_total) = known[-1], result(case)
        if "orthogonal" not in case or minor >= 2:
            assert our_total == pytest.approx(total, abs=3e-4), case
        first = next((x for name, x in COUNTED_FROM.items() if name in case), "1.0")
        if "global_norm" in case:  # Nobody takes its gradient.
            assert ours[0] == counts[0]
        elif minor >= int(first[2:]) and "standardization" not in case:
            assert ours == counts, case
    legacy_imports(pins={"tensorflow": "1.15.0"})


def test_a_tensor_has_no_length():
    assert not hasattr(tf.placeholder(tf.float32, [None, 2]), "__len__")


def test_keras_has_the_classes_of_1_15():
    assert all(hasattr(tf.keras.layers, x) for x in ("LSTM", "GRU", "LSTMCell", "GRUCell"))
    assert issubclass(tf.keras.optimizers.Ftrl, tf.keras.optimizers.Optimizer)
    layers = tf.keras.layers
    inner = layers.TimeDistributed(layers.Dense(2), input_shape=(3, 4))
    parts = [layers.BatchNormalization(), layers.LayerNormalization(), layers.GaussianNoise(1.0)]
    with tf.Graph().as_default():
        model = tf.keras.Sequential([inner, *parts])
        copy = tf.keras.models.model_from_json(model.to_json())
        copy.set_weights(model.get_weights())
        inputs = np.random.RandomState(0).randn(2, 3, 4)
        np.testing.assert_array_equal(copy.predict(inputs), model.predict(inputs))
