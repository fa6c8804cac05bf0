"""atari-py as a provider."""

from pathlib import Path

from ...hook.provider import Provider
from .changes import CHANGES


class AtariPy(Provider):
    roots = ("atari_py",)
    modules = Path(__file__).with_name("modules")
    extra = "atari"
    changes = CHANGES
    refusals = {"atari_py": "It has ALEInterface, list_games and get_game_path, with the ROMs."}


PROVIDER = AtariPy()
