"""Lets Stable-Baselines3 2 take old gym envs, as version 1 did."""
