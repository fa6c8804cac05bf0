"""How gym has changed between releases. The entries lie beside the stand-in, which asks them."""

from ...gym.changes import CHANGES

__all__ = ["CHANGES"]
