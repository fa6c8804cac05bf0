"""Gives the lines of a project the numbers that NumPy 1 and the SciPy of its time gave."""
