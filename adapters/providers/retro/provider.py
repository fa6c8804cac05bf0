"""`import retro` as a provider. It stands on stable-retro, which a script for that gets itself."""

import functools
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path

from gymport.common.errors import install_command

from ...hook import settings
from ...hook.patches import Patches
from ...hook.provider import Provider
from ...hook.reading.clues.retro import GYM_RETRO, STABLE_RETRO, dialect_of
from ...hook.reading.program import Program
from ...hook.real_modules import current_import, is_installed, real_spec
from . import living
from .changes import CHANGES

_CONTEST = ("gym_remote", "retro_contest")


def chosen_dialect(program: Program) -> str | None:
    """The API that this program gets, or None if neither the user nor the program tells."""
    if "gym-retro" in settings.current.pins:
        return GYM_RETRO
    if "gym" in settings.current.pins:
        return STABLE_RETRO if settings.gym_api() == "0.26" else GYM_RETRO
    if program.as_module and program.target.partition(".")[0] == "retro":
        return STABLE_RETRO  # One of stable-retro's tools, such as retro.import.
    return dialect_of(program.sources)


class GymRetro(Provider):
    roots = ("retro", *_CONTEST)
    changes = CHANGES
    modules = Path(__file__).with_name("modules")
    extra = "retro"
    refusals = {
        "retro": "This script gets gym-retro 0.8. If it is for stable-retro, give --gym-api 0.26.",
        "retro.scripts": "Run stable-retro's tool by itself, as in python -m retro.scripts.NAME.",
        "retro.examples": "Copy the example from openai/retro into your project.",
    }
    _program: Program | None = None

    def activate(self, patches: Patches) -> None:
        patches.undo.callback(vars(self).pop, "_program", None)
        patches.undo.callback(living.give_name_back)
        for package in "retro", "stable_retro":
            patches.after_import(package, functools.partial(living.make_any_env, patches))
            patches.after_import(f"{package}.data", functools.partial(living.both_ids, patches))

    def prepare(self, program: Program) -> None:
        self._program = program
        if game := settings.current.retro_swap.get("game"):
            settings.announce("retro game", f"playing {game} wherever the script makes a game.")
        # Its workers may be the first to import retro, and they cannot read the program.
        if program.uses("retro", "baselines", *_CONTEST):
            self._decide(chosen_dialect(program))

    def serves(self, root: str) -> bool:
        """Where stable-retro is missing it serves too, in order to name the extra."""
        if not is_installed(root):
            return True
        if root in _CONTEST:  # The real client would wait for a server.
            return root == "gym_remote" and "game" in settings.current.retro_swap
        return _is_stable_retro(real_spec(root)) and self._dialect() == GYM_RETRO

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        if _has_emulator():
            return super().find_spec(name, path)
        return self.refuse()

    def way_forward(self, name: str) -> str:
        if _has_emulator():
            return super().way_forward(name)
        return f"It needs stable-retro. Run: {install_command('retro')}"

    def _decide(self, dialect: str | None) -> None:
        settings.decide(retro_api=dialect)

    def _dialect(self) -> str:
        if settings.current.retro_api is not None:
            return settings.current.retro_api
        wanted, importer = current_import()
        main = getattr(sys.modules["__main__"], "__file__", None)
        programs = [self._program or Program(main or importer, sys.path)]
        if not Path(importer).is_relative_to(Path(__file__).parents[2]):
            programs.append(Program(importer, sys.path))
        found = next(filter(None, map(chosen_dialect, programs)), None)
        if wanted is not None:  # Otherwise somebody only asks whether it exists.
            self._decide(found or GYM_RETRO)
        return found or GYM_RETRO


def _has_emulator() -> bool:
    return is_installed("stable_retro") or is_installed("retro")


def _is_stable_retro(spec: ModuleSpec | None) -> bool:
    """The user's own module of that name wins, and so does a real gym-retro."""
    folder = Path(getattr(spec, "origin", "")).parent
    env_module = folder / "retro_env.py"
    if env_module.is_file():
        return b"gymnasium" in env_module.read_bytes()
    return folder.name == "retro" and folder.with_name("stable_retro").is_dir()


PROVIDER = GymRetro()
