"""stable-retro's integrations, listed under gym-retro's ids."""

from typing import Any

from gymport.adapters.providers.retro.living import stable_retro
from gymport.adapters.retro.ids import plain_id

__whole__ = stable_retro().data


def list_games(inttype: Any = __whole__.Integrations.DEFAULT) -> list[str]:
    return sorted({plain_id(game) for game in __whole__.list_games(inttype)})
