"""Spares the emulator's evaluation of a scenario on frames where it cannot give a new answer.

The evaluation clones all RAM. In a scenario without scripts it depends only on the current and the
previous values of the variables that the scenario names. So once it has seen those stand still, its
answer holds until one of them moves. Every reward and every end is still the emulator's own.
"""

import json
from pathlib import Path
from typing import Any

from .library import import_retro

_TEST_KEYS = {"measurement", "op", "reference", "reward", "penalty"}
_WITHOUT_EFFECT_ON_REWARD = {"actions", "crop", "crops"}


class _NotUnderstood(Exception):
    pass


def watched_variables(scenario: Any) -> set[str] | None:
    """The variables that reward and end depend on, or None if anything else might matter."""
    try:
        _check_keys(scenario, {"reward", "rewards", "done", *_WITHOUT_EFFECT_ON_REWARD})
        parts = [scenario.get("reward", {}), scenario.get("done", {}), *scenario.get("rewards", [])]
        return set().union(*map(_names_in, parts))
    except (_NotUnderstood, AttributeError, TypeError):
        return None


def _names_in(part: Any) -> set[str]:
    _check_keys(part, {"variables", "nodes", "condition"})
    variables = part.get("variables", {})
    for test in variables.values():
        _check_keys(test, _TEST_KEYS)
    return set(variables).union(*map(_names_in, part.get("nodes", {}).values()))


def _check_keys(part: Any, known: set[str]) -> None:
    if not part.keys() <= known:
        raise _NotUnderstood


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Parsers disagree on which of two equal keys counts."""
    if len(dict(pairs)) < len(pairs):
        raise _NotUnderstood
    return dict(pairs)


class WatchedData(import_retro().data.GameData):  # type: ignore[misc]
    """stable-retro's `env.data`. A call that changes what it knows also ends the shortcut."""

    watched: tuple[str, ...] | None = None
    _values: list[int] | None = None
    _settled = False

    def watch(self, scenario_path: str) -> None:
        text = Path(scenario_path).read_bytes()
        try:
            names = watched_variables(json.loads(text, object_pairs_hook=_without_repeats))
        except (ValueError, _NotUnderstood):  # The emulator's parser forgives more than Python's.
            names = None
        if names is not None and names <= self.list_variables().keys():
            self.watched = tuple(names)
            self._crops = any(self.crop_info(0))

    @property
    def is_uncropped(self) -> bool:
        return self.watched is not None and not self._crops

    def evaluate_frame(self) -> bool:
        """Bring `current_reward` and `is_done` up to date. False means no reward, and no end."""
        if self.watched is None:
            super().update_ram()
            return True
        values = [*map(self.lookup_value, self.watched)]
        unchanged = values == self._values
        if unchanged and self._settled:
            return False
        super().update_ram()
        self._values = values
        # A reward for standing still is evaluated each time, to keep `total_reward` right.
        has_news = self.current_reward(0) or self.current_reward(1) or self.is_done()
        self._settled = unchanged and not has_news
        return True

    def update_ram(self) -> None:
        self._values = None
        super().update_ram()

    def reset(self) -> None:
        self._values = None
        super().reset()

    def load(self, *files: Any, **named_files: Any) -> bool:
        self.watched = None
        return super().load(*files, **named_files)

    def set_variable(self, name: str, variable: Any) -> None:
        self.watched = None
        super().set_variable(name, variable)

    def remove_variable(self, name: str) -> None:
        self.watched = None
        super().remove_variable(name)
