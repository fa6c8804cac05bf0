"""Turns what a launcher's imports and calls ask for into what has to be done."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from packaging.utils import canonicalize_name

from ..gym.ids import find_id, old_id
from ..legacy import settings
from ..legacy.lookup import is_installed
from ..legacy.names import lineage
from ..legacy.provider import Provider
from ..legacy.providers import all_providers, providers_of
from ..legacy.python2.signs import EXTRA as PYTHON2_EXTRA
from ..legacy.python2.signs import RENAMED_MODULES
from ..legacy.rllab_choice import BUILTIN
from ..rllab.builtin.provider import PROVIDER as BUILT_IN
from ..rllab.hosted.provider import PROVIDER as HOSTED
from .clues import clues_in, every_id
from .offers import lacks
from .packages import comes_with, is_extra_installed, known_packages
from .reading import File
from .report import Launcher, Need
from .walk import RLLAB_ROOTS, Use, Walk

CLONE_PLACE = "../rllab"
_MAY_REGISTER = re.compile("gym|env|ale|bullet|robo|grid|procgen|retro|shimmy", re.IGNORECASE)
_DEBUGGERS = ("IPython", "ipdb", "pudb")


class Examination:
    def __init__(self, walk: Walk, declared: set[str]) -> None:
        self._walk, self._project, self._declared = walk, walk.project, declared
        self._program = walk.program
        self._extras: set[str] = set()
        self._packages: set[str] = set()
        self._beyond_built_in = self._first_use_beyond_built_in() if walk.uses_rllab else None
        self._is_built_in = walk.uses_rllab and not walk.rllab and not self._beyond_built_in

    def launcher(self) -> Launcher:
        # The providers answer as they would under the command that is about to be advised.
        hosted = self._walk.rllab or self._project.root / CLONE_PLACE
        earlier, is_hosted = settings.current.rllab, self._walk.uses_rllab and not self._is_built_in
        settings.current.rllab = str(hosted) if is_hosted else BUILTIN
        try:
            return self._launcher()
        finally:
            settings.current.rllab = earlier

    def _launcher(self) -> Launcher:
        found = [
            *self._of_rllab(),
            *self._of_imports(),
            *self._of_files(),
            *self._of_calls(),
            *self._of_ids(),
        ]
        if PYTHON2_EXTRA and any(need.name == "--python2" for need in found):
            found += self._extra(PYTHON2_EXTRA, "for --python2", "")
        needs: dict[tuple[str, str], Need] = {}
        for need in found:
            if need.name not in self._packages or not comes_with(need.name, self._extras):
                needs.setdefault((need.kind, need.name), need)
        certain = {name for kind, name in needs if kind != "note"}
        kept = [x for x in needs.values() if x.kind != "note" or x.name not in certain]
        walk, relative = self._walk, self._project.relative
        flags = [need.name for need in kept if need.kind == "flag"]
        if self._beyond_built_in and not walk.rllab:
            flags += ["--rllab", CLONE_PLACE]
        elif walk.uses_rllab and walk.rllab and walk.rllab not in walk.script.parents:
            flags += ["--rllab", relative(walk.rllab)]
        path = relative(walk.script)
        start = ["-m", walk.launcher.source.module] if walk.is_module else [path]
        start[0] = f"./{path}" if path.startswith("-") else start[0]
        return Launcher(path, kept, list(map(relative, walk.added)), flags + start)

    def _place(self, file: File, line: int | None) -> str:
        return f"{self._project.relative(file.source.path)}:{line or 1}"

    def _at(self, use: Use) -> str:
        return self._place(use.file, use.statement.line)

    def _extra(
        self, extra: str, reason: str, place: str, is_certain: bool = True
    ) -> Iterator[Need]:
        self._extras |= {extra} if is_certain else set()
        if not is_extra_installed(extra):
            if is_certain:
                yield Need("extra", extra, reason, place)
            else:
                yield Need("note", extra, f"It may need the extra {extra}, {reason}", place)

    def _lacking(self, provider: Provider, use: Use) -> str | None:
        """The first name that the file takes from this import, uses, and will not find."""
        imported = use.statement.name
        read = (name for name in use.file.used_names if imported in lineage(name))
        return min((name for name in read if lacks(provider, name)), default=None)

    def _first_use_beyond_built_in(self) -> tuple[str, str] | None:
        for use in [] if self._walk.rllab else self._walk.outside:
            is_built_ins = use.statement.name.partition(".")[0] in BUILT_IN.roots
            if is_built_ins and use.is_certain and (name := self._lacking(BUILT_IN, use)):
                return name, self._at(use)
        return None

    def _of_rllab(self) -> Iterator[Need]:
        if self._beyond_built_in:
            name, place = self._beyond_built_in
            yield Need("clone", CLONE_PLACE, f"since the built-in rllab lacks {name}", place)
        if self._walk.uses_rllab and not self._is_built_in:
            yield from self._extra(str(HOSTED.extra), "to host rllab", "")

    def _of_imports(self) -> Iterator[Need]:
        asked = set()
        for use in sorted(self._walk.outside, key=lambda use: not use.is_certain):
            root = use.statement.name.partition(".")[0]
            if root in RENAMED_MODULES:
                if use.is_certain and not is_installed(root):
                    yield Need("flag", "--python2", f"since it imports {root}", self._at(use))
            elif providers_of(root):
                yield from self._of_provided(use)
            elif root not in asked and root not in sys.stdlib_module_names:
                yield from self._of_package(root, use)
            asked.add(root)
        for use in self._walk.broken:
            module = use.statement.module
            is_supplied = module == "rllab.config_personal" or (
                self._beyond_built_in and not self._walk.rllab
            )
            if use.is_certain and not is_supplied:
                yield Need("module", module, "which the project lacks", self._at(use))

    def _of_provided(self, use: Use) -> Iterator[Need]:
        name = use.statement.name
        root = name.partition(".")[0]
        if root in RLLAB_ROOTS and not self._is_built_in:
            for extra in HOSTED.extras_for(name, self._program) or ():
                yield from self._extra(extra, f"for {name}", self._at(use), use.is_certain)
            return
        candidates = [one for one in providers_of(root) if one not in (HOSTED, BUILT_IN)]
        if BUILT_IN in providers_of(root) and (self._is_built_in or not candidates):
            candidates = [BUILT_IN]
        provider = candidates[0]
        if provider.extra is None and is_installed(root):
            return
        for module in lineage(name)[:-1]:  # A part that another package supplies.
            if "." in module and not all(map(is_installed, known_packages(module))):
                yield from self._of_package(module, use)
        extras = provider.extras_for(name, self._program)
        if extras is None:
            yield from self._of_package(root, use)
            return
        for extra in extras or filter(None, [provider.extra]):
            yield from self._extra(
                extra, f"for {use.statement.module}", self._at(use), use.is_certain
            )
        if lacking := self._lacking(provider, use):
            is_fatal = use.is_certain and use.file is self._walk.launcher
            kind = "unsupported" if is_fatal else "note"
            yield Need(kind, lacking, provider.refusal(lacking), self._at(use))

    def _of_package(self, module: str, use: Use) -> Iterator[Need]:
        # A namespace package, such as mpl_toolkits, shows by the package that supplies it.
        if "." not in module and any(map(is_installed, [module, *known_packages(module)[:1]])):
            return
        declared = [canonicalize_name(module)] * (canonicalize_name(module) in self._declared)
        packages = known_packages(module) or list(map(str, declared))
        self._packages |= set(packages)
        if module in _DEBUGGERS and not use.is_certain:
            return
        if not use.is_certain:
            name = packages[0] if packages else module
            yield Need("note", name, f"It may need {name}, which is not installed", self._at(use))
        elif not packages:
            reason = "which is neither in the project nor among its requirements, nor installed"
            yield Need("module", module, reason, self._at(use))
        else:
            for name in packages:
                if extra := re.fullmatch(r"gymport\[(\w+)\]", name):
                    yield from self._extra(extra[1], f"for {module}", self._at(use))
                else:
                    yield Need("package", name, f"for {module}", self._at(use))

    def _of_files(self) -> Iterator[Need]:
        for file, is_certain in self._walk.files.items():
            if is_certain and isinstance(error := file.parsed, Exception):
                place = self._place(file, getattr(error, "lineno", None))
                if file.is_python2:
                    yield Need("flag", "--python2", "since it is written in Python 2", place)
                else:
                    yield syntax_need(self._project.relative(file.source.path), error)
        for provider in all_providers():
            for flag, reason in provider.flags_for(self._program).items():
                yield Need("flag", flag, reason)

    def _of_calls(self) -> Iterator[Need]:
        launcher = self._walk.launcher
        clues = clues_in(launcher)
        for mode, line in clues.cloud_modes.items():
            yield Need("flag", "--local", f'for mode="{mode}"', self._place(launcher, line))
        for path, line in clues.files_read.items():
            places = self._project.root, self._walk.script.parent
            if not any(_exists(folder, path) for folder in places):
                yield Need("file", path, "which is not there", self._place(launcher, line))
        for name, line in clues.arguments.items():
            yield Need(
                "arguments", name, "to be given on the command line", self._place(launcher, line)
            )

    def _of_ids(self) -> Iterator[Need]:
        launcher, files = self._walk.launcher, self._walk.files
        own = [
            file for file in files if files[file] and not file.source.module.startswith("rllab.")
        ]
        for file in own:
            clues = clues_in(file)
            ids = dict(every_id(file)) if file is launcher else clues.ids | clues.default_ids
            for env_id, line in ids.items():
                extras = {x for one in all_providers() for x in one.extras_for_id(env_id)}
                for extra in extras:
                    yield from self._extra(extra, f"for {env_id}", self._place(file, line))
                is_made = file is launcher and env_id in clues.ids | clues.default_ids
                if is_made and not extras and self._is_unknown(env_id):
                    kind = "unsupported" if env_id in clues.ids else "note"
                    reason = f"Nothing registers {env_id}. It needs a fork of gym, or a package"
                    yield Need(kind, env_id, reason, self._place(file, line))

    def _is_unknown(self, env_id: str) -> bool:
        """An id may come from the project, or from a package that it imports."""
        roots = {use.statement.name.partition(".")[0] for use in self._walk.outside}
        if any(_MAY_REGISTER.search(root) for root in roots - {"gym", "gymnasium"}):
            return False
        if any(clues_in(file).registers for file in self._walk.files):
            return False
        return old_id(env_id) is None and find_id(env_id) is None


def _exists(folder: Path, path: str) -> bool:
    """A checkpoint is named by the start of its files' names."""
    place = folder / Path(path).expanduser()
    return place.exists() or any(place.parent.glob(f"{place.name}.*"))


def syntax_need(path: str, error: Exception) -> Need:
    reason = f"which does not parse: {getattr(error, 'msg', error)}"
    return Need("syntax", path, reason, f"{path}:{getattr(error, 'lineno', None) or 1}")
