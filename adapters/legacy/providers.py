"""The list of providers. Where two answer for one name, the first that serves it wins."""

import functools
import importlib

from .provider import Provider

# Each of these modules has a `PROVIDER`. They are named and not imported, since they build on this
# package.
_MODULES = (
    "gymport.adapters.legacy.mujoco.provider",
    "gymport.adapters.rllab.hosted.provider",
    "gymport.adapters.legacy.tensorflow.provider",
    "gymport.adapters.rllab.builtin.provider",
    "gymport.adapters.gym.standin.provider",
    "gymport.adapters.gym.gymnasium0.provider",
    "gymport.adapters.gym.sb3.provider",
    "gymport.adapters.legacy.theano.provider",
    "gymport.adapters.legacy.lasagne.provider",
    "gymport.adapters.legacy.python2.provider",
    "gymport.adapters.legacy.torch.provider",
    "gymport.adapters.legacy.removed.provider",
    "gymport.adapters.retro.standin.provider",
)


@functools.cache
def all_providers() -> tuple[Provider, ...]:
    return tuple(importlib.import_module(module).PROVIDER for module in _MODULES)


def providers_of(name: str) -> list[Provider]:
    """Those that answer for the root of this module, whether or not they serve it now."""
    root = name.partition(".")[0]
    return [provider for provider in all_providers() if root in provider.roots]
