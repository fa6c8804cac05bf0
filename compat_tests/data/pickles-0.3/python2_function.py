"""`gymport run --python2 python2_function.py write|read`. Release 0.3.0 wrote the pickle."""
import pickle
import sys

import cloudpickle


def half(n):
    return [n / 2, map(abs, [-n]), {n: 1}.has_key(n), round(0.5)]


if sys.argv[1] == "write":
    open("python2_function.pkl", "wb").write(cloudpickle.dumps(half, protocol=4))
else:
    import json
    print json.dumps(pickle.load(open("python2_function.pkl", "rb"))(7))
