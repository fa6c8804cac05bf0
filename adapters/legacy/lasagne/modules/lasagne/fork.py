from collections import OrderedDict

import lasagne.layers as L


def __init__(self, incoming, name=None):
    is_shape = isinstance(incoming, tuple)
    self.input_shape = incoming if is_shape else incoming.output_shape
    self.input_layer = None if is_shape else incoming
    self.name = name
    self.params = OrderedDict()


L.Layer.__init__ = __init__
