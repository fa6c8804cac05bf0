"""Finds the failures that only follow from another one, so that one cause is reported once."""

from collections.abc import Mapping

from .blame import envs_line
from .containment import KEEP_INSIDE
from .env_checks import USES_GLOBALS
from .report import GYMPORT, Failure
from .routes import ROUTES
from .vectorising import BATCH_DTYPE, SHARES_STATE

# The rows that play the env again through an adapter, the likeliest cause of the others first.
_REPLAYS = list(dict.fromkeys(["to_gymnasium", "vectorising", "pickling", *ROUTES, "truncation"]))


def consequences(failures: Mapping[str, Failure]) -> dict[str, str]:
    """For each check whose failure follows from that of another, the name of that other."""
    causes = [name for name in ("steps", "spaces", "seeding") if name in failures]
    found = {}
    for name in filter(failures.__contains__, _REPLAYS):
        cause = next((x for x in causes if _explains(x, failures[x], failures[name])), None)
        if cause is None:
            causes.append(name)
        else:
            found[name] = cause
    return found


def _explains(check: str, cause: Failure, later: Failure) -> bool:
    first, second = cause.fault, later.fault
    if cause.error is not None and later.error is not None and first.actual == second.actual:
        return True
    if check == "seeding" and first.fix == USES_GLOBALS and second.fix == SHARES_STATE:
        return True
    places = (first.episode, first.step), (second.episode, second.step)
    if check not in ("steps", "spaces"):
        return places[0] == places[1] and first.field == second.field
    # An adapter or a batch chokes on a result of the wrong form, but not on one out of range.
    is_malformed = cause.error is None and first.fix != KEEP_INSIDE
    return is_malformed and places[0] <= places[1] and _is_about_form(later)


def _is_about_form(failure: Failure) -> bool:
    if failure.error is not None:
        return envs_line(failure.error) is None and "(env)" not in failure.fault.field
    return failure.fault.blame == GYMPORT or failure.fault.fix == BATCH_DTYPE
