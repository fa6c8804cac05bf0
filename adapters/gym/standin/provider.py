"""The stand-in gym as a provider."""

import importlib
import sys
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from ...common.notices import remark
from ...legacy import settings
from ...legacy.lookup import current_import
from ...legacy.names import provider_of
from ...legacy.patches import Patches
from ...legacy.program import Program
from ...legacy.provider import Provider
from . import dating


class StandInGym(Provider):
    roots = ("gym",)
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

    def prepare(self, program: Program) -> None:
        chosen = settings.current
        if chosen.gym_api_given or not self.serves("gym"):
            return
        found = dating.release_of(program)
        if found is not None and found.api != chosen.gym_api:
            chosen.gym_api = found.api
            settings.pass_on()
            settings.announce(
                "gym api",
                f"The stand-in answers as gym {found.api}, because {found.reason}. "
                "--gym-api chooses another release.",
            )

    def _report_with_hint(self, report: Any, kind: Any, error: Any, frames: Any) -> None:
        report(kind, error, frames)
        if provider_of(sys.modules.get("gym")) is self and (hint := dating.hint(error)):
            remark(hint)

    def extras_for_id(self, env_id: str) -> set[str]:
        import gymnasium

        from ..old_ids import OLD_IDS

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
