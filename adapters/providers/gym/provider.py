"""The stand-in gym as a provider."""

import importlib
import sys
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from gymport.common.notices import remark

from ...hook import settings
from ...hook.old_module import provider_of
from ...hook.patches import Patches
from ...hook.provider import Provider
from ...hook.real_modules import current_import
from . import hints
from .changes import CHANGES


class StandInGym(Provider):
    roots = ("gym",)
    changes = CHANGES
    modules = Path(__file__).with_name("modules")
    extras = {"gym.envs.atari": "atari", "gym.envs.box2d": "box2d", "gym.envs.mujoco": "mujoco"}
    refusals = {
        "gym": "The stand-in gym covers what most old envs use. For the rest, install the real "
        "gym.",
        "gym.envs.mujoco": "The stand-in has the classes of the -v1 to -v3 ids. For later ones, "
        "use gymnasium.envs.mujoco.",
        "gym.envs.robotics": "Install gymnasium-robotics, whose ids gym.make serves.",
        **dict.fromkeys(
            ("gym.upload", "gym.scoreboard"), "The scoreboard has closed: remove this line."
        ),
    }

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        # Gymnasium 0.2x loads plug-ins that try gym, which cannot stand on half a Gymnasium.
        wanted, _ = current_import()
        if name == "gym" and wanted and not hasattr(importlib.import_module("gymnasium"), "make"):
            raise ModuleNotFoundError("The stand-in gym needs Gymnasium to load first.", name=name)
        return super().find_spec(name, path)

    def serves(self, root: str) -> bool:
        return settings.current.stand_in_gym or super().serves(root)

    def activate(self, patches: Patches) -> None:
        patches.replace(sys, "excepthook", partial(self._report_with_hint, sys.excepthook))

    def _report_with_hint(self, report: Any, kind: Any, error: Any, frames: Any) -> None:
        report(kind, error, frames)
        if provider_of(sys.modules.get("gym")) is self and (hint := hints.hint(error)):
            remark(hint)

    def extras_for_id(self, env_id: str) -> set[str]:
        import gymnasium

        from ...gym.old_ids import OLD_IDS

        if env_id.startswith("ALE/"):
            return {"atari"}
        # A retired version is served by a later one, of the same family.
        task = env_id.rpartition("-v")[0]
        places = [
            str(spec.entry_point) for spec in gymnasium.registry.values() if spec.name == task
        ]
        places += [OLD_IDS[env_id].gym_entry_point] if env_id in OLD_IDS else []
        return {x for x in self.extras.values() if any(f".envs.{x}" in place for place in places)}


PROVIDER = StandInGym()
