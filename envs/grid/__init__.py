"""A 5 x 5 grid: collect items before they expire, or walk to a goal."""

from .. import registry
from .layout import COLLECT_STEPS, REACH_STEPS


def register() -> None:
    registry.register(
        "GridCollect-v0",
        "Fetch items to a depot before they expire, on a 5 x 5 grid",
        f"{__name__}.env:GridCollectEnv",
        f"{__name__}.vector:GridCollectVectorEnv",
        max_episode_steps=COLLECT_STEPS,
    )
    registry.register(
        "GridReach-v0",
        "A goal env: walk around walls to a given cell",
        f"{__name__}.env:GridReachEnv",
        f"{__name__}.vector:GridReachVectorEnv",
        max_episode_steps=REACH_STEPS,
    )
