"""The changes within Gymnasium 0.2x, which its restored wrappers and tasks ask."""

from ...hook.changes import Change

REWARDS_CLEARED_LATE = Change(
    "gymnasium",
    "0.27",
    "`NormalizeReward` clears its return in the terminal step. It did so after any last step.",
    met_by=("*NormalizeReward",),
)
SPACE_NOT_RESCALED = Change(
    "gymnasium",
    "0.29",
    "`RescaleAction` has the new bounds in its space again. It left the space as it was.",
    since="0.27",
    met_by=("*RescaleAction",),
)
WIDE_LANDER = Change(
    "gymnasium",
    "0.29",
    "LunarLander's position is bounded by 1.5 again, not by 90.",
    since="0.28",
    met_by=("LunarLander*",),
)
EXHAUST = Change(
    "gymnasium",
    "0.28",
    "LunarLander makes its exhaust only for a picture.",
    met_by=("LunarLander*",),
)
