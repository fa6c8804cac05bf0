"""Builds many small seeded graphs, and writes what each one gives. It runs on TensorFlow 1.15 too.

Usage: graphs.py OUTPUT.json

Each case is an expression. Its entry holds the names of its variables, and sums over its values and
gradients. As far as its group promises, it also holds the seeds that a random op would get after
the case and after its gradients.
graphs.json is what TensorFlow 1.15.0 wrote.
"""
import json
import sys

import numpy as np
import tensorflow as tf

SAME_SEEDS = """
tf.random_uniform([3])
tf.random_uniform([3], 0, 5)
tf.random_uniform([3], 0.0, 1.0)
tf.random_uniform([3], -1, 1)
tf.random_uniform([3], 0, 9, tf.int32)
tf.random_uniform(tf.shape(x), dtype=tf.float32)
tf.random_uniform(tf.stack([tf.shape(x)[0]]), minval=0, maxval=3, dtype=tf.int64)
tf.random_normal(tf.shape(x)) + x
tf.random_normal((tf.shape(x)[0], 2))
tf.truncated_normal([2, 3])
tf.multinomial(x, 2)
tf.random.categorical(x, 2)
tf.random_shuffle(tf.range(9))
tf.random_gamma([3], 2.0)
tf.random_crop(fixed, [2, 2])
tf.nn.dropout(x, 0.6)
tf.nn.dropout(fixed, rate=0.25)
tf.nn.dropout(x, 1.0)
tf.nn.dropout(x, tf.constant(1.0))
tf.nn.dropout(x, tf.placeholder_with_default(0.5, []))
tf.nn.dropout(x, 0.5, noise_shape=[1, 4])
tf.layers.dropout(x, 0.3, training=True)
tf.layers.dropout(x, 0.3, training=flag)
layers.dropout(x, 0.7)
tf.Variable(tf.random_normal([3]))
tf.Variable(0.5, dtype=tf.float32) * x
tf.Variable(tf.Variable([1.0]).initialized_value())
tf.get_variable("a", [4, 3])
tf.get_variable("a", [4, 3], use_resource=True) * 2
tf.get_variable("a", initializer=np.ones(3, "f"))
tf.get_variable("a", [40, 30], initializer=tf.zeros_initializer())
tf.get_variable("a", [3], initializer=tf.zeros_initializer)
tf.get_variable("a", [40, 30], initializer=tf.ones_initializer())
tf.get_variable("a", [3], initializer=tf.constant_initializer(0.1))
tf.get_variable("a", [3], initializer=tf.random_uniform_initializer())
tf.get_variable("a", [3], initializer=tf.random_uniform_initializer(-0.1, 0.1))
tf.get_variable("a", [3], initializer=tf.random_normal_initializer())
tf.get_variable("a", [3], initializer=tf.truncated_normal_initializer())
tf.get_variable("a", [4, 3], initializer=tf.orthogonal_initializer())
tf.get_variable("a", [4, 3], initializer=tf.variance_scaling_initializer())
tf.get_variable("a", [4, 3], initializer=tf.glorot_normal_initializer())
tf.get_variable("a", [4, 3], initializer=tf.uniform_unit_scaling_initializer())
tf.get_variable("a", [4, 3], initializer=layers.variance_scaling_initializer())
tf.get_variable("a", [4, 3], initializer=layers.xavier_initializer(False))
tf.get_variable("a", [3], initializer=lambda shape, **more: tf.random_normal(shape))
[tf.get_variable("a", [3], regularizer=tf.nn.l2_loss), tf.losses.get_regularization_loss()]
[tf.get_variable("a", [3], regularizer=tf.nn.l2_loss), tf.get_collection("regularization_losses")]
layers.apply_regularization(layers.l1_l2_regularizer(0.1, 0.2), [w])
x + row
x + 1
x - y
x - row
fixed - fixed * 2
1 - x
x * y
x * row
2 * x
fixed * fixed
x / y
x / 2
fixed / row
-x
x ** 2
y ** x
x % y
x // y
tf.div(x, y)
tf.add_n([x, y])
tf.maximum(x, y)
tf.minimum(x, 0.1)
tf.maximum(fixed, row)
tf.squared_difference(x, y)
tf.clip_by_value(x, -0.5, 0.5)
tf.clip_by_norm(x, 0.5)
tf.global_norm([x, w])
tf.norm(x)
tf.norm(x, axis=1)
tf.where(x > 0, x, y)
tf.where(tf.abs(x) < 1, tf.square(x), tf.abs(x))
tf.where(column > 0, x, y)
tf.exp(x)
tf.log(y)
tf.log1p(y)
tf.sqrt(y)
tf.rsqrt(y)
tf.square(x)
tf.abs(x)
tf.sign(x)
tf.reciprocal(y)
tf.sin(x) + tf.cos(x)
tf.atanh(tf.tanh(x))
tf.lgamma(y)
tf.sigmoid(x)
tf.log_sigmoid(x)
tf.nn.relu(x)
tf.nn.relu6(x)
tf.nn.elu(x)
tf.nn.selu(x)
tf.nn.leaky_relu(x)
tf.nn.softplus(x)
tf.nn.softsign(x)
tf.nn.softmax(x)
tf.nn.softmax(steps)
tf.nn.softmax(steps, axis=1)
tf.nn.log_softmax(x)
tf.nn.l2_normalize(x, 1)
tf.nn.l2_loss(x)
tf.nn.moments(x, [0])
tf.nn.moments(x, [1], keep_dims=True)
tf.nn.bias_add(x, row)
tf.nn.xw_plus_b(x, w, row)
tf.nn.top_k(x, 2)[0]
tf.nn.embedding_lookup(w, index)
tf.nn.softmax_cross_entropy_with_logits(logits=x, labels=y)
tf.nn.softmax_cross_entropy_with_logits_v2(logits=x, labels=y)
tf.nn.sparse_softmax_cross_entropy_with_logits(logits=x, labels=index)
tf.nn.sigmoid_cross_entropy_with_logits(logits=x, labels=y)
tf.losses.mean_squared_error(x, y)
tf.losses.huber_loss(x, y)
tf.losses.softmax_cross_entropy(y, x)
tf.losses.sparse_softmax_cross_entropy(index, x)
tf.reduce_sum(x)
tf.reduce_sum(x, 1)
tf.reduce_sum(x, -1, keep_dims=True)
tf.reduce_sum(x, [0, 1])
tf.reduce_sum(fixed)
tf.reduce_sum(fixed, 1)
tf.reduce_sum(unranked)
tf.reduce_sum(unranked, -1)
tf.reduce_mean(x)
tf.reduce_mean(column)
tf.reduce_mean(x, 1)
tf.reduce_mean(x, 0, keep_dims=True)
tf.reduce_mean(fixed)
tf.reduce_mean(fixed, 1)
tf.reduce_max(x)
tf.reduce_max(x, -1, keep_dims=True)
tf.reduce_min(x, 1)
tf.reduce_max(fixed, 1)
tf.reduce_prod(x, 1)
tf.reduce_logsumexp(x, 1)
tf.reduce_logsumexp(fixed, 1, keep_dims=True)
tf.math.reduce_std(x)
tf.cumsum(x, 1)
tf.cumprod(y)
tf.argmax(x, 1)
tf.matmul(x, w)
tf.matmul(x, y, transpose_a=True)
tf.matmul(steps, steps, transpose_b=True)
tf.tensordot(steps, w, 1)
tf.einsum("ij,jk->ik", x, w)
tf.einsum("bij,jk->bik", steps, w)
tf.matrix_diag(x)
tf.matrix_diag_part(w)
tf.diag(row)
tf.trace(w)
tf.eye(3)
tf.transpose(x)
tf.transpose(steps, [1, 0, 2])
tf.reshape(x, [-1])
tf.reshape(fixed, [-1])
tf.reshape(steps, tf.stack([tf.shape(steps)[0], -1]))
tf.expand_dims(x, 1)
tf.squeeze(x[:, :1], 1)
x[:, 0]
x[:, None]
fixed[1:, :2]
x[index[0]]
tf.slice(x, [0, 1], [-1, 2])
tf.concat([x, y], 1)
tf.concat([x, y], -1)
tf.concat([fixed, fixed], 0)
tf.split(x, 2, 1)
tf.split(x, 2, 1)[0]
tf.split(x, [1, 3], 1)
tf.stack([x, y], 1)
tf.unstack(x, axis=1)[0]
tf.tile(x, [2, 1])
tf.tile(row[None], [tf.shape(x)[0], 1])
tf.pad(x, [[0, 0], [1, 1]])
tf.reverse(x, [1])
tf.gather(x, index)
tf.gather(w, index)
tf.gather_nd(x, tf.stack([tf.range(3), index], 1))
tf.boolean_mask(x, column > 0)
tf.dynamic_partition(x, tf.cast(column > 0, tf.int32), 2)
tf.one_hot(index, 4)
tf.one_hot(index, 4, 1.0, 0.0)
tf.sequence_mask(index, 4)
tf.range(tf.shape(x)[0])
tf.range(3, dtype=tf.float32)
tf.linspace(0.0, 1.0, 5)
tf.zeros([3]) + tf.ones([3])
tf.zeros([40, 30])
tf.zeros(tf.shape(x))
tf.ones((tf.shape(x)[0], 2))
tf.zeros([2, tf.shape(x)[0], tf.shape(x)[1], 3])
np.sum([x, y * 2])
np.ones(4, "f") * x
tf.zeros_like(x)
tf.zeros_like(fixed)
tf.ones_like(x)
tf.ones_like(fixed)
tf.fill(tf.shape(x), 2.0)
tf.size(x)
tf.cast(x, tf.float64)
tf.to_float(index) / 255
index / 2
tf.equal(index, 1) & (index > 0)
tf.identity(x) + tf.stop_gradient(y)
tf.check_numerics(x, "x")
tf.py_func(lambda a: np.sin(a), [x], tf.float32)
tf.cond(flag, lambda: x * 2, lambda: y)
tf.cond(flag, lambda: tf.random_normal([3]), lambda: column)
tf.case([(flag, lambda: x)], lambda: y)
tf.while_loop(lambda i, a: i < 3, lambda i, a: (i + 1, tf.tanh(tf.matmul(a, w))), [0, x])[1]
tf.scan(lambda a, b: tf.tanh(tf.matmul(a, w) + b), steps, initializer=steps[0])
tf.scan(lambda a, b: a + b, x)
tf.map_fn(tf.tanh, x)
tf.foldl(lambda a, b: a + b, x)
tf.gradients(tf.reduce_mean(tf.tanh(tf.matmul(x, w)) ** 2), w)
tf.gradients(tf.reduce_sum(tf.nn.softmax(tf.nn.relu(x + row)) * y, 1), row)
tf.gradients(x * y, x, grad_ys=y)
tf.gradients(tf.reduce_mean(tf.log(y / tf.exp(row)) + (x - row) ** 2 / (2 * y + 1e-8)), row)
tf.gradients(tf.reduce_sum(tf.nn.log_softmax(tf.nn.elu(tf.matmul(fixed, w))) * fixed, -1), w)
tf.gradients(tf.reduce_max(tf.minimum(tf.sigmoid(x + row), 0.5)[:, 1:], 1), row)
tf.reshape(x[0, 0], []) * tf.cast(fixed, tf.float32)
tf.cast(fixed, tf.float64) * tf.cast(y, tf.float64) ** tf.cast(fixed, tf.float64)
tf.assign(w, w * 2).op
tf.assign_add(row, row).op
tf.group(tf.assign(w, w), tf.no_op())
tf.global_variables_initializer()
tf.is_variable_initialized(w)
tf.report_uninitialized_variables().op
tf.assert_equal(x, x)
tf.Assert(flag, [x])
tf.train.get_or_create_global_step()
tf.train.exponential_decay(0.1, index[0], 10, 0.5)
tf.train.ExponentialMovingAverage(0.9).apply([w, row])
tf.train.Saver() and x
tf.summary.merge([tf.summary.scalar("a", row[0]), tf.summary.histogram("b", x)]).op
trained(tf.train.GradientDescentOptimizer(0.1))
trained(tf.train.MomentumOptimizer(0.1, 0.9))
trained(tf.train.AdamOptimizer(0.1))
trained(tf.train.RMSPropOptimizer(0.1))
trained(tf.train.AdagradOptimizer(0.1))
trained(tf.train.AdadeltaOptimizer(0.1))
trained(tf.contrib.opt.NadamOptimizer(0.1))
trained(tf.contrib.opt.AdamWOptimizer(0.05, 0.1))
trained(tf.contrib.opt.MomentumWOptimizer(0.05, 0.1, 0.9))
tf.layers.dense(x, 3, tf.tanh)
tf.layers.dense(steps, 3)
tf.layers.dense(x, 3, kernel_regularizer=layers.l2_regularizer(0.1))
[tf.layers.dense(x, 3, name="a"), tf.layers.dense(y, 3, name="a", reuse=True)]
tf.layers.flatten(x)
tf.layers.flatten(image)
tf.layers.flatten(fixed)
tf.layers.flatten(column)
tf.layers.conv1d(steps, 2, 2)
tf.layers.conv2d(image, 2, 3, activation=tf.nn.relu)
tf.layers.conv2d(image, 2, 3, 2, "same")
tf.layers.conv2d_transpose(image, 2, 3)
tf.layers.max_pooling2d(image, 2, 2)
tf.layers.average_pooling2d(image, 2, 2)
tf.nn.conv2d(image, tf.get_variable("a", [3, 3, 2, 2]), [1, 1, 1, 1], "SAME")
tf.nn.max_pool(image, [1, 2, 2, 1], [1, 2, 2, 1], "SAME")
updated(tf.layers.batch_normalization(x))
updated(tf.layers.batch_normalization(x, training=True))
updated(tf.layers.batch_normalization(x, training=flag, momentum=0.5, scale=False))
updated(tf.layers.batch_normalization(steps, 1, training=flag))
updated(tf.layers.batch_normalization(steps, [1, 2], training=True))
updated(tf.layers.batch_normalization(image))
updated(tf.layers.batch_normalization(image, training=True, center=False))
updated(tf.layers.batch_normalization(image, training=flag))
updated(layers.batch_norm(x, is_training=flag))
updated(layers.batch_norm(x, updates_collections=None, scale=True))
updated(layers.batch_norm(image))
layers.fully_connected(x, 3)
layers.fully_connected(x, 3, weights_regularizer=layers.l2_regularizer(0.1))
layers.convolution2d(image, 2, 3, 2)
layers.max_pool2d(image, 2)
layers.flatten(image)
layers.layer_norm(x, center=True, scale=True)
tf.contrib.slim.stack(x, tf.contrib.slim.fully_connected, [3, 2])
tf.keras.layers.Dense(3, "relu", kernel_initializer=tf.keras.initializers.he_normal())(x)
rnn.BasicRNNCell(4)(x, y)
rnn.GRUCell(4)(x, y)
rnn.BasicLSTMCell(4)(x, (x, y))
rnn.LSTMCell(4, use_peepholes=True)(x, (x, y))
rnn.LayerNormBasicLSTMCell(4)(x, (x, y))
rnn.OutputProjectionWrapper(rnn.GRUCell(4), 2)(x, y)
rnn.InputProjectionWrapper(rnn.GRUCell(4), 2)(x, y)
rnn.DropoutWrapper(rnn.GRUCell(4), 0.5)(x, y)
rnn.GRUCell(4).zero_state(tf.shape(x)[0], tf.float32)
rnn.static_rnn(rnn.GRUCell(2), [x, y], dtype=tf.float32)
tf.nn.dynamic_rnn(tf.nn.rnn_cell.GRUCell(2), steps, dtype=tf.float32)
tf.nn.dynamic_rnn(rnn.BasicLSTMCell(2), steps, index, dtype=tf.float32)
tf.nn.dynamic_rnn(rnn.MultiRNNCell([rnn.LSTMCell(2), rnn.LSTMCell(2)]), steps, dtype=tf.float32)
tried(tf.distributions.Normal(x, y))
tried(ds.Categorical(x))
tried(ds.Bernoulli(x))
ds.Normal(x, y).kl_divergence(ds.Normal(y, y))
""".strip().splitlines()

SAME_SEEDS_UNTIL_GRADIENTS = """
tf.clip_by_global_norm([x, y], 0.5)
tf.gather(x, [0, 2], axis=1)
tried(ds.Uniform(x, x + y))
tried(ds.Beta(y, y + 1))
ds.MultivariateNormalDiag(x, y).sample()
ds.MultivariateNormalDiag(x, y).sample(2)
ds.MultivariateNormalDiag(x, y).log_prob(y)
ds.MultivariateNormalDiag(x, y).entropy()
ds.MultivariateNormalDiag(tf.zeros(4), tf.ones(4)).log_prob(x)
ds.MultivariateNormalDiag(tf.zeros(4), tf.ones(4)).sample(tf.shape(x)[0])
tried(ds.MultivariateNormalDiag(x, y))
tried(ds.MultivariateNormalDiag(x, tf.exp(row)))
tried(ds.MultivariateNormalDiag(fixed, tf.exp(fixed)))
ds.kl_divergence(ds.MultivariateNormalDiag(x, y), ds.MultivariateNormalDiag(y, y + 1))
""".strip().splitlines()

OTHER_SEEDS = """
ds.MultivariateNormalDiag(x, y).batch_shape_tensor()
ds.MultivariateNormalDiag(x, scale_identity_multiplier=2.0).log_prob(y)
moments(ds.MultivariateNormalDiag(x, y))
moments(ds.MultivariateNormalTriL(x, w + 3 * tf.eye(4)))
ds.kl_divergence(ds.MultivariateNormalTriL(x, w + 3 * tf.eye(4)), ds.MultivariateNormalDiag(y, y))
ds.MultivariateNormalFullCovariance(x, tf.matmul(w, w, True) + tf.eye(4)).log_prob(y)
ds.Independent(ds.Normal(x, y), 1).log_prob(y)
ds.Independent(ds.Normal(x, y), 1).sample(2, seed=1)
ds.OneHotCategorical(x).sample(2, seed=1)
ds.OneHotCategorical(x).log_prob(tf.one_hot(index, 4))
ds.RelaxedOneHotCategorical(0.5, x).sample(2, seed=1)
ds.RelaxedOneHotCategorical(0.5, x).log_prob(tf.nn.softmax(y))
ds.TransformedDistribution(ds.Normal(x, y), bs.Exp()).log_prob(y)
ds.ConditionalTransformedDistribution(ds.MultivariateNormalDiag(x, y), bs.Sigmoid()).sample(seed=1)
ds.TransformedDistribution(ds.Normal(x, y), bs.AffineScalar(1.0, 0.5)).entropy()
ds.TransformedDistribution(ds.Normal(x, y), bs.Exp()).cdf(y)
bs.AffineScalar(1.0, 0.5).forward_log_det_jacobian(y, 0)
bs.Affine(row, scale_diag=row + 3).forward_log_det_jacobian(y, 1)
layers.embed_sequence(index, 5, 2, initializer=tf.random_normal_initializer(seed=1))
tf.keras.losses.cosine_similarity(x, y)
tf.keras.layers.BatchNormalization()(x)
tf.keras.layers.LayerNormalization()(steps)
tf.keras.layers.SimpleRNN(2, kernel_initializer="ones", recurrent_initializer="ones")(steps)
tf.keras.backend.categorical_crossentropy(y, tf.nn.softmax(x))
tf.contrib.opt.AdamWOptimizer(0.5, 0.0).minimize(tf.reduce_sum(w + row), decay_var_list=[w])
mapped(bs.Softplus())
mapped(bs.Invert(bs.Exp()))
mapped(bs.Permute([1, 2, 0, 3]))
mapped(bs.Affine(row, scale_diag=row + 3))
mapped(bs.Affine(row, 2.0, scale_tril=w))
mapped(bs.Chain([bs.Sigmoid(), bs.AffineScalar(1.0, 0.5), bs.Identity()]))
mapped(bs.RealNVP(2, lambda kept, size: (kept, tf.tanh(kept))))
""".strip().splitlines()

GROUPS = {2: SAME_SEEDS, 1: SAME_SEEDS_UNTIL_GRADIENTS, 0: OTHER_SEEDS}


def inputs():
    """The names that a case may use. Only `fixed`, `w` and `row` have a shape that is all known."""
    random = np.random.RandomState(0)

    def normal(*shape):
        return random.randn(*shape).astype("f")

    def fed(values):
        return tf.placeholder_with_default(values, (None,) + values.shape[1:])

    return dict(
        x=fed(normal(3, 4)),
        y=fed(np.abs(normal(3, 4)) + 0.5),
        column=fed(normal(3)),
        steps=fed(normal(3, 2, 4)),
        image=fed(normal(2, 4, 4, 2)),
        fixed=tf.placeholder_with_default(normal(3, 4), (3, 4)),
        unranked=tf.placeholder_with_default(normal(3, 4), None),
        index=fed(np.array([2, 0, 1], "i")),
        flag=tf.placeholder_with_default(True, []),
        w=tf.Variable(normal(4, 4), name="w"),
        row=tf.Variable(normal(4), name="row"),
    )


def tools(given):
    def trained(optimizer):
        loss = tf.nn.l2_loss(tf.matmul(given["x"], given["w"]))
        return optimizer.minimize(loss)

    def updated(outputs):
        return [outputs, tf.group(*tf.get_collection(tf.GraphKeys.UPDATE_OPS))]

    def tried(distribution):
        sample = distribution.sample()
        return [sample, distribution.log_prob(sample), distribution.entropy()]

    def moments(distribution):
        return [distribution.mean(), distribution.stddev(), distribution.covariance()]

    def mapped(bijector):
        y = given["y"]
        back = tf.identity(bijector.forward(y))
        volumes = bijector.forward_log_det_jacobian(y, 1), bijector.inverse_log_det_jacobian(back, 1)
        return [back, bijector.inverse(back)] + [tf.zeros(3) + volume for volume in volumes]

    ds = tf.contrib.distributions
    return dict(locals(), np=np, tf=tf, layers=tf.contrib.layers, rnn=tf.contrib.rnn, bs=ds.bijectors)


def next_seed():
    return tf.get_seed(None)[1]


def digest(value):
    """The shape, and a sum in which each place has its own weight."""
    flat = np.ravel(value).astype(float)
    return [list(np.shape(value)), float("%.7g" % flat.dot(np.cos(np.arange(flat.size))))]


def build(case):
    tf.set_random_seed(5)
    given = inputs()
    results = tf.nest.flatten(eval(case, dict(given, **tools(given))))
    seeds = [next_seed()]
    tensors = [tf.convert_to_tensor(x) for x in results if not isinstance(x, tf.Operation)]
    sources = [x for x in given.values() if isinstance(x, tf.Tensor) and x.dtype.is_floating]
    sources += tf.trainable_variables()
    smooth = [x for x in tensors if x.dtype.is_floating]
    slopes = tf.gradients(smooth, sources) if smooth else []
    seeds.append(next_seed())
    tensors += [tf.convert_to_tensor(slope) for slope in slopes if slope is not None]
    return seeds, tensors, [x for x in results if isinstance(x, tf.Operation)]


def record(case, seeds_kept):
    plain = tf.ConfigProto(intra_op_parallelism_threads=1, inter_op_parallelism_threads=1)
    plain.graph_options.rewrite_options.disable_meta_optimizer = True  # It only costs time here.
    with tf.Graph().as_default(), tf.Session(config=plain) as session:
        seeds, tensors, updates = build(case)
        session.run(tf.global_variables_initializer())
        values = session.run(tensors)
        for _ in range(2 if updates else 0):
            session.run(updates)
        variables = sorted(tf.global_variables(), key=lambda variable: variable.name)
        names = [variable.op.name for variable in variables]
        values += session.run(variables) if updates else []
    return dict(seeds=seeds[:seeds_kept], variables=" ".join(names), values=list(map(digest, values)))


if __name__ == "__main__":
    entries = [(case, record(case, kept)) for kept, cases in GROUPS.items() for case in cases]
    with open(sys.argv[1], "w") as file:
        file.write("{\n%s\n}\n" % ",\n".join(json.dumps(dict([x]))[1:-1] for x in entries))
