from tf_slim.ops import variables

__whole__ = variables
