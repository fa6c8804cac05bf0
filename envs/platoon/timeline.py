"""A whole episode in one picture: a row for each step, a column for each vehicle."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gymport.common.errors import UsageError, require

from ..drawing import MUTED, Frame
from . import style
from .layout import Rules
from .moment import Moment
from .settings import PlatoonSettings

MAX_CELLS = 60_000  # Steps times vehicles times slots, which keeps a picture near 100 megapixels.
MAX_ROWS = 2_000
LEFT, TOP, COLUMN, LINE, SCORE_WIDTH, MIN_WIDTH = 44, 84, 84, 14, 290, 680
MARK = 8


def longest(rules: Rules) -> int:
    """How many of the latest steps a timeline shows."""
    return max(1, min(MAX_ROWS, MAX_CELLS // (rules.vehicles * rules.slots)))


def as_image(settings: PlatoonSettings, history: Sequence[Moment]) -> np.ndarray:
    rules = settings.rules
    if rules.vehicles * rules.slots > MAX_CELLS:
        raise UsageError(
            f"A timeline holds at most {MAX_CELLS:,} values a step. "
            "Use fewer vehicles, or render single frames."
        )
    pitch = rules.slots * LINE + 8
    scores_at = LEFT + rules.vehicles * COLUMN + 4
    frame = Frame(max(scores_at + SCORE_WIDTH, MIN_WIDTH), TOP + len(history) * pitch + 6)
    frame.text(8, 16, settings.id, 16)
    frame.text(190, 17, style.label_key(rules), 13, MUTED)
    frame.legend(8, 42, style.legend(rules))
    frame.text(LEFT - 8, TOP - 12, "step", 13, MUTED, "rm")
    for vehicle in range(rules.vehicles):
        frame.text(LEFT + vehicle * COLUMN + 4, TOP - 12, f"vehicle {vehicle}", 13, MUTED)
    for row, moment in enumerate(history):
        top = TOP + row * pitch
        middle = top + pitch / 2 - 2
        frame.text(LEFT - 8, middle, str(moment.steps), 13, MUTED, "rm")
        _draw_row(frame, rules, moment, top, top + pitch - 4)
        if moment.action >= 0:
            frame.text(scores_at, middle, f"action {moment.action}", 13)
            frame.text(scores_at + 72, middle, style.score(moment), 13)
    return frame.pixels()


def _draw_row(frame: Frame, rules: Rules, moment: Moment, top: int, bottom: int) -> None:
    events = style.events(rules, moment)
    for vehicle in range(rules.vehicles):
        left = LEFT + vehicle * COLUMN
        right = left + COLUMN - 4
        color = style.MEMBER if moment.known.members[vehicle] else style.OUTSIDE
        frame.draw.rectangle((left, top, right, bottom), color)
        for slot in range(rules.slots):
            y = top + 2 + slot * LINE
            if moment.probs[vehicle, slot] == 1:
                frame.draw.rectangle(
                    (left + 2, y, right - 3 * MARK - 2, y + LINE), style.COMPROMISED
                )
            if label := style.slot_label(rules, moment, vehicle, slot):
                frame.text(left + 4, y + LINE / 2, label, 12)
        for place, event in enumerate(events.get(vehicle, []), 1):
            x = right - place * MARK
            frame.draw.rectangle((x + 1, top, x + MARK, bottom), style.EVENT_COLORS[event])


def as_canvas(settings: PlatoonSettings, history: Sequence[Moment]) -> Any:
    """The same picture on an ipycanvas Canvas, which a notebook shows."""
    ipycanvas = require("ipycanvas", "notebook")
    picture = as_image(settings, history)
    canvas = ipycanvas.Canvas(width=picture.shape[1], height=picture.shape[0])
    # Without an alpha channel ipycanvas sends a JPEG, which smears the text.
    canvas.put_image_data(np.pad(picture, ((0, 0), (0, 0), (0, 1)), constant_values=255))
    return canvas
