"""How Gymnasium has changed since 0.2x. Nothing is undone where 0.2x itself is installed."""

from collections.abc import Callable
from typing import Any

from ...gym.changes import MUJOCO_V4
from ...hook.changes import Change
from ...hook.patches import Patches
from . import early_changes


def _by(name: str) -> Callable[[Patches], None]:
    """Calls this function of `restoring` once Gymnasium is loaded."""

    def undo(patches: Patches) -> None:
        def restore(gymnasium: Any) -> None:
            if not gymnasium.__version__.startswith("0."):
                from . import restoring

                getattr(restoring, name)(patches)

        patches.after_import("gymnasium", restore)

    return undo


CHANGES = (
    Change(
        "gymnasium",
        "1.0",
        "A vector env spends a step on each reset, and nests its infos. It reset in the last step, "
        "and gave `final_observation` and `final_info`.",
        _by("vector_envs"),
        met_by=("*VectorEnv", "*.vector*", "*make_vec"),
    ),
    Change(
        "gymnasium",
        "1.0",
        "A wrapper no longer passes on attributes, and gives `reset` keywords that it did not get.",
        _by("forwarding"),
    ),
    Change(
        "gymnasium",
        "1.0",
        "The wrappers that normalise, clip, rescale, resize, transform and count have other "
        "arguments, spaces and dtypes.",
        _by("stock_wrappers"),
        met_by=("*.wrappers*",),
    ),
    Change(
        "gymnasium",
        "1.0",
        "CartPole and LunarLander have other bounds, the lander gets a new world at each reset, "
        "FrozenLake's thirds are unequal, old ids are gone, and plug-ins have to be imported.",
        _by("stock_envs"),
    ),
    Change(
        "gymnasium",
        "1.0",
        "The -v4 MuJoCo tasks run on MuJoCo 3, whose episodes drift apart from those of 2.3.",
        measured=False,
        has_remedy=False,
        met_by=MUJOCO_V4,
    ),
    early_changes.REWARDS_CLEARED_LATE,
    early_changes.SPACE_NOT_RESCALED,
    early_changes.WIDE_LANDER,
    early_changes.EXHAUST,
)
