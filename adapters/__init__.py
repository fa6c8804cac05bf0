"""Ways into and out of Gymnasium. Each adapter is imported when it is first used."""

from typing import Any

import lazy_loader

from . import moved
from .hook import registry

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _providers() -> Any:
    from .providers.catalogue import PROVIDERS

    return PROVIDERS


registry.SOURCES.append(_providers)
moved.keep_importable()
