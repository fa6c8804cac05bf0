"""The colours and words that the frame, the text and the timeline share."""

from ..drawing import BLUE, GREEN, INK, PANEL, PURPLE, RED, YELLOW, Color
from .layout import ATTACK, CYCLING, DANGER, MONITORING, VULNERABILITIES, Rules
from .moment import Moment

MEMBER, OUTSIDE, COMPROMISED = BLUE, PANEL, RED
EVENT_COLORS = {"toggled": INK, "monitored": GREEN, "attacked": PURPLE, "replaced": YELLOW}
_EVENT_LEVELS = {"toggled": 0, "monitored": MONITORING, "attacked": ATTACK, "replaced": CYCLING}


def legend(rules: Rules) -> dict[str, Color]:
    entries = {"member": MEMBER, "outside": OUTSIDE}
    if rules.level >= ATTACK:
        entries["compromised"] = COMPROMISED
    events = (event for event, level in _EVENT_LEVELS.items() if rules.level >= level)
    return entries | {event: EVENT_COLORS[event] for event in events}


def events(rules: Rules, moment: Moment) -> dict[int, list[str]]:
    """What the step did, by vehicle."""
    acted_on, monitored = moment.acted_on()
    happened = [(acted_on, "monitored" if monitored else "toggled")]
    happened += [(vehicle, "attacked") for vehicle in moment.targets]
    by_vehicle: dict[int, list[str]] = {}
    for vehicle, event in happened + [(vehicle, "replaced") for vehicle in moment.cycled]:
        by_vehicle.setdefault(vehicle, []).append(event)
    return by_vehicle


def slot_label(rules: Rules, moment: Moment, vehicle: int, slot: int) -> str:
    """The value with its probability as last seen; nothing for an empty slot."""
    value = float(moment.known.values[vehicle, slot]) + 0.0
    if rules.level < DANGER or (rules.level >= VULNERABILITIES and not value):
        return ""
    seen = f" | {moment.known.probs[vehicle, slot]:.2f}" if rules.level >= ATTACK else ""
    return f"{value:.3g}{seen}"


def label_key(rules: Rules) -> str:
    if rules.level < ATTACK:
        return "value" if rules.level >= DANGER else ""
    value = "severity" if rules.level >= VULNERABILITIES else "value"
    return f"{value} | probability" + " as last seen" * (rules.level >= MONITORING)


def score(moment: Moment) -> str:
    return f"reward {moment.reward:+.3f}   return {moment.total:+.3f}"
