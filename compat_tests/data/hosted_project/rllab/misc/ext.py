def set_seed(seed):
    import numpy as np

    np.random.seed(seed)
