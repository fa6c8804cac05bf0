from typing import Any

from gymport.adapters.hook import settings
from gymport.adapters.providers.retro.contest import contest_env
from gymport.common.errors import UsageError


def RemoteEnv(directory: str) -> Any:
    if "game" not in settings.current.retro_swap:
        raise UsageError("The Retro Contest's server is gone. Name a game to play with --game.")
    return contest_env("SonicTheHedgehog-Genesis", "GreenHillZone.Act1")
