from joblib.pool import MemmapingPool


def start(workers):
    return MemmapingPool(workers)
