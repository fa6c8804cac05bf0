import tf_slim

__whole__ = tf_slim
