"""What changed within TensorFlow 1. It runs on each release, and prints its entries as JSON.

A case's entry holds the ops that it takes, those that its gradient takes, and a sum over its values.
An op's seed is the number of ops before it. Each of 1.0 to 1.15 was run, and releases.json holds
the first that could run a case, and each later one where the entry changed. It has 0.12 where that
differed from 1.0.
"""
import json

import numpy as np
import tensorflow as tf

CASES = """
tf.get_variable("a", [4, 3])
tf.get_variable("a", [4, 3], initializer=tf.variance_scaling_initializer())
tf.get_variable("a", [4, 3], initializer=tf.glorot_normal_initializer())
tf.get_variable("a", [4, 3], initializer=tf.keras.initializers.he_normal(1))
tf.get_variable("a", [4, 3], initializer=tf.orthogonal_initializer())
tf.get_variable("a", [4, 3], initializer=tf.contrib.layers.variance_scaling_initializer())
tf.get_variable("a", [40, 30], initializer=tf.zeros_initializer())
tf.random_normal(tf.shape(x)) + x
tf.multinomial(x, 2)
tf.nn.dropout(x, 0.6)
tf.nn.dropout(x, tf.placeholder_with_default(0.5, []))
tf.layers.dropout(x, 0.3, training=True)
x ** 2
w * w
w - w
w + row
tf.maximum(x, y)
tf.minimum(x, 0.1)
tf.clip_by_value(x, -0.5, 0.5)
tf.clip_by_norm(x, 0.5)
tf.clip_by_global_norm([w, row], 0.5)[0][0]
tf.nn.leaky_relu(x)
tf.nn.softplus(x)
tf.nn.softmax(x)
tf.nn.log_softmax(x)
tf.nn.moments(x, [0])[1]
tf.nn.softmax_cross_entropy_with_logits(logits=x, labels=given)
tf.nn.sparse_softmax_cross_entropy_with_logits(logits=x, labels=index)
tf.losses.mean_squared_error(given, x)
tf.losses.huber_loss(given, x)
tf.reduce_sum(x, 1)
tf.reduce_sum(w, 1)
tf.reduce_mean(x)
tf.reduce_mean(w)
tf.reduce_mean(w, 1)
tf.reduce_max(x, 1)
tf.transpose(x)
tf.concat([x, y], 1)
tf.split(x, 2, 1)[0]
tf.tile(x, [2, 1])
tf.gather(tf.reshape(x, [-1]), index)
tf.one_hot(index, 4) * x
tf.zeros(tf.shape(x)) + x
tf.layers.dense(x, 3)
tf.layers.conv2d(tf.reshape(x, [-1, 2, 2, 1]), 2, 2)
tf.contrib.layers.flatten(tf.reshape(x, [-1, 2, 2]))
tf.contrib.layers.fully_connected(x, 3)
tf.contrib.layers.layer_norm(x)
tf.contrib.distributions.Normal(x, y).log_prob(given)
tf.contrib.distributions.Normal(x, y).entropy()
tf.contrib.distributions.Normal(x, y).sample(2)
tf.contrib.distributions.Categorical(x).sample(2)
tf.contrib.distributions.Categorical(x).log_prob(index)
tf.contrib.rnn.BasicLSTMCell(4)(x, (x, y))[0]
tf.train.Saver() and x
tf.train.AdamOptimizer().minimize(tf.reduce_sum(x)) and x
tf.train.RMSPropOptimizer(0.1).minimize(tf.reduce_sum(x)) and x
tf.train.ExponentialMovingAverage(0.9).apply([w, row]) and x
tf.image.per_image_standardization(tf.cast(tf.reshape(y, [3, 2, 2]) * 20, tf.uint8))
""".strip().splitlines()


def result(case):
    random = np.random.RandomState(0)
    with tf.Graph().as_default(), tf.Session() as session:
        tf.set_random_seed(5)
        given = tf.placeholder_with_default(random.rand(3, 4).astype("f"), [None, 4])
        index = tf.placeholder_with_default(np.array([2, 0, 1], "i"), [None])
        w, row = (tf.Variable(random.randn(*shape).astype("f") / 2) for shape in [(4, 4), (4,)])
        x = tf.matmul(given, w)
        y = tf.exp(x + row)
        counts = [tf.get_seed(None)[1]]
        value = eval(case, dict(locals(), tf=tf))
        counts.append(tf.get_seed(None)[1])
        if value.dtype.is_floating:
            tf.gradients(tf.reduce_sum(value), tf.trainable_variables())
        counts.append(tf.get_seed(None)[1])
        session.run(tf.global_variables_initializer())
        flat = np.ravel(session.run(value)).astype(float)
    return np.diff(counts).tolist() + [round(flat.dot(np.cos(np.arange(flat.size))), 4)]


def result_or_none(case):
    try:
        return result(case)
    except Exception:
        return None


if __name__ == "__main__":
    print(json.dumps({case: result_or_none(case) for case in CASES}))
