"""Decides whether an old name means a module of the built-in rllab or one of the user's."""

import functools
import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from gymport.common.errors import MissingDependency
from gymport.common.placeholders import Placeholder

from ...hook import settings
from ...hook.changes import Change
from ...hook.finder import patch_once_run
from ...hook.old_module import NotProvided, lineage
from ...hook.patches import Patches
from ...hook.provider import Provider
from ...hook.reading.program import Program
from ...hook.real_modules import current_import, is_installed, is_library, real_spec
from ...hook.rllab_choice import (
    AUTO,
    INSTALL_COMMAND,
    builtin_serves,
    fix_choice,
    has_extra,
    holds_rllab,
    hosted_rllab,
)
from ...hook.unused_imports import make_absent, may_pass
from ...rllab.api.project_copy import MERGED_PACKAGES, differences, replaced_file, rllab_copy
from . import edits
from .refusals import REFUSALS

# These are ours only where the user has no module of the name.
_ALWAYS_OURS = ("cached_property", "platoonenv")  # Under a hosted rllab too.
_LOOSE_NAMES = (*_ALWAYS_OURS, "env_utils", "gym_env", "lasagne", "tensorflow", "theano")


class BuiltInRllab(Provider):
    roots = (*MERGED_PACKAGES, *_LOOSE_NAMES)
    modules = Path(__file__).with_name("modules")
    extras = {"rllab.envs.box2d": "box2d"}
    refusals = REFUSALS
    changes = (
        Change(
            "tensorflow",
            "2",
            "The built-in rllab draws other initial weights for `sandbox.rocky.tf` policies, "
            "and trains them in float64. A hosted rllab gives TensorFlow's.",
            has_remedy=False,
            met_by=("sandbox.rocky.tf.policies.*",),
        ),
    )

    def activate(self, patches: Patches) -> None:
        patches.after_import("joblib", functools.partial(_read_snapshots, patches))
        patches.after_import("sklearn.externals", functools.partial(_lend_joblib, patches))
        patches.undo.callback(_forget_copy)

    def add_folders(self, program: Program) -> None:
        # rllab projects were run with their root on PYTHONPATH.
        folders = (program.folder, *program.folder.parents)
        root = next((one for one in folders if (one / "rllab" / "__init__.py").is_file()), None)
        if root and rllab_copy() is None and hosted_rllab() is None:
            sys.path.append(str(root))

    def prepare(self, program: Program) -> None:
        """Refuse before the program has begun, as far as its imports tell."""
        if builtin_serves() and program.uses(*MERGED_PACKAGES):
            from .precision import check_tasks

            check_tasks(program)
            for name in sorted({x for one in program.sources[0].imports for x in lineage(one)}):
                if self._replaces(name) and not edits.runs_as_edited(name):
                    edits.check_unedited(name)

    def serves(self, root: str) -> bool:
        if root in _ALWAYS_OURS:
            return super().serves(root)
        if hosted_rllab():
            return False
        if root in ("lasagne", "theano") and has_extra() and not is_installed("theano"):
            return builtin_serves()  # The extra's Lasagne is for graphs, which ours cannot take.
        # Today's libraries try TensorFlow to see whether it is there, and must find that it is not.
        if root == "tensorflow" and is_library(current_import()[1]):
            return False
        if root == "tensorflow" and settings.current.tf_spellings:
            return True  # An installed TensorFlow 2 has no Session, and would not seed our weights.
        return root in MERGED_PACKAGES or super().serves(root)

    def owns(self, name: str) -> bool:
        root = name.partition(".")[0]
        return self.serves(root) if root in MERGED_PACKAGES else super().owns(name)

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        if name.partition(".")[0] not in MERGED_PACKAGES:
            return self.mirror_spec(name) or self.lacking_spec(name)
        if name in MERGED_PACKAGES:
            _announce()
            fix_choice()
        ours, theirs = self.mirror_spec(name), real_spec(name, path)
        if ours is not None and self._replaces(name) and not edits.runs_as_edited(name):
            _check_numbers(name)
        elif theirs is not None:
            ours = None
        if theirs is None:
            return ours or self.lacking_spec(name)
        if ours is not None:
            if theirs.submodule_search_locations:
                ours.submodule_search_locations = list(theirs.submodule_search_locations)
            return ours
        if isinstance(theirs.loader, SourceFileLoader):
            theirs.loader = _CopyLoader(name, theirs.loader.path)
        return theirs

    def missing_name(self, name: str) -> Any:
        path = vars(sys.modules.get(name.rpartition(".")[0], self)).get("__path__", [])
        if real_spec(name, path) is not None:  # Python goes on to import the copy's module.
            raise NotProvided(self.refusal(name))
        return super().missing_name(name)

    def lacking_spec(self, name: str) -> ModuleSpec | None:
        # The rest of `sandbox` is the users' own, so their search path is at fault.
        if name.startswith("sandbox.") and not f"{name}.".startswith("sandbox.rocky."):
            return self.refuse()
        spec = super().lacking_spec(name)
        if spec is not None and name == "theano":
            patch_once_run(spec, [self._add_config])
        return spec

    def _add_config(self, theano: ModuleType) -> None:
        from .precision import TheanoConfig

        vars(theano)["config"] = TheanoConfig(self.refusal("theano.config"))

    def _replaces(self, name: str) -> bool:
        """An empty `__init__.py` of ours only holds modules, and yields to the copy's."""
        file = self.file_of(name)
        return file is not None and file.stat().st_size > 0

    def loaded(self, module: ModuleType) -> None:
        if module.__name__ not in _ALWAYS_OURS:
            fix_choice()  # A copy that came later could not work with this module.
        if settings.current.rllab_was_auto:
            return  # Nothing that the project has changed is replaced.
        for name in vars(module).get("__all__", ()):
            if isinstance(kind := vars(module)[name], type):
                for sentence in differences(kind):
                    settings.announce(sentence, sentence)

    def refusal(self, name: str) -> str:
        module = name.rpartition(".")[0]
        if module and self._replaces(module) and (path := replaced_file(module)):
            return (
                f"gymport does not provide {name}. Its module replaces your {path}, so move that "
                "name to a module of your own."
            )
        return super().refusal(name)


PROVIDER = BuiltInRllab()


class _CopyLoader(SourceFileLoader):
    """Loads a module from a copy of rllab, and says what to do if it cannot run today."""

    def exec_module(self, module: ModuleType) -> None:
        advice = PROVIDER.way_forward(self.name)
        known_to_fail = advice != REFUSALS["rllab"]
        try:
            super().exec_module(module)
        except Exception as error:
            if not known_to_fail:
                raise
            cause: BaseException = error
            while isinstance(cause, ImportError) and cause.__cause__:
                cause = cause.__cause__
            lacking = cause.name if isinstance(cause, ImportError) else None
            reason = f"needs {lacking}" if lacking else f"fails with {cause!r}"
            message = f"gymport does not provide {self.name}, and your copy of it {reason}."
            if not may_pass(self.name):
                raise MissingDependency(f"{message} {advice}", name=self.name) from error
            make_absent(module, PROVIDER, lambda name: f"{message} {advice}")


def _check_numbers(module: str) -> None:
    edits.check_unedited(module)
    if module.startswith(("rllab.algos.", "rllab.policies.")) and not module.endswith(".base"):
        from .precision import check_flags

        check_flags()


def _announce() -> None:
    folder = rllab_copy()
    if folder is None:
        if settings.current.script_folder:
            settings.announce("rllab", "using the built-in rllab.")
        return
    if settings.current.rllab == AUTO or settings.current.rllab_was_auto:
        text = f"using the built-in rllab. What {folder} changes or adds comes from there."
        whole = f"using the built-in rllab in place of the stock modules in {folder}."
        settings.announce("rllab", whole if holds_rllab(folder.parent) else text)
        return
    can_host = holds_rllab(folder.parent) and not has_extra()
    settings.announce(
        "rllab",
        f"using gymport's rllab modules in place of the copy in {folder}. Changes made "
        "to them there have no effect. Modules that only the copy has come from it."
        + (f" To run the copy itself: {INSTALL_COMMAND}" if can_host else ""),
    )


def _forget_copy() -> None:
    for name in list(sys.modules):
        if name.partition(".")[0] in MERGED_PACKAGES:
            del sys.modules[name]


def _read_snapshots(patches: Patches, joblib: Any) -> None:
    original = joblib.load

    @functools.wraps(original, assigned=("__name__", "__doc__"))
    def load(filename: Any, *args: Any, **kwargs: Any) -> Any:
        from ...rllab.experiments.snapshots import load_snapshot

        hosted = hosted_rllab() is not None
        content = load_snapshot(filename, *args, original=original, hosted=hosted, **kwargs)
        algorithm = content.get("algo") if hosted and isinstance(content, dict) else None
        if type(algorithm).__module__.startswith("gymport.adapters.rllab."):
            # It would train with the built-in logger and workers, which nobody has set up.
            content["algo"] = Placeholder(
                f"The built-in rllab wrote {filename}, so resume it with --rllab builtin."
            )
        return content

    patches.replace(joblib.numpy_pickle, "load", load)
    patches.replace(joblib, "load", load)


def _lend_joblib(patches: Patches, externals: ModuleType) -> None:
    """Old scripts also opened snapshots with the copy of joblib that scikit-learn used to have."""
    name, joblib = f"{externals.__name__}.joblib", importlib.import_module("joblib")
    patches.add_missing(externals, {"joblib": joblib})
    sys.modules[name] = joblib
    patches.undo.callback(sys.modules.pop, name, None)
