"""Gives the names `rllab` and `sandbox` to the hosted copy."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from ...hook import settings
from ...hook.finder import patch_once_run
from ...hook.patches import Patches
from ...hook.provider import Provider
from ...hook.reading.program import Program
from ...hook.rllab_choice import AUTO, fix_choice, hosted_rllab
from . import add_ons, late_import, own_modules, personal_config

_PACKAGES = ("rllab", "sandbox")


class HostedRllab(Provider):
    roots = (*_PACKAGES, "env_utils", "gym_env")
    modules = Path(__file__).with_name("modules")
    extra = "rllab"
    extras = {"sandbox.rocky.tf": "tf1"}

    def activate(self, patches: Patches) -> None:
        self._patches = patches
        if settings.current.rllab != AUTO:
            self._add_root()

    def add_folders(self, program: Program) -> None:
        if root := hosted_rllab():
            self._add_root()
            # A copy is read, so that the program's own list of sources will include the add-ons.
            settings.decide(add_ons=add_ons.find_add_ons(replace(program), root))

    def serves(self, root: str) -> bool:
        return hosted_rllab() is not None and (root in _PACKAGES or super().serves(root))

    def owns(self, name: str) -> bool:
        return self.serves(name.partition(".")[0])

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        root = Path(str(hosted_rllab()))
        if name.partition(".")[0] not in _PACKAGES:
            return super().find_spec(name, path)
        if name in _PACKAGES:
            return self._package_spec(name, root)
        spec = own_modules.spec_of(name, path, root)
        if spec is None:
            if name == "rllab.config_personal":
                return personal_config.template_spec(name, root)
            return add_ons.add_on_spec(name) if name.rpartition(".")[0] == "sandbox" else None
        if name == "rllab.config":
            personal_config.keep_from_writing(spec)
        elif name == "rllab.misc.special":
            late_import.load_signal_late(spec)
        elif spec.loader is not None:
            patch_once_run(spec, [self._adapt])
        return spec

    def _package_spec(self, name: str, root: Path) -> ModuleSpec | None:
        fix_choice()
        self._add_root()
        settings.announce("rllab", f"hosting the rllab in {root}.")
        spec = own_modules.spec_of(name, None, root)
        if name == "rllab":
            return spec
        # A project's own sandbox adds to the copy's.
        folders = [str(Path(entry, name).resolve()) for entry in (str(root), *sys.path)]
        spec = spec or add_ons.package_spec(name, [])
        spec.submodule_search_locations = list(dict.fromkeys(filter(os.path.isdir, folders)))
        return spec

    def _adapt(self, module: ModuleType) -> None:
        # These are imported late, since every child process loads this file.
        if "to_local_command" in vars(module):
            from .launching import adapt_launcher

            adapt_launcher(self._patches, module)
        elif module.__name__ == "rllab.sampler.stateful_pool":
            from .safeguards import end_with_workers, tie_workers_to_parent

            tie_workers_to_parent(module)
            end_with_workers(module)
        elif module.__name__ == "rllab.misc.logger":
            from .safeguards import keep_earlier_logs, write_snapshots_whole

            write_snapshots_whole(module)
            keep_earlier_logs(module)
        elif module.__name__ == "rllab.misc.ext" and "set_seed" in vars(module):
            from .seeding import seed_envs_too

            seed_envs_too(module)

    def _add_root(self) -> None:
        """rllab projects were run with their root on PYTHONPATH."""
        root = hosted_rllab()
        if root and str(root) not in sys.path:
            library = str(Path(os.__file__).parent)
            sys.path.insert(sys.path.index(library) if library in sys.path else 0, str(root))
            self._patches.undo.callback(_leave_path, str(root))


PROVIDER = HostedRllab()


def _leave_path(folder: str) -> None:
    if folder in sys.path:
        sys.path.remove(folder)
