"""Sets the probe up in a new interpreter, by the orders that `gymport verify` has left."""
# ruff: noqa: UP004, UP010
# mypy: ignore-errors

from __future__ import absolute_import

import collections
import json
import os
import sys

from ...hook import seeding
from . import confinement, recorder

VARIABLE = "GYMPORT_PROBE"


def start(patches):
    orders = json.loads(os.environ[VARIABLE])
    if orders["seed"] is not None:
        shared = orders["spaces_share_stream"]
        seeding.seed_program(orders["seed"], patches, orders["replace"], shared)
    confinement.confine(patches)
    recorder.record(orders, patches)


def start_on_original_stack():
    patches = _Patches()
    sys.meta_path.insert(0, patches)
    confinement.confine_original(patches)
    start(patches)


class _Patches(object):
    """Does for the original stack what gymport's import hook does on the other side."""

    replace = staticmethod(setattr)

    def __init__(self):
        self._waiting = collections.defaultdict(list)
        self._loading = set()

    def after_import(self, name, patch):
        if sys.modules.get(name) is None:
            self._waiting[name].append(patch)
        else:
            patch(sys.modules[name])

    def _apply(self, name):
        for patch in self._waiting.pop(name, ()):
            patch(sys.modules[name])

    def _without_me(self, function, name):
        self._loading.add(name)
        try:
            return function(name)
        finally:
            self._loading.remove(name)

    def find_spec(self, name, path=None, target=None):
        if name not in self._waiting:
            return None
        others = (x for x in sys.meta_path if x is not self and hasattr(x, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            execute = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (execute(module), self._apply(name))
        return spec

    def find_module(self, name, path=None):
        """Python 2 asks this."""
        return self if name in self._waiting and name not in self._loading else None

    def load_module(self, name):
        self._without_me(__import__, name)
        self._apply(name)
        return sys.modules[name]
