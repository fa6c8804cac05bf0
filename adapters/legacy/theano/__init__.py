"""Theano 0.8, supplied from PyTensor."""
