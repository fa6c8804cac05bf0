"""The figures that a duel reports for a pair, each with its 95% interval."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from gymport.common.errors import UsageError, unknown_name

from ..statistics import Estimate, mean_estimate, rate_estimate, ratio_estimate

__all__ = ["MEASURES", "Measure", "find_measure"]

ATTACKER_RETURN = "attacker_return"
OWN = "measure:"  # Before the name of a field that the game itself has reported.
_RESERVED = {"return", ATTACKER_RETURN, "defender", "attacker", "episodes", "all"}
_RESERVED |= {"mean_return", "return_margin", "behind_best", "behind_best_margin", "mean_length"}


class Measure(NamedTuple):
    """`estimate` takes the records of some episodes."""

    label: str
    estimate: Callable[[np.ndarray], Estimate]


MEASURES = {
    "return": Measure("Defender's return", lambda e: mean_estimate(e["defender_return"])),
    "breach_rate": Measure("Breach rate", lambda e: rate_estimate(e["breached"] == 1)),
    "time_to_breach": Measure(
        "Steps to a breach", lambda e: mean_estimate(e["length"][e["breached"] == 1])
    ),
    "time_to_detection": Measure(
        "Steps to detection", lambda e: ratio_estimate(e["detection_steps"], e["detections"])
    ),
    "detection_rate": Measure(
        "Detection rate", lambda e: ratio_estimate(e["detections"], e["compromises"], most=1)
    ),
    "harm": Measure("Harm", lambda e: mean_estimate(e["harm"])),
    "false_expulsions": Measure("False expulsions", lambda e: mean_estimate(e["false_expulsions"])),
    "platoon_size": Measure(
        "Platoon size", lambda e: ratio_estimate(e["member_steps"], e["length"])
    ),
}


def own_field(name: str) -> str:
    if name in _RESERVED:
        raise UsageError(f"The tables use the name {name} themselves. Give the measure another.")
    return OWN + name


def measures_in(records: np.ndarray) -> dict[str, Measure]:
    """Those that these records allow. A game's own takes the place of ours of the same name."""
    fields = records.dtype.names or ()
    found = dict(MEASURES) if "breached" in fields else {"return": MEASURES["return"]}
    if ATTACKER_RETURN in fields:
        found[ATTACKER_RETURN] = _mean_of(ATTACKER_RETURN, "Attacker's return")
    own = {field.removeprefix(OWN): field for field in fields if field.startswith(OWN)}
    return found | {name: _mean_of(field, name) for name, field in own.items()}


def _mean_of(field: str, label: str) -> Measure:
    """Over the episodes that reported it."""
    return Measure(label, lambda e: mean_estimate(e[field][~np.isnan(e[field])]))


def find_measure(name: str, measures: Mapping[str, Measure] = MEASURES) -> Measure:
    """The measure of this name, in which a hyphen may stand for an underscore."""
    key = name if name in measures else str(name).replace("-", "_")
    if key not in measures:
        raise unknown_name("measure", name, measures)
    return measures[key]
