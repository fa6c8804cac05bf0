"""How MuJoCo has changed since mujoco-py, whose last release is 2.1. None of those could be run."""

from ..hook.changes import Change

ZERO_CONTACT_FORCES = Change(
    "mujoco-py",
    "2.2",
    "Under 2.0 and 2.1 alone, the contact forces that Ant and Humanoid observe stayed zero.",
    since="2.0",
    measured=False,
)
# Every mujoco-py had the old behaviour of the others, so nothing has to ask.
CHANGES = (
    Change(
        "mujoco-py",
        "1.50",
        "`forward()` no longer works out `data.energy`.",
        measured=False,
        met_by=("*energy",),
    ),
    ZERO_CONTACT_FORCES,
    Change("mujoco-py", "2.2", "A capsule has its exact mass and inertia.", measured=False),
    Change(
        "mujoco-py",
        "2.2.1",
        "A step no longer clamps `data.ctrl`, from which Humanoid takes its control cost.",
        measured=False,
    ),
    Change(
        "mujoco-py",
        "2.2",
        "The engine is another build. Single steps agree closely, but long episodes drift apart.",
        measured=False,
        has_remedy=False,
    ),
)
