"""One step of a platoon, as a picture or as text."""

import math

import numpy as np

from ..drawing import BACKGROUND, GREEN, INK, MUTED, Frame, blend
from . import style
from .layout import ATTACK, MAX_SEVERITY, VULNERABILITIES, Rules
from .moment import Moment
from .settings import PlatoonSettings

WIDTH, HEIGHT = 640, 416
LEFT, TOP, RIGHT, BOTTOM = 12, 48, WIDTH - 12, HEIGHT - 52

Area = tuple[float, float, float, float]


def draw_frame(settings: PlatoonSettings, moment: Moment) -> np.ndarray:
    """A card for each vehicle, with a bar for each of its values."""
    rules, frame = settings.rules, Frame(WIDTH, HEIGHT)
    frame.text(LEFT, 18, _heading(settings, moment), 15)
    frame.text(RIGHT, 18, style.score(moment), 15, anchor="rm")
    _fill(frame, (LEFT, 34, RIGHT, 40), style.OUTSIDE)
    progress = min(moment.steps / rules.episode_length, 1)
    _fill(frame, (LEFT, 34, LEFT + (RIGHT - LEFT) * progress, 40), INK)

    columns = min(rules.vehicles, math.ceil(math.sqrt(2.5 * rules.vehicles)))
    width, height = (RIGHT - LEFT) / columns, (BOTTOM - TOP) / math.ceil(rules.vehicles / columns)
    gap, events = min(width, height) / 24, style.events(rules, moment)
    for vehicle in range(rules.vehicles):
        x, y = LEFT + vehicle % columns * width, TOP + vehicle // columns * height
        card = x + gap, y + gap, x + width - gap, y + height - gap
        _draw_vehicle(frame, rules, moment, vehicle, card, events.get(vehicle, []))

    frame.legend(LEFT, BOTTOM + 16, style.legend(rules), 12)
    if key := style.label_key(rules):
        bars = ". Brighter: a higher true probability." * (rules.level >= ATTACK)
        frame.text(LEFT, BOTTOM + 37, f"Bars: {key}{bars}", 12, MUTED)
    return frame.pixels()


def _draw_vehicle(
    frame: Frame, rules: Rules, moment: Moment, vehicle: int, card: Area, events: list[str]
) -> None:
    left, top, right, bottom = card
    _fill(frame, card, style.MEMBER if moment.known.members[vehicle] else style.OUTSIDE)
    margin, head = (right - left) / 14, (bottom - top) / 5
    has_room = right - left >= 64
    if has_room:
        frame.text(left + margin, top + head / 2, str(vehicle), 15)
    mark = min(head * 0.7, (right - left) / 6)
    for place, event in enumerate(events, 1):
        x, y = right - margin - place * mark * 1.15, top + (head - mark) / 2
        outline = BACKGROUND if has_room else None
        frame.draw.rectangle((x, y, x + mark, y + mark), style.EVENT_COLORS[event], outline)

    pitch = min((bottom - top - head - margin) / rules.slots, 2.5 * head)
    largest = MAX_SEVERITY if rules.level >= VULNERABILITIES else 10
    for slot in range(rules.slots):
        label = style.slot_label(rules, moment, vehicle, slot)
        if not label:
            continue
        value, prob = float(moment.known.values[vehicle, slot]), float(moment.probs[vehicle, slot])
        x, y, length = left + margin, top + head + slot * pitch, right - left - 2 * margin
        compromised = prob == 1
        track = style.COMPROMISED if compromised else BACKGROUND
        _fill(frame, (x, y, x + length, y + pitch * 0.88), track)
        if rules.level >= ATTACK:
            color = blend(style.OUTSIDE, INK, prob)
        else:
            color = GREEN if value > 0 else style.COMPROMISED
        _fill(
            frame, (x, y + pitch * 0.58, x + length * abs(value) / largest, y + pitch * 0.88), color
        )
        if has_room and pitch >= 18:
            frame.text(x + 4, y + pitch * 0.3, label, 13 if pitch < 40 else 17)


def _fill(frame: Frame, area: Area, color: tuple[int, int, int]) -> None:
    if area[2] > area[0]:
        frame.draw.rectangle(area, color)


def draw_text(settings: PlatoonSettings, moment: Moment) -> str:
    rules, events = settings.rules, style.events(settings.rules, moment)
    lines = [f"{_heading(settings, moment)}   {style.score(moment)}"]
    if key := style.label_key(rules):
        lines.append(key + "; ! is compromised" * (rules.level >= ATTACK))
    for vehicle in range(rules.vehicles):
        cells = [f"{vehicle:>3}", "member " if moment.known.members[vehicle] else "outside"]
        for slot in range(rules.slots):
            label = style.slot_label(rules, moment, vehicle, slot)
            cells.append(f"{label:>9}{'!' if moment.probs[vehicle, slot] == 1 else ' '}")
        lines.append(" ".join([*cells, ", ".join(events.get(vehicle, []))]).rstrip())
    return "\n".join(lines) + "\n"


def _heading(settings: PlatoonSettings, moment: Moment) -> str:
    heading = f"{settings.id}   step {moment.steps}/{settings.episode_length}"
    if settings.rules.modes_at < 0:
        return heading
    return f"{heading}   next: {'monitor' if moment.steps % 2 else 'toggle'}"
