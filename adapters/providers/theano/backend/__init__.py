"""Runs PyTensor graphs: with NumPy at first, and compiled to C where that pays."""
