"""Theano 0.8 to 1.0, supplied from PyTensor."""
