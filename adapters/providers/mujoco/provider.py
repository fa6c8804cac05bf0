"""MuJoCo's old bindings as providers."""

from pathlib import Path

from ...hook.old_module import lineage
from ...hook.provider import Provider
from ...mujoco.changes import CHANGES

_RLLABS = "rllab.mujoco_py"
_ADVICE = "docs/simulators.md lists the parts of mujoco_py that gymport has."


class MujocoPy(Provider):
    """Answers for `mujoco_py`, and for the package of that name inside any rllab."""

    roots = ("mujoco_py", "rllab")
    modules = Path(__file__).with_name("modules")
    extra = "mujoco"
    changes = CHANGES
    refusals = {"mujoco_py": _ADVICE, _RLLABS: _ADVICE}

    def serves(self, root: str) -> bool:
        return root == "mujoco_py" and super().serves(root)

    def owns(self, name: str) -> bool:
        # A copy's own binding loads MuJoCo 1.31, which can no longer be licensed.
        return _RLLABS in lineage(name) or super().owns(name)

    def file_of(self, name: str) -> Path | None:
        return None if name == "rllab" else super().file_of(name)


PROVIDER = MujocoPy()
