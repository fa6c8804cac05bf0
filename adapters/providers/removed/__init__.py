"""Modules and names that Python, NumPy and their neighbours have removed."""
