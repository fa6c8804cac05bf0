"""Draws an arena as a picture or as text. Both show the true state, and mark what is fogged."""

import numpy as np

from ..drawing import (
    BACKGROUND,
    BLUE,
    GREEN,
    INK,
    MUTED,
    PANEL,
    PURPLE,
    RED,
    YELLOW,
    Color,
    Frame,
    blend,
)
from .actions import KIND_NAMES, WAIT
from .phases import COST_GOAL, SECURITY_GOAL
from .scenarios import SCENARIO_NAMES
from .scoring import resource_cost
from .state import CRITICAL, EPISODE_STEPS, LOW, MEDIUM, SLOTS, Arena, Resource

WIDTH, HEIGHT, MARGIN = 640, 480, 12
CARD_WIDTH, CARD_HEIGHT, CARD_GAP, CARDS_TOP, COLUMNS = 116, 146, 9, 122, 5
CRITICALITY_NAMES = {CRITICAL: "critical", MEDIUM: "medium", LOW: "low"}
STATUS_COLORS = {
    "running": GREEN,
    "stopped": MUTED,
    "archived": PURPLE,
    "broken": RED,
    "deleted": BACKGROUND,
}
FOG = blend(PANEL, INK, 0.3)
LEGEND = {
    **STATUS_COLORS,
    "fogged": FOG,
    "cost": BLUE,
    "risk": YELLOW,
    "goal": INK,
}
FLAWS = {
    "vulnerable": "vuln",
    "unencrypted": "plain",
    "over_permitted": "perm",
    "unlogged": "log",
}


def draw_text(arena: Arena) -> str:
    lines = [_heading(arena), _last_move(arena)]
    lines += [label for label, *_ in _gauges(arena)]
    lines.append("slot  criticality  status    cost  usage  risk  exposure  notes")
    for slot in range(arena.slots_used):
        resource = arena.resources[slot]
        line = f"{slot:4}  {CRITICALITY_NAMES[resource.criticality]:11}  {_status(resource):8}"
        if not resource.deleted:
            notes = [name for name in ("storage", "fogged", *FLAWS) if getattr(resource, name)]
            line += (
                f"  {resource_cost(resource):4.2f}  {resource.usage:5.2f}  {resource.risk:4.2f}"
                f"  {resource.exposure:8.2f}  {', '.join(notes).replace('_', '-')}"
            )
        lines.append(line.rstrip())
    return "\n".join(lines) + "\n"


def draw_frame(arena: Arena) -> np.ndarray:
    frame = Frame(WIDTH, HEIGHT)
    frame.text(MARGIN, 18, _heading(arena), 16)
    frame.text(MARGIN, 41, _last_move(arena), 14, RED if arena.vetoed else MUTED)
    for row, (label, value, goal, color) in enumerate(_gauges(arena)):
        top, left, width = 58 + 30 * row, 220, WIDTH - MARGIN - 220
        frame.text(MARGIN, top + 11, label)
        _draw_bar(frame, (left, top, width, 22), value, color)
        mark = left + round(width * goal)
        frame.draw.rectangle((mark - 2, top - 3, mark + 2, top + 25), INK, BACKGROUND)
    for slot in range(arena.slots_used):
        _draw_card(frame, arena.resources[slot], slot, slot == _last_target(arena))
    frame.legend(MARGIN, HEIGHT - 39, LEGEND, 12)
    flaws = "    ".join(f"{short}: {name.replace('_', '-')}" for name, short in FLAWS.items())
    frame.text(MARGIN, HEIGHT - 16, f"{flaws}    white outline: last target", 12, MUTED)
    return frame.pixels()


def _draw_card(frame: Frame, resource: Resource, slot: int, targeted: bool) -> None:
    row, column = divmod(slot, COLUMNS)
    left = MARGIN + column * (CARD_WIDTH + CARD_GAP)
    top = CARDS_TOP + row * (CARD_HEIGHT + CARD_GAP)
    right, middle = left + CARD_WIDTH, left + CARD_WIDTH / 2
    status = _status(resource)
    fill = BACKGROUND if resource.deleted else FOG if resource.fogged else PANEL
    frame.draw.rectangle((left, top, right, top + CARD_HEIGHT), fill)
    frame.draw.rectangle((left, top, right, top + 32), STATUS_COLORS[status])
    lettering = BACKGROUND if status in ("running", "stopped") else INK
    frame.text(middle, top + 17, f"{slot}  {status}", 15, lettering, "mm")
    outline = (INK, 3) if targeted else (PANEL, 1)
    frame.draw.rectangle((left, top, right, top + CARD_HEIGHT), None, *outline)
    if resource.deleted:
        return
    kind = CRITICALITY_NAMES[resource.criticality] + (" storage" if resource.storage else "")
    frame.text(middle, top + 46, kind, 13, INK, "mm")
    _draw_bar(frame, (left + 8, top + 60, CARD_WIDTH - 16, 26), resource_cost(resource), BLUE)
    _draw_bar(frame, (left + 8, top + 92, CARD_WIDTH - 16, 26), resource.risk, YELLOW)
    flaws = " ".join(short for name, short in FLAWS.items() if getattr(resource, name))
    frame.text(middle, top + 131, flaws or "no flaws", 11, INK, "mm")


def _draw_bar(frame: Frame, box: tuple[int, int, int, int], share: float, color: Color) -> None:
    left, top, width, height = box
    frame.draw.rectangle((left, top, left + width, top + height), BACKGROUND, PANEL)
    frame.draw.rectangle((left, top, left + round(width * min(share, 1.0)), top + height), color)


def _gauges(arena: Arena) -> list[tuple[str, float, float, Color]]:
    cost, cost_goal = arena.cost / arena.initial_cost, COST_GOAL[arena.phase]
    risk_goal = 1.0 - SECURITY_GOAL[arena.phase]
    return [
        (f"cost {cost:.0%}, goal under {cost_goal:.0%}", cost, cost_goal, BLUE),
        (f"risk {arena.risk:.2f}, goal at most {risk_goal:.2f}", arena.risk, risk_goal, YELLOW),
    ]


def _heading(arena: Arena) -> str:
    parts = [
        f"Phase {arena.phase}",
        SCENARIO_NAMES[arena.scenario],
        f"step {arena.steps} of {EPISODE_STEPS}",
    ]
    return ", ".join(parts + ["chaos"] * bool(arena.chaos) + ["won"] * bool(arena.won))


def _last_target(arena: Arena) -> int | None:
    kind, slot = divmod(arena.last_action, SLOTS)
    return None if kind == WAIT else slot


def _last_move(arena: Arena) -> str:
    if arena.steps == 0:
        return "no action yet"
    slot = _last_target(arena)
    move = KIND_NAMES[arena.last_action // SLOTS] + ("" if slot is None else f", slot {slot}")
    return f"{'vetoed' if arena.vetoed else 'last action'}: {move}"


def _status(resource: Resource) -> str:
    for status in "deleted", "broken", "archived", "stopped":
        if getattr(resource, status):
            return status
    return "running"
