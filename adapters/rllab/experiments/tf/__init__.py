"""The spellings of `sandbox.rocky.tf`. They need no TensorFlow."""
