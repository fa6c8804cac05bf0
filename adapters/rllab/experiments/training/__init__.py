"""Algorithms and their optimizers."""
