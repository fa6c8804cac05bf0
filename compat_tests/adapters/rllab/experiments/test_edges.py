"""Settings at the ends of their ranges."""

import autograd.numpy as anp
import numpy as np

from gymport.adapters.rllab.experiments.training.first_order import FirstOrderOptimizer

from .test_optimizers import ROWS, Point


def test_an_optimizer_with_no_epochs_leaves_the_parameters_alone():
    point = Point()
    before = point.get_param_values().copy()
    optimizer = FirstOrderOptimizer(max_epochs=0)
    optimizer.update_opt(lambda rows: anp.sum(point.place.value), point)
    optimizer.optimize([ROWS])
    np.testing.assert_array_equal(point.get_param_values(), before)
