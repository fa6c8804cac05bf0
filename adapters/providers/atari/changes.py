"""How the Atari emulator has changed since atari-py. ale-py succeeded it as release 0.7."""

from ...gym.changes import ONE_ATARI_STREAM
from ...hook.changes import Change

_OTHER_GAMES = """
    adventure air_raid amidar assault bank_heist battle_zone berzerk carnival centipede double_dunk
    elevator_action gopher gravitar ice_hockey krull name_this_game pitfall pooyan riverraid
    road_runner skiing tennis tutankham video_pinball wizard_of_wor
"""
_REMEDY = "A real atari-py is used if it is installed."

CHANGES = (
    Change(
        "atari-py",
        "0.2.0",
        f"A reset presses the console's switch twice, which shifts the first frames. {_REMEDY}",
        has_remedy=False,
    ),
    ONE_ATARI_STREAM,
    Change(
        "atari-py",
        "0.7",
        "The screen's height comes first, a grey screen has no channel axis, and a raw one is not "
        "flat.",
        met_by=("*getScreen*",),
    ),
    Change(
        "atari-py",
        "0.7",
        f"25 games have other ROMs or colours, and 13 of them had more rows. {_REMEDY}",
        has_remedy=False,
        met_by=tuple(
            pattern
            for game in _OTHER_GAMES.split()
            for pattern in (game, f"{game.title().replace('_', '')}*-v?")
        ),
    ),
)
