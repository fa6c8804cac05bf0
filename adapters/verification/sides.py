"""Runs a program with the probe in a scratch copy, on its original stack or under gymport."""

import contextlib
import functools
import json
import os
import re
import shutil
import sys
import time
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from gymport.common.scratch import HEADLESS, copy_project, running, tail

from ..gym.changes import SHARED_STREAM
from ..hook import project_packages, seeding
from ..hook.preparation import STACK_VARIABLE
from ..providers.keras import update_order
from .probe import start
from .recording import Event, Follower
from .stacks import MARK
from .subject import Subject

_PROBE = Path(start.__file__).parent
_ONE_THREAD = "OMP", "MKL", "OPENBLAS", "NUMEXPR", "NUMBA"
_POLL_SECONDS = 0.05
_LINES_OF_FAILURE = 12
# THEANO_FLAGS overrules these. Optimising the C code would take longer than a short run does.
_THEANO_SETTINGS = """[global]
cxx = {}
base_compiledir = {}
[blas]
ldflags =
[gcc]
cxxflags = -Wno-narrowing -O0
"""


class Failure(Exception):
    """A run that crashed or hung."""


@dataclass
class Runner:
    subject: Subject
    scratch: Path
    seed: int
    replace: bool
    #: How long a run may go without a step.
    patience: float

    @property
    def _run_seeds(self) -> bool:
        """Only `run --seed` reaches the seed that a launcher gives the built-in rllab."""
        return self.replace and self.subject.uses_rllab

    def copy_of(self, path: Path) -> Path:
        """The copies lie as the originals do, so that relative paths hold."""
        return self.scratch / "copies" / path.relative_to(path.anchor)

    def events(
        self, python: Path | None, title: str, **orders: Any
    ) -> Generator[tuple[str, Event], None, None]:
        """What the program does, until it ends or this is closed. No `python` means gymport."""
        self._lay_out(is_original=python is not None)
        folder, output = self.scratch / "events", self.scratch / "output"
        orders = {
            "seed": None if python is None and self._run_seeds else self.seed,
            "replace": self.replace,
            "spaces_share_stream": SHARED_STREAM.lies_after(self.subject.stack),
            "folder": str(folder),
            "copies": str(self.scratch / "copies"),
            "watcher": os.getpid(),
            "watches_weights": False,
            "nudge": 0,
        } | orders
        variables = self._variables(python) | {start.VARIABLE: json.dumps(orders)}
        place = functools.cache(self.subject.place)
        follower, last_news, steps = Follower(folder), time.monotonic(), 0
        with (
            running(self._command(python), self._folder(), variables, output) as process,
            tqdm(desc=title, unit=" steps", leave=False, disable=None) as bar,
        ):
            while True:
                status = process.poll()
                for name, event in follower.news():
                    if event["kind"] == "crash":
                        with contextlib.suppress(Exception):
                            process.wait(2)  # For the traceback.
                        raise Failure(self._failure(f"crashed after {steps:,} steps"))
                    if "observation" in event:
                        event["line"] = event["line"] and place(*event["line"])
                        if not steps:
                            folder.with_suffix(".begun").touch()
                        last_news, steps = time.monotonic(), steps + (event["kind"] == "step")
                        bar.update(event["kind"] == "step")
                    yield name, event
                if status:
                    raise Failure(self._failure(f"ended with status {status} at step {steps:,}"))
                if status == 0:
                    return
                if time.monotonic() - last_news > self.patience:
                    waited = f"took no step for {self.patience:g} seconds (see --timeout)"
                    raise Failure(self._failure(f"{waited} after step {steps:,}"))
                time.sleep(_POLL_SECONDS)

    def last_output(self) -> str:
        text = tail(self.scratch / "output").replace(str(self.scratch / "copies"), "")
        lines = re.sub(r"\x1b\[[\d;]*m", "", text).strip().splitlines()[-_LINES_OF_FAILURE:]
        return "\n".join(f"    {line[:300]}" for line in lines)

    def _failure(self, what: str) -> str:
        return f"{what}.\n{self.last_output()}".strip()

    def _folder(self) -> Path:
        return self.copy_of(self.subject.working_folder)

    def _mapped(self, word: str) -> str:
        """A path into what was copied leads into the copy."""
        for folder in self.subject.folders:
            pattern = rf"^(--?[\w-]+=)?{re.escape(str(folder))}(?=/|$)"
            if found := re.match(pattern, word):
                return f"{found[1] or ''}{self.copy_of(folder)}{word[found.end() :]}"
        return word

    def _lay_out(self, is_original: bool) -> None:
        subject = self.subject
        for name in "copies", "events", "tmp":
            shutil.rmtree(self.scratch / name, ignore_errors=True)
            (self.scratch / name).mkdir(exist_ok=True)
        (self.scratch / "events.begun").unlink(missing_ok=True)
        for folder in subject.folders:
            copy_project(folder, self.copy_of(folder))
        self._folder().mkdir(parents=True, exist_ok=True)
        for path, content in subject.files().items():
            copy = self.copy_of(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.unlink(missing_ok=True)  # It may be read-only.
            copy.write_bytes(content)
        if is_original and subject.rllab:
            self._set_rllab_up(self.copy_of(subject.rllab))

    def _set_rllab_up(self, root: Path) -> None:
        personal = root / "rllab" / "config_personal.py"
        template = personal.with_stem("config_personal_template")
        if not personal.exists():  # Its first import would make this file, and exit.
            personal.write_bytes(template.read_bytes() if template.exists() else b"")
        for name, folder in self.subject.add_ons.items():
            (root / "sandbox").mkdir(exist_ok=True)
            (root / "sandbox" / "__init__.py").touch()
            (root / "sandbox" / name).symlink_to(self.copy_of(Path(folder)))

    def _command(self, python: Path | None) -> list[str]:
        subject = self.subject
        target = ["-m", subject.module] if subject.module else [str(self.copy_of(subject.script))]
        arguments = [*target, *map(self._mapped, subject.arguments)]
        if python is not None:
            return [str(python), *arguments]
        rllab = ["--rllab", self._mapped(subject.hosted)] if subject.hosted else []
        seed = ["--seed", str(self.seed)] * self._run_seeds
        # As under the command, the working folder is not on the search path.
        main = "import sys; del sys.path[0]; from gymport.cli.main import main; main()"
        return [sys.executable, "-c", main, "run", "--local", *rllab, *seed, *arguments]

    def _variables(self, python: Path | None) -> dict[str, str]:
        subject = self.subject
        variables = {
            **{name: x for name, x in os.environ.items() if not name.startswith("AWS_")},
            **HEADLESS,
            **{f"{name}_NUM_THREADS": "1" for name in _ONE_THREAD},
            "CUDA_VISIBLE_DEVICES": "",
            "OPENAI_LOGDIR": str(self.scratch / "tmp" / "log"),
            "PWD": str(self._folder()),
            "PYTHONHASHSEED": "0",
            "TMPDIR": str(self.scratch / "tmp"),
        }
        for name in "DISPLAY", "WAYLAND_DISPLAY", "PYTHONHOME":
            variables.pop(name, None)
        path = [self._mapped(str(x)) for x in subject.search_path]
        if python is None:
            path += project_packages.search_path(subject.program.folder)
            # The copy has no history to date it by.
            variables[STACK_VARIABLE] = json.dumps(subject.stack.to_json())
        else:
            if subject.rllab:  # Its tasks import from the launcher's folder too.
                path += map(str, map(self.copy_of, (subject.rllab, subject.script.parent)))
            variables |= self._original_variables(python)
        return variables | {"PYTHONPATH": os.pathsep.join([str(self._probe()), *path])}

    def _original_variables(self, python: Path) -> dict[str, str]:
        variables = {
            "GYMPORT_PROBE_COPY": str(self._probe()),
            "PATH": os.pathsep.join([str(python.parent), os.environ.get("PATH", os.defpath)]),
            "PYTHONIOENCODING": "utf-8",
        }
        prefix = python.parent.parent
        if (prefix / MARK).is_file():  # We built it.
            settings = self.scratch / "theanorc"
            # Compiling takes minutes, which rllab's own algorithms never earn back.
            compiler = (self.subject.builds_graphs and shutil.which("g++")) or ""
            settings.write_text(_THEANO_SETTINGS.format(compiler, prefix / "compiled"), "utf-8")
            variables |= {"THEANORC": str(settings), "PYTHONNOUSERSITE": "1"}
        return variables

    def _probe(self) -> Path:
        """A copy, so that an old Python sees none of gymport and writes nothing into it."""
        folder = self.scratch / "probe"
        if not folder.exists():
            package = folder / "gymport_probe"
            for file in *_PROBE.glob("*.py"), *map(Path, [seeding.__file__, update_order.__file__]):
                copy = package / file.relative_to(_PROBE.parents[1])
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)
            for one in package, *filter(Path.is_dir, package.rglob("*")):
                (one / "__init__.py").touch()
            shutil.copy(_PROBE / "startup" / "sitecustomize.py", folder)
        return folder
