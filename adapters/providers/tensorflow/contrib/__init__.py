"""The parts of `tf.contrib` that neither TensorFlow nor tf-slim still holds."""
