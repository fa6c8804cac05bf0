"""How a pipeline turns actions into frames, noted on its action space so that a model keeps it.

SB3 saves a model's spaces with their attributes. The note is plain data, so the model still loads
where gymport is not installed.
"""

import dataclasses
from typing import Any

import gymnasium

from gymport.common.formats import check_format

FORMAT_VERSION = 1
_ATTRIBUTE = "gymport_controls"


@dataclasses.dataclass(frozen=True)
class Controls:
    frame_skip: int
    combos: list[list[str]] | None

    def note_on(self, space: gymnasium.Space) -> None:
        setattr(space, _ATTRIBUTE, {"format_version": FORMAT_VERSION, **dataclasses.asdict(self)})


def controls_of(model: Any) -> Controls | None:
    """Those of the pipeline that a model was made on, or None if it has no such note."""
    note = getattr(model.action_space, _ATTRIBUTE, None)
    if note is None:
        return None
    check_format("This model", note["format_version"], FORMAT_VERSION)
    return Controls(note["frame_skip"], note["combos"])
