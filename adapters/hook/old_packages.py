"""The packages whose release has to be that of a project's time.

Today's release of each is for another API, or would bring a real gym. `gymport doctor --install`
puts them into the project's own folder, without their dependencies.
"""

import platform
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from packaging.specifiers import SpecifierSet

from .reading.requirements import Listed
from .stack import Stack


@dataclass(frozen=True)
class OldPackage:
    name: str
    #: Each release, oldest first, and from when it serves: a month, or a library's release.
    releases: Mapping[str, str]
    #: The modules that it imports from other packages.
    needs: str = ""
    #: From when the newest release is the right one, as an ordinary package.
    until: str | None = None
    #: False if other releases than these do not install on today's Python.
    takes_pins: bool = True
    pip_options: tuple[str, ...] = ()

    def requirement(self, stack: Stack, listed: Sequence[Listed]) -> str | None:
        """What to install for this stack and these lists, or None for today's release."""
        own = (x for x in listed if x.name == self.name and not x.is_mention and self.takes_pins)
        asked = next((x for x in own if x.specifier or x.url), Listed(self.name))
        wanted = SpecifierSet(asked.specifier)
        allowed = list(wanted.filter(self.releases))
        if asked.url:
            return f"{self.name} @ {asked.url}"
        is_bounded = any(one.operator not in (">", ">=", "!=") for one in wanted)
        if self.until and _has_reached(stack, self.until) and not is_bounded:
            return None
        if not allowed:
            return str(asked)
        due = [x for x in allowed if _has_reached(stack, self.releases[x])]
        return f"{self.name}=={due[-1] if due else allowed[0]}"


def _has_reached(stack: Stack, start: str) -> bool:
    library, _, release = start.rpartition(" ")
    return not stack.before(library, release) if library else (stack.time or "9") >= start


_BULLET = OldPackage("pybullet", {"3.2.7": ""}, until="2023", takes_pins=False)
# It calls the emulator through ctypes, so the wheel for an old Python serves any.
_ATARI = OldPackage(
    "atari-py",
    {"0.1.15": "", "0.2.6": "atari-py 0.2"},
    takes_pins=False,
    pip_options=(
        "--only-binary=:all:",
        "--python-version=3.6",
        "--abi=cp36m",
        "--platform=manylinux1_x86_64",
    ),
)
HAS_ATARI_WHEEL = sys.platform == "linux" and platform.machine() == "x86_64"

#: By the name that programs import.
OLD_PACKAGES = {
    "chainer": OldPackage(
        "chainer", {"7.8.1": ""}, "filelock google.protobuf typing_extensions", takes_pins=False
    ),
    "chainerrl": OldPackage("chainerrl", {"0.8.0": ""}, "chainer cached_property"),
    "gin": OldPackage("gin-config", {"0.3.0": "", "0.4.0": "2020-12"}, until="2021-12"),
    "gym_minigrid": OldPackage(
        "gym-minigrid", {"1.0.3": "", "1.1.0": "gym 0.24", "1.2.2": "gym 0.26"}
    ),
    "gym_super_mario_bros": OldPackage("gym-super-mario-bros", {"7.4.0": ""}, "nes_py"),
    "nes_py": OldPackage("nes-py", {"8.2.1": ""}, "pyglet"),
    "nn_builder": OldPackage("nn-builder", {"1.0.5": ""}, "torch"),
    "optuna": OldPackage(
        "optuna", {"2.10.1": ""}, "alembic cliff cmaes colorlog sqlalchemy", until="2022-09"
    ),
    "pfrl": OldPackage("pfrl", {"0.3.0": ""}, "torch"),
    "ptan": OldPackage(
        "ptan", {"0.3": "", "0.6": "2019-07", "0.7": "2020-09"}, "cv2 torch", until="2023"
    ),
    "pybullet": _BULLET,
    "pybullet_data": _BULLET,
    "pybullet_envs": _BULLET,
    "pybullet_utils": _BULLET,
    "stable_baselines": OldPackage("stable-baselines", {"2.10.2": ""}, "cv2 pandas tensorflow"),
    "torch_ac": OldPackage("torch-ac", {"1.1.0": ""}, "torch", until="2022-10"),
    **({"atari_py": _ATARI} if HAS_ATARI_WHEEL else {}),
}
