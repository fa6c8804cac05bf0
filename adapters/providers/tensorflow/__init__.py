"""Makes today's TensorFlow act as version 1.15."""
