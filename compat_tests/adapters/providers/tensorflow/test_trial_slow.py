"""`gymport doctor --try` sees the first update of a graph."""

from compat_tests.support import framework, run_gymport

PROGRAM = """
import tensorflow as tf
step = tf.train.AdamOptimizer().minimize(tf.Variable(1.0) ** 2, tf.Variable(0, trainable=False))
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    session.run({"step": step})
"""


def test_a_step_of_an_optimizer_is_an_update(tmp_path):
    framework("tensorflow")
    (tmp_path / "a.py").write_text(PROGRAM)
    assert "updated its network" in run_gymport("doctor", tmp_path / "a.py", "--try").stdout
