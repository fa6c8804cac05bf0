"""The choices that this process has made about old imports. Child processes inherit them."""

import json
import os
from dataclasses import asdict, dataclass, field

from ..common.notices import remark

GYM_APIS = ("0.21", "0.22", "0.23", "0.24", "0.25", "0.26")
VARIABLE = "GYMPORT_LEGACY_IMPORTS"


@dataclass
class Settings:
    stand_in_gym: bool = False
    gym_api: str = GYM_APIS[0]
    gym_api_given: bool = False  # Whether the user chose it.
    rllab: str = "auto"  # Or "builtin", or the folder that holds the copy to host.
    uses_rllab: bool = True  # False once the program has been read, if it does not.
    script_folder: str = ""
    add_ons: dict[str, str] = field(default_factory=dict)  # The folder of each `sandbox.NAME`.
    tf1: bool | None = None  # None until the user or the program has decided it.
    tf_spellings: bool = False  # Whether the built-in rllab has all the program's TensorFlow.
    retro_api: str | None = None  # "gym-retro" or "stable-retro", once the program has decided it.
    torch1: bool = False
    local: bool = False
    python2: bool = False
    announced: list[str] = field(default_factory=list)


current = Settings()


def gym_api() -> str:
    """The API that the stand-in gym speaks."""
    return current.gym_api


def pass_on() -> None:
    """Let the processes that start from now on inherit the settings as they are."""
    os.environ[VARIABLE] = json.dumps(asdict(current))


def take_over() -> bool:
    """Adopt the parent's settings, and return whether it had any."""
    if VARIABLE in os.environ:
        vars(current).update(json.loads(os.environ[VARIABLE]))
    return VARIABLE in os.environ


def reset() -> None:
    vars(current).update(vars(Settings()))
    os.environ.pop(VARIABLE, None)


def announce(topic: str, text: str) -> None:
    """Say something once in a run: not again here, and not in the processes started later."""
    if topic not in current.announced:
        current.announced.append(topic)
        if VARIABLE in os.environ:
            pass_on()
        remark(text)
