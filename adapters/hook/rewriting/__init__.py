"""Gives the lines of a project the behaviour that NumPy and Python had, without editing them."""
