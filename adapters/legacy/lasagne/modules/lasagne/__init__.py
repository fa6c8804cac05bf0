import importlib

# In this order, since some of them import the others from the package.
for _part in [
    "random",
    "utils",
    "nonlinearities",
    "init",
    "layers",
    "objectives",
    "regularization",
    "updates",
]:
    importlib.import_module(f"lasagne.{_part}")

importlib.import_module("lasagne.fork")

__version__ = "0.2.dev1"
