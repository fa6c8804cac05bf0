"""What the user asked for and what gymport decided, as one frozen record.

Only `decide` replaces the record. Child processes inherit it.
"""

import functools
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from gymport.common.notices import remark

from .stack import Stack, make_current, release_key

GYM_APIS = ("0.21", "0.22", "0.23", "0.24", "0.25", "0.26")
VARIABLE = "GYMPORT_LEGACY_IMPORTS"


@dataclass(frozen=True)
class Settings:
    # What the user asked for.
    pins: Mapping[str, str] = field(default_factory=dict)
    stand_in_gym: bool = False
    local: bool = False
    retro_swap: Mapping[str, Any] = field(default_factory=dict)  # `--game` and its kin.
    rllab: str = "auto"  # Or "builtin", or the copy's folder. The first import settles "auto".

    # What was decided from the program.
    stack: Stack = field(default_factory=Stack)
    is_read: bool = False  # Whether the stack is that of a program, and not only of the pins.
    is_lent: bool = False  # Whether the hook is on for named code, and not at the user's wish.
    rllab_was_auto: bool = False  # Whether gymport chose the rllab, and not the user.
    script_folder: str = ""
    uses_rllab: bool = True
    add_ons: Mapping[str, str] = field(default_factory=dict)  # The folder of each `sandbox.NAME`.
    tf_spellings: bool = False  # Whether the built-in rllab has all the program's TensorFlow.
    retro_api: str | None = None  # "gym-retro" or "stable-retro".
    announced: tuple[str, ...] = ()

    @property
    def python2(self) -> bool:
        return self.stack.before("python", "3")

    @property
    def tf1(self) -> bool | None:
        """Whether the installed TensorFlow acts as version 1. None until something tells."""
        if self.stack.release("tensorflow") is None:
            return None
        return self.stack.before("tensorflow", "2") and not self.tf_spellings


current = Settings()


def gym_api() -> str:
    """The API that the stand-in gym speaks. All releases up to 0.21 have one."""
    return _api_of(current.stack.release("gym"))


@functools.cache
def _api_of(release: str | None) -> str:
    minor = release_key(release or "0")[1]
    return f"0.{min(max(minor, 21), 26)}"


def decide(saying: str | None = None, /, **decisions: Any) -> None:
    """Take a decision, hand it to the processes that start from now on, and say so once.

    A new stack goes through `activation.use_stack`, which also undoes its changes.
    """
    if saying is not None and saying not in current.announced:
        decisions["announced"] = (*current.announced, saying)
        remark(saying)
    _adopt(replace(current, **decisions))
    if VARIABLE in os.environ:
        pass_on()


def announce(topic: str, text: str) -> None:
    """Say something once in a run: not again here, and not in the processes started later."""
    if topic not in current.announced:
        decide(announced=(*current.announced, topic))
        remark(text)


@contextmanager
def supposing(**decisions: Any) -> Iterator[None]:
    """Answer questions as if this were decided. Nothing is passed on, said or patched."""
    earlier = current
    _adopt(replace(earlier, **decisions))
    try:
        yield
    finally:
        go_back_to(earlier)


def go_back_to(earlier: Settings) -> None:
    decide(**vars(earlier))


def pass_on() -> None:
    """Begin to hand the record to child processes."""
    os.environ[VARIABLE] = json.dumps(asdict(current))


def take_over() -> bool:
    """Adopt the parent's settings, and return whether it had any."""
    if VARIABLE in os.environ:
        stored = json.loads(os.environ[VARIABLE])
        stored.update(stack=Stack.from_json(stored["stack"]), announced=tuple(stored["announced"]))
        _adopt(Settings(**stored))
    return VARIABLE in os.environ


def reset() -> None:
    _adopt(Settings())
    os.environ.pop(VARIABLE, None)


def _adopt(settings: Settings) -> None:
    global current
    current = settings
    make_current(settings.stack)
