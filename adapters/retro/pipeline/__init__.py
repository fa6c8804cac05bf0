"""From a console to what a learner sees: the stages, and the vector and parallel envs."""

from ...moved import moved_names

__getattr__ = moved_names(__name__)
