"""Keras 1 and 2: the real releases up to 2.3, and tf-keras for those that were `tf.keras`."""
