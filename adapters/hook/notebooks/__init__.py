"""Reads and runs Jupyter notebooks, with IPython for the magics."""
