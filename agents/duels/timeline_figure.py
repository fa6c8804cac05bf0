"""A platoon episode as a figure for print: time runs to the right, with a lane for each vehicle."""

import os
from typing import Any

import numpy as np

from gymport.common.charts import COLORS, chart
from gymport.envs.platoon import style
from gymport.envs.platoon.moment import Moment

from ..scripted.platoon import settings_of

__all__ = ["save_timeline"]

_MEMBER, _COMPROMISED = "#BFDCF0", COLORS[4]
# Shapes tell the events apart, so they need no colour.
_EVENT_MARKS: dict[str, dict[str, Any]] = {
    "attacked": {"marker": "x", "markersize": 3.2},
    "monitored": {"marker": "o", "markersize": 2.6, "markerfacecolor": "white"},
    "replaced": {"marker": "|", "markersize": 8},
}
_MAX_LANES_HEIGHT = 7.0


def save_timeline(env: Any, path: str | os.PathLike[str]) -> None:
    """Draw the episode so far of a platoon env or game that has a render mode."""
    game = getattr(env, "unwrapped", env)
    while hasattr(game, "game"):  # A seat holds a PettingZoo game, which holds ours.
        game = getattr(game.game, "unwrapped", game.game)
    rules, history = settings_of(game).rules, game.history()
    height = min(0.16 * rules.vehicles, _MAX_LANES_HEIGHT) + 1.3
    width = 3.4 if len(history) <= 102 else 7.0
    panels = {"nrows": 2, "sharex": True, "height_ratios": [height - 1.3, 0.45]}
    with chart(path, (9, 1.7 * height), (width, height), **panels) as (lanes, score):
        _draw_lanes(lanes, history)
        steps = [moment.steps for moment in history]
        score.plot(steps, [moment.total for moment in history], color="black")
        score.set(xlabel="step", ylabel="return", xlim=(steps[0], max(steps[-1], 1) + 1))
        score.grid(alpha=0.3)
        lanes.figure.align_ylabels()
        legend = {"frameon": False, "columnspacing": 0.7, "handlelength": 1, "handletextpad": 0.3}
        lanes.legend(
            loc="lower right",
            bbox_to_anchor=(1, 1),
            ncols=5,
            borderpad=0,
            fontsize="x-small",
            **legend,
        )


def _draw_lanes(axes: Any, history: list[Moment]) -> None:
    from matplotlib.ticker import MaxNLocator

    rules, first = history[0].rules, history[0].steps
    members = np.array([moment.known.members == 1 for moment in history])
    compromised = np.array([(moment.probs == 1).any(-1) for moment in history])
    for label, states, color, thickness in (
        ("member", members, _MEMBER, 0.8),
        ("compromised", compromised, _COMPROMISED, 0.26),
    ):
        edges = np.diff(states.T.astype(int), prepend=0, append=0)
        (vehicles, starts), (_, ends) = np.nonzero(edges == 1), np.nonzero(edges == -1)
        if len(vehicles):
            axes.barh(vehicles, ends - starts, thickness, first + starts, color=color, label=label)
    marks: dict[str, list[tuple[int, int]]] = {event: [] for event in _EVENT_MARKS}
    for moment in history:
        for vehicle, events in style.events(rules, moment).items():
            for event in marks.keys() & events if vehicle >= 0 else ():
                marks[event].append((moment.steps, vehicle))
    for event, places in marks.items():
        if places:
            ink = {"color": "black", "markeredgewidth": 0.6, "linestyle": "none"}
            axes.plot(*zip(*places, strict=True), label=event, **ink, **_EVENT_MARKS[event])
    axes.set(ylabel="vehicle", ylim=(rules.vehicles - 0.4, -0.6))
    axes.yaxis.set_major_locator(MaxNLocator(12, integer=True))
