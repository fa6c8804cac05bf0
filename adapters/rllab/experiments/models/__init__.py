"""Policies, baselines, and what they are made of."""
