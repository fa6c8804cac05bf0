"""Patches Stable-Baselines3 as it loads. Gymnasium envs pass through the patches untouched."""

import importlib
from functools import partial
from typing import Any

from ...hook.patches import Patches
from ...hook.provider import Provider
from ...hook.reading.program import Program
from .changes import CHANGES

# Each of SB3's modules, with the functions of `patching` that act on it.
_PATCHED = {
    "common.atari_wrappers": ["wrappers"],
    "common.base_class": ["conversion"],
    "common.env_checker": ["checker"],
    "common.env_util": ["conversion", "unwrapping"],
    "common.monitor": ["wrappers"],
    "common.vec_env.dummy_vec_env": ["conversion", "rendering"],
    "common.vec_env.subproc_vec_env": ["conversion"],
    "her.her_replay_buffer": ["hindsight_options"],
}


class OldEnvsInSb3(Provider):
    changes = CHANGES
    _program_uses_gym = False

    def activate(self, patches: Patches) -> None:
        for module, names in _PATCHED.items():
            for name in names:
                patches.after_import(f"stable_baselines3.{module}", partial(_patch, name, patches))
        for module in "base_class", "env_util":
            patch = partial(_patch, "ids", patches, prefers_gym=lambda: self._program_uses_gym)
            patches.after_import(f"stable_baselines3.common.{module}", patch)
        patches.after_import("stable_baselines3", partial(_patch, "evaluation_options", patches))
        patches.undo.callback(setattr, self, "_program_uses_gym", False)

    def prepare(self, program: Program) -> None:
        self._program_uses_gym = program.uses("gym") and not program.uses("gymnasium", "gymport")


def _patch(name: str, patches: Patches, module: Any, **options: Any) -> None:
    getattr(importlib.import_module(f"{__package__}.patching"), name)(patches, module, **options)


PROVIDER = OldEnvsInSb3()
