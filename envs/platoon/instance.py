"""Puts platoons into a state that the user gives."""

from typing import Any

import numpy as np

from gymport.common.errors import UsageError

from . import rules as platoon_rules
from .layout import DEFENSE, MONITORING, Rules, State, defender_blocks
from .settings import PlatoonSettings


def start_from_instance(settings: PlatoonSettings, state: State, rows: Any) -> None:
    """After a reset, replace the drawn values and probabilities by those in the settings."""
    values, probs = settings.config.get("values"), settings.config.get("probs")
    if values is not None:
        defender_blocks(settings.rules, state.known).values[rows, :, 0] = values
    if probs is not None:
        defender_blocks(settings.rules, state.known).probs[rows, :, 0] = state.probs[rows] = probs


def refresh(rules: Rules, state: State, row: int) -> None:
    """Work out again what follows from the members, values, probabilities and time."""
    if rules.level < MONITORING:
        defender_blocks(rules, state.known[row]).probs[:, 0] = state.probs[row]
    if rules.level == DEFENSE:
        platoon_rules.set_clock(rules, state, row)
    state.size[row] = state.burden[row] = 0
    for vehicle in range(rules.vehicles):
        platoon_rules.count(rules, state, row, vehicle, 1)


def checked_array(name: str, given: Any, shape: tuple[int, ...], low: int, high: int) -> np.ndarray:
    array = np.asarray(given)
    fits = array.shape == shape and array.dtype.kind in "biuf"
    if not fits or not ((low <= array) & (array <= high)).all():
        raise UsageError(f"{name} must be numbers from {low} to {high} in the shape {shape}.")
    return array
