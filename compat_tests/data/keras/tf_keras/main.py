"""What programs for TensorFlow 2.0 to 2.5 took from Keras, under each of its three names."""
import keras
import numpy as np
import tensorflow as tf
from keras.layers.core import Dense
from keras.utils.np_utils import to_categorical
from tensorflow.keras.models import model_from_config
from tensorflow.python.keras.optimizer_v2.adam import Adam

assert Dense is tf.keras.layers.Dense and Adam is tf.optimizers.Adam is keras.optimizers.Adam
net = keras.Sequential([Dense(2, input_shape=(3,))])
net.predict(np.ones((1, 3)))
assert net.predict_classes(np.ones((4, 3))).shape == (4,)

tf.compat.v1.disable_eager_execution()
net = model_from_config({"class_name": "Sequential", "config": net.get_config()})
net.compile(loss="mse", optimizer=tf.keras.optimizers.Adam(lr=0.05))
net.train_on_batch(np.ones((1, 3)), to_categorical([1]))
print(round(float(tf.keras.backend.get_value(net.optimizer.lr)), 6))
