"""Says what has to be installed for an import: an extra, a package, or an old package."""

import functools
import re
from collections.abc import Iterator

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ..hook import project_packages
from ..hook.known_packages import known_packages
from ..hook.old_module import lineage
from ..hook.old_packages import OLD_PACKAGES
from ..hook.reading.program import Program
from ..hook.real_modules import is_installed, is_library, real_spec
from ..hook.registry import providers_of
from ..hook.stack import Stack
from ..providers.keras import packages as keras
from ..providers.keras.provider import PROVIDER as KERAS
from ..providers.rllab_builtin.provider import PROVIDER as BUILT_IN
from ..providers.rllab_hosted.provider import PROVIDER as HOSTED
from . import packages
from .reach import RLLAB_ROOTS
from .report import Need

_UNKNOWN = "which is neither in the project nor among its requirements, nor installed"
# Each module whose release goes with that of Keras, and what it stands on.
_OF_KERAS = {"keras": "", "rl": "keras", "tensorflow": "", "tflearn": "tensorflow"}


class Supply:
    def __init__(self, program: Program, stack: Stack, hosts_rllab: bool) -> None:
        self._program, self._stack, self._hosts_rllab = program, stack, hosts_rllab
        self._old_folders = project_packages.search_path(program.place)
        self._answers: dict[str, list[tuple[str, str]]] = {}

    def extra(self, extra: str, reason: str, place: str) -> Iterator[Need]:
        if packages.missing_of(extra):
            yield Need("extra", extra, reason, place)

    def for_import(self, name: str, place: str, reason: str = "") -> Iterator[Need]:
        if name not in self._answers:
            self._answers[name] = list(self._wanted(name))
        for kind, wanted in self._answers[name]:
            why = _UNKNOWN if kind == "module" else reason or f"for {name.partition('.')[0]}"
            yield from (
                self.extra(wanted, why, place)
                if kind == "extra"
                else [Need(kind, wanted, why, place)]
            )

    def for_stack(self) -> Iterator[Need]:
        """The real atari-py has the ROMs of its time, and those decide the numbers."""
        part = self._stack.parts.get("atari-py")
        if part and part.is_used and "atari_py" in OLD_PACKAGES:
            yield from self.for_import("atari_py", "", "for the Atari games as they were")

    def _wanted(self, name: str) -> Iterator[tuple[str, str]]:
        root = name.partition(".")[0]
        if root in _OF_KERAS:
            yield from self._of_keras
            if root in ("rl", "tflearn") and self._program.uses("rl.agents", "rl.core", "tflearn"):
                yield from (
                    one for module in ("PIL", _OF_KERAS[root]) for one in self._wanted(module)
                )
                return
        old = OLD_PACKAGES.get(root)
        if old and (requirement := old.requirement(self._stack, self._program.listed)):
            if not packages.has_old_package(requirement, self._program.place):
                yield "old package", requirement
            yield from (one for module in old.needs.split() for one in self._wanted(module))
            return
        for module in lineage(name)[:-1]:  # A part that another package supplies.
            if wanted := known_packages(module):
                yield from (("package", x) for x in wanted if not packages.is_met(Requirement(x)))
                if not providers_of(root):
                    return
        extras = self._extras_for(name) if providers_of(root) else None
        if extras is not None:
            yield from (("extra", extra) for extra in sorted(extras))
        elif not self._is_there(root):
            yield from self._packages_for(root)

    @functools.cached_property
    def _of_keras(self) -> list[tuple[str, str]]:
        releases = keras.old_packages(self._program, self._stack)
        wanted = [f"{name}=={release}" for name, release in releases.items()]
        found = [
            ("old package", x)
            for x in wanted
            if not packages.has_old_package(x, self._program.place)
        ]
        if "Keras" in releases:
            found += [one for module in ("h5py", "yaml") for one in self._wanted(module)]
        return found + [("extra", "tf1")] * ("tf-keras" in releases)

    def _extras_for(self, name: str) -> set[str] | None:
        root = name.partition(".")[0]
        if root in RLLAB_ROOTS and self._hosts_rllab:
            return HOSTED.extras_for(name, self._program, self._stack)
        providers = [one for one in providers_of(root) if one not in (HOSTED, BUILT_IN)]
        providers.sort(key=lambda one: one is KERAS)  # It has only a part of `tensorflow`.
        is_built_in = not self._hosts_rllab and self._program.uses(*RLLAB_ROOTS)
        if BUILT_IN in providers_of(root) and (is_built_in or not providers):
            providers = providers[:1] if root == "tensorflow" else [BUILT_IN]
        if not providers or (providers[0].extra is None and root != "keras" and is_installed(root)):
            return set()
        extras = providers[0].extras_for(name, self._program, self._stack)
        return (
            extras
            if extras is None or is_built_in
            else extras or {*filter(None, [providers[0].extra])}
        )

    def _is_there(self, module: str) -> bool:
        """A mere folder of the name counts among the libraries, where it is a namespace package."""
        spec = real_spec(module, self._old_folders) or real_spec(module)
        folders = getattr(spec, "submodule_search_locations", None) or ()
        return spec is not None and (spec.origin is not None or any(map(is_library, folders)))

    def _packages_for(self, module: str) -> Iterator[tuple[str, str]]:
        if known := known_packages(module):
            yield from (("package", x) for x in known if not packages.is_met(Requirement(x)))
            return
        name = _plain(module)
        # A name in conda's lists may mean something else on PyPI.
        own = [x for x in self._program.listed if not (x.is_mention or x.is_conda)]
        listed = next((x for x in own if _plain(x.name) == name), None)
        of_old = (
            x
            for one in packages.old_packages_at(self._program.place).values()
            for x in one.requires or ()
        )
        inner = next((x.name for x in map(Requirement, of_old) if _plain(x.name) == name), None)
        if listed is not None:
            wanted = f"{listed.name} @ {listed.url}" if listed.url else str(listed)
            # Its dependencies may be of its own time, and today's Python may not take those.
            yield "package" if self._stack.time is None else "old package", wanted
        elif inner is not None:
            yield "old package", inner
        else:
            yield "module", module


def _plain(name: str) -> str:
    """`pyyaml`, `python-yaml` and `yaml` are all the same."""
    return re.sub(r"^(python-|py-?)|-(python|py)$|-", "", canonicalize_name(name))
