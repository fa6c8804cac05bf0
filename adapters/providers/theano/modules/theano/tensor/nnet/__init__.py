# ruff: noqa: F401
from theano.tensor.nnet.abstract_conv import conv2d, conv3d
from theano.tensor.nnet.bn import batch_normalization
from theano.tensor.nnet.nnet import (
    binary_crossentropy,
    categorical_crossentropy,
    elu,
    logsoftmax,
    relu,
    softmax,
    softsign,
)
from theano.tensor.nnet.sigm import hard_sigmoid, sigmoid, softplus
