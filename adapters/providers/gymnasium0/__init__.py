"""Gymnasium 0.2x: the names that 1.0 removed, and the behaviour that it changed."""
