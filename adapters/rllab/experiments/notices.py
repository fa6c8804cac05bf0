"""What a launcher is told about arguments that have no effect."""

import inspect
from collections.abc import Iterable, Mapping
from typing import Any

from gymport.common.errors import UsageError, unknown_name
from gymport.common.notices import notice

from ...runs import request
from ..api.project_copy import file_that_uses


def without_effect(owner: object, arguments: Iterable[str]) -> None:
    """Point out arguments that rllab accepted and never used."""
    for name in arguments:
        notice(f"{name} has no effect on {type(owner).__name__}, as in stock rllab.")


def unknown_keywords(owner: object, keywords: Mapping[str, Any], remark: str = "") -> None:
    """Stock rllab dropped these. Refuse one to which the project's copy gives a meaning."""
    overridden = {name.rpartition(".")[2] for name in request.current().plan.settings}
    for name, value in keywords.items():
        if name in overridden:
            raise unknown_name(f"argument of {type(owner).__name__}", name, _parameters(owner))
        if path := file_that_uses(type(owner), name, value):
            raise UsageError(
                f"{name} is an argument of your own rllab ({path}), and gymport's "
                f"{type(owner).__name__} lacks it. Leave it out, or add it in a subclass."
            )
    without_effect(owner, [name + remark for name in keywords])


def _parameters(owner: object) -> set[str]:
    return {name for kind in type(owner).__mro__ for name in inspect.getfullargspec(kind).args[1:]}
