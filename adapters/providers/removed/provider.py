"""Supplies the commonly used parts of modules that came with every old Python."""

from pathlib import Path

from ...hook.old_code import is_old_library
from ...hook.patches import Patches
from ...hook.provider import Provider
from ...hook.real_modules import current_import, is_library
from .changes import CHANGES
from .names import restore_names
from .old_functions import restore_loading


class RemovedModules(Provider):
    roots = ("distutils", "imp", "pipes", "pkg_resources")
    modules = Path(__file__).with_name("modules")
    changes = CHANGES
    is_listed = False
    refusals = {
        "distutils": "pip install setuptools has all of it.",
        "imp": "Use importlib.",
        "pipes": "Use subprocess.",
        "pkg_resources": 'pip install "setuptools<81" has all of it.',
    }

    def activate(self, patches: Patches) -> None:
        patches.after_import("cloudpickle.cloudpickle", lambda x: restore_loading(patches, x))
        restore_names(patches)

    def serves(self, root: str) -> bool:
        # Today's libraries try these to see whether they are there, and then expect all of them.
        importer = current_import()[1]
        return (not is_library(importer) or is_old_library(importer)) and super().serves(root)


PROVIDER = RemovedModules()
