# ruff: noqa: F401
from theano.tensor.nnet.abstract_conv import conv2d
