"""The figures that a duel reports for a pair, each with its 95% interval."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gymport.envs.errors import unknown_name

from .statistics import Estimate, mean_estimate, rate_estimate, ratio_estimate

__all__ = ["MEASURES", "Measure", "find_measure"]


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


def find_measure(name: str) -> Measure:
    """The measure of this name, in which a hyphen may stand for an underscore."""
    key = str(name).replace("-", "_")
    if key not in MEASURES:
        raise unknown_name("measure", name, MEASURES)
    return MEASURES[key]
