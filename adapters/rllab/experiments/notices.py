"""What a launcher is told about arguments that have no effect."""

from collections.abc import Iterable, Mapping
from typing import Any

from gymport.envs.errors import UsageError

from ...common.notices import notice
from ..api.project_copy import file_that_uses


def without_effect(owner: object, arguments: Iterable[str]) -> None:
    """Point out arguments that rllab accepted and never used."""
    for name in arguments:
        notice(f"{name} has no effect on {type(owner).__name__}, as in stock rllab.")


def unknown_keywords(owner: object, keywords: Mapping[str, Any], remark: str = "") -> None:
    """Stock rllab dropped these. Refuse one to which the project's copy gives a meaning."""
    for name, value in keywords.items():
        if path := file_that_uses(type(owner), name, value):
            raise UsageError(
                f"{name} is an argument of your own rllab ({path}), and gymport's "
                f"{type(owner).__name__} lacks it. Leave it out, or add it in a subclass."
            )
    without_effect(owner, [name + remark for name in keywords])
