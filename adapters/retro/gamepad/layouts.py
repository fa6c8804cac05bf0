"""Puts an env's own buttons on the pad that a pipeline expects: their own, or a real console's."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gymport.common.errors import UsageError, unknown_name
from gymport.common.notices import notice

from ..discretizer import Combo, combo_names
from ..emulator.library import import_retro
from .buttons import Button, Gamepad, keys_for

#: The width and height of each console's usual picture.
SCREENS = {
    "Genesis": (320, 224),
    "32x": (320, 224),
    "SCD": (320, 224),
    "Saturn": (320, 224),
    "Nes": (240, 224),
    "Snes": (256, 224),
    "Sms": (256, 192),
    "PCEngine": (256, 242),
    "Atari2600": (160, 210),
    "GameBoy": (160, 144),
    "GbColor": (160, 144),
    "GameGear": (160, 144),
    "GbAdvance": (240, 160),
}
_ARROWS = ("LEFT", "RIGHT", "UP", "DOWN")
_COMPASS = {"WEST": "LEFT", "EAST": "RIGHT", "NORTH": "UP", "SOUTH": "DOWN"}
_MAIN_BUTTON = ("FIRE", "JUMP", "SHOOT")
# Atari's names run words together, as in UPRIGHTFIRE.
_PART = "|".join([*_ARROWS, *_COMPASS, *_MAIN_BUTTON])


@dataclass(frozen=True)
class Layout:
    """A set of held buttons is a number, with a bit for each place on the pad."""

    buttons: list[Any]
    keys: list[Any]
    #: For each player, what has to be held for each of the env's own buttons. 0 is never held.
    holds: list[list[int]]
    #: As stable-retro's `button_combos`: of each group, one set can be held at a time.
    groups: list[list[int]]
    console: str | None = None

    def own_buttons(self, player: int, held: int) -> list[int]:
        """The indices of those that are pressed. One that takes more of the pad comes first."""
        holds = self.holds[player]
        pressed = [index for index, bits in enumerate(holds) if bits and bits & held == bits]
        return sorted(pressed, key=lambda index: -holds[index].bit_count())

    def places(self, player: int, own_buttons: Iterable[int]) -> list[int]:
        """The places on the pad that press these."""
        held = _union(self.holds[player][index] for index in own_buttons)
        return [place for place in range(len(self.buttons)) if held >> place & 1]

    def filtered(self, held: int) -> int:
        """What is left once the console has let go of sets that make no sense, such as UP+DOWN."""
        if self.console is None:
            return held
        parts = ((held & _union(group), group) for group in self.groups)
        return _union(part for part, group in parts if part in group)


def _union(sets: Iterable[int]) -> int:
    total = 0
    for bits in sets:
        total |= bits
    return total


def own_layout(pads: Sequence[Gamepad], names: list[str]) -> Layout:
    groups: dict[int, list[int]] = {}
    for place, button in enumerate(max(pads, key=lambda pad: len(pad.buttons)).buttons):
        groups.setdefault(button.entry, [0]).append(1 << place)
    holds = [[1 << place for place in range(len(pad.buttons))] for pad in pads]
    return Layout(names, keys_for(names), holds, list(groups.values()))


def console_named(name: str) -> str:
    found = {console.lower(): console for console in SCREENS}.get(str(name).lower())
    if found is None:
        raise unknown_name("console", name, SCREENS)
    return found


def console_layout(
    pads: Sequence[Gamepad], console: str, mapping: Mapping[str, Combo], must_fit: bool = False
) -> Layout | None:
    """Each action goes where `mapping` or its name says, and the others on the free buttons.

    If those run out, the rest cannot be played, or with `must_fit` there is no layout.
    """
    system = import_retro().get_system_info(console)
    buttons = list(system["buttons"])
    names = [button.name for pad in pads for button in pad.buttons]
    given = {_known("action", name, names): combo for name, combo in mapping.items()}
    wanted = {name: _bits(combo_names(combo), buttons) for name, combo in given.items()}
    groups = [sorted({_bits(combo, buttons) for combo in group}) for group in system["actions"]]
    holds = [_placed(pad, buttons, wanted, _union(map(_union, groups))) for pad in pads]
    every = [bits for own in holds for bits in own]
    needed = [not _is_idle(pad, button) for pad in pads for button in pad.buttons]
    if left_out := [
        x for x, bits, need in zip(names, every, needed, strict=True) if need and not bits
    ]:
        if must_fit:
            return None
        notice(f"A {console} pad has no button left for {', '.join(left_out)}.")
    keys = list(system.get("keybinds", [None] * len(buttons)))
    return Layout(buttons, keys, holds, _allowing(groups, every), console)


def _known(kind: str, name: str, names: Sequence[Any]) -> str:
    found = {one.upper(): one for one in names if one}.get(str(name).upper())
    if found is None:
        raise unknown_name(kind, name, filter(None, names))
    return found


def _bits(names: Iterable[str], buttons: list[Any]) -> int:
    return _union(1 << buttons.index(_known("button", name, buttons)) for name in names)


def _placed(pad: Gamepad, buttons: list[Any], wanted: Mapping[str, int], usable: int) -> list[int]:
    holds = [wanted.get(button.name, 0) for button in pad.buttons]
    if len(set(filter(None, holds))) < len(list(filter(None, holds))):
        raise UsageError("Two actions are mapped to the same buttons. Give each its own.")
    for index, button in enumerate(pad.buttons):
        named = _bits(_buttons_in(button.name, buttons), buttons)
        holds[index] = holds[index] or (0 if named in holds else named)
    # Pipelines press the arrows and the first button most, so those are filled first.
    others = [name for name in buttons if name and name not in _ARROWS]
    order = [*others, *_ARROWS] if any(holds) else [*_ARROWS, *others]
    places = (1 << buttons.index(name) for name in order)
    free = (bit for bit in places if bit & usable & ~_union(holds))
    # Beside named actions, the one that is played while nothing is held needs no button.
    idle = [any(holds) and _is_idle(pad, button) for button in pad.buttons]
    return [
        bits or (0 if rests else next(free, 0)) for bits, rests in zip(holds, idle, strict=True)
    ]


def _is_idle(pad: Gamepad, button: Button) -> bool:
    return bool(button.value == pad.rest.flat[button.entry])


def _buttons_in(action: str, buttons: list[Any]) -> list[str]:
    """`move left`, `MoveLeft`, `RIGHTFIRE` and `right+A` all name buttons."""
    found = []
    for word in re.findall(r"[A-Z][a-z]+|[A-Z]+(?![a-z])|[a-z]+", action):
        word = word.upper()
        parts = re.findall(_PART, word) if re.fullmatch(f"({_PART})+", word) else [word]
        found += [buttons[0] if x in _MAIN_BUTTON else _COMPASS.get(x, x) for x in parts]
    return [name for name in found if name in buttons]


def _allowing(groups: list[list[int]], holds: list[int]) -> list[list[int]]:
    """The console's groups, widened so that its filter lets each of the env's actions through."""
    groups = [sorted({*group, *(bits & _union(group) for bits in holds)}) for group in groups]
    loose = _union(holds) & ~_union(map(_union, groups))
    groups += [[0, 1 << place] for place in range(loose.bit_length()) if loose >> place & 1]
    return sorted(groups, key=_union)
