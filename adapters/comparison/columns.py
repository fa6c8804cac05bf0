"""What the columns of the common loggers mean, from their names."""

import re
from collections.abc import Iterable

from gymport.common.tables import plain_name

# In the order of preference. A prefix such as SB3's "rollout/" does not count.
_PROGRESS = (
    "iteration itr epoch steps totaltimesteps timestepssofar totalenvinteracts iterations nupdates "
    "step totalenvsteps episode"
)
_RETURN = (
    "averagereturn averageepret eprewmean validationreturn trainreturn returnaverage "
    "mean100episodereward averagereturns episodicreturn r"
)
# A clock's column has only these words. "SurvivalTime" is a result, and has to be compared.
_CLOCK = "time times fps sps seconds second duration elapsed"
_PHASES = (
    "baseline clock cpu env epoch eval exec fit iteration itr optimize per policy previous process "
    "rollout run sample sampling steps total train training update wall s"
)
# Under any other prefix, such as "evaluation/env_infos/", a time is a result.
_CLOCK_SECTIONS = ("", "charts", "misc", "perf", "time", "timers", "timing", "total", "train")
_CLOCK_NAME = re.compile(f"({'|'.join([*_CLOCK.split(), *_PHASES.split()])}|[()])+")


def _last_part(column: str) -> str:
    return plain_name(column.rpartition("/")[2])


def is_time(column: str) -> bool:
    """Whether the column measures the computer's speed, which no two runs share."""
    section, name = plain_name(column.rpartition("/")[0]), _last_part(column)
    # The first is a monitor's, and the second any phase that rlkit has timed.
    if (section, name) == ("", "t") or (section == "time" and name.endswith("(s)")):
        return True
    if section not in _CLOCK_SECTIONS or (section, name) == ("", "duration"):  # An episode's.
        return False
    has_clock = re.search(_CLOCK.replace(" ", "|"), name.replace("timesteps", ""))
    return bool(has_clock and len(name) < 40 and _CLOCK_NAME.fullmatch(name))


def _preferred(columns: Iterable[str], names: str) -> list[str]:
    order = names.split()
    known = [column for column in columns if _last_part(column) in order]
    return sorted(known, key=lambda column: order.index(_last_part(column)))


def progress_columns(columns: Iterable[str]) -> list[str]:
    """Those that count iterations or steps, the best for an x axis first."""
    return _preferred(columns, _PROGRESS)


def return_column(columns: list[str]) -> str | None:
    """The column by which to judge how well a run learns, unless they all merely count."""
    by_word = [column for column in columns if re.search("return|reward", column, re.IGNORECASE)]
    others = [column for column in columns if column not in progress_columns(columns)]
    return next(iter(_preferred(columns, _RETURN) or by_word or others), None)
