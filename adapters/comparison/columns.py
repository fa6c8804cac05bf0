"""What the columns of the common loggers mean, from their names."""

import re
from collections.abc import Iterable

from gymport.envs.tables import plain_name

# In the order of preference. A prefix such as SB3's "rollout/" does not count.
_PROGRESS = (
    "iteration itr epoch steps totaltimesteps timestepssofar totalenvinteracts iterations nupdates"
)
_RETURN = (
    "averagereturn averageepret eprewmean validationreturn trainreturn returnaverage "
    "mean100episodereward r"
)
# A clock's column has only these words. "SurvivalTime" is a result, and has to be compared.
_CLOCK = "time times fps seconds second duration elapsed"
_PHASES = (
    "baseline clock cpu env epoch eval exec fit iteration itr optimize per policy previous process "
    "rollout run sample sampling steps total train training update wall s"
)
_CLOCK_NAME = re.compile(f"({'|'.join([*_CLOCK.split(), *_PHASES.split()])}|[()])+")


def _last_part(column: str) -> str:
    return plain_name(column.rpartition("/")[2])


def is_time(column: str) -> bool:
    """Whether the column measures the computer's speed, which no two runs share."""
    name = _last_part(column)
    if name == "t":  # As in a monitor.csv.
        return True
    has_clock = re.search(_CLOCK.replace(" ", "|"), name.replace("timesteps", ""))
    return bool(has_clock and len(name) < 40 and _CLOCK_NAME.fullmatch(name))


def _preferred(columns: Iterable[str], names: str) -> list[str]:
    order = names.split()
    known = [column for column in columns if _last_part(column) in order]
    return sorted(known, key=lambda column: order.index(_last_part(column)))


def progress_columns(columns: Iterable[str]) -> list[str]:
    """Those that count iterations or steps, the best for an x axis first."""
    return _preferred(columns, _PROGRESS)


def return_column(columns: list[str]) -> str:
    """The column by which to judge how well a run learns."""
    by_word = [column for column in columns if re.search("return|reward", column, re.IGNORECASE)]
    others = [column for column in columns if column not in progress_columns(columns)]
    return (_preferred(columns, _RETURN) or by_word or others or columns)[0]
