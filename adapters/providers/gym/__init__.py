"""`import gym`: the stand-in's classes and functions under their old names."""
