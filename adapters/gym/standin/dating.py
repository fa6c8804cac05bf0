"""Tells which release of gym a program was written for. It loads nothing heavy."""

import ast
import re
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...legacy.program import Program, Source
from ...legacy.settings import GYM_APIS, gym_api

# A program that uses these calls Gymnasium envs too, so its calls say nothing about its gym.
_BRIDGES = ("gymnasium", "gymport", "shimmy", "pettingzoo")
_PIN_FILES = (
    "requirements*.txt",
    "requirements/requirements.txt",
    "setup.py",
    "setup.cfg",
    "pyproject.toml",
    "environment.y*ml",
)
_PIN = re.compile(
    r"""^[^#\n]*?(?<![\w.-])gym(?:\[[^]]*])?\s*"""
    r"""(?:[=~]=|=\s*(?:\{[^}]*version\s*=\s*)?["']?[\^~=]*)\s*0\.(\d+)""",
    re.MULTILINE | re.IGNORECASE,
)
# What the code may show, strongest first: the earliest and latest release, and the usual one.
_SIGNS = {
    "new_step_api": ("0.25", "0.25", "0.25"),
    "five results": ("0.25", "0.26", "0.26"),
    "an info from reset()": ("0.26", "0.26", "0.26"),
    "final_observation": ("0.25", "0.26", "0.25"),
    "a dict of infos": ("0.24", "0.25", "0.24"),
    "terminal_observation": ("0.22", "0.24", "0.23"),
    "return_info": ("0.22", "0.25", "0.23"),
    "reset(seed=)": ("0.22", "0.26", "0.23"),
}
_FOUR, _OWN_SEED = "four results", "a reset() of its own that takes a seed"


class Release(NamedTuple):
    api: str
    reason: str


def release_of(program: Program) -> Release | None:
    """From what the code uses, and from the project's pin where that agrees with the code."""
    if not program.uses("gym"):
        return None
    signs = {} if program.uses(*_BRIDGES) else _signs_in(program)
    strongest = next((sign for sign in _SIGNS if sign in signs), None)
    earliest, latest, usual = _SIGNS.get(strongest or "", (GYM_APIS[0], GYM_APIS[-1], ""))
    if _FOUR in signs or program.uses(*_BRIDGES):
        latest = min(latest, "0.25")
    pin = _pinned(program)
    if pin is not None and earliest <= pin.api <= latest:
        return pin
    return None if strongest is None else Release(usual, f"{signs[strongest]} uses {strongest}")


def _signs_in(program: Program) -> dict[str, str]:
    """Each sign, with the first file that shows it."""
    signs: dict[str, str] = {}
    for source in program.sources:
        for sign in _signs_of(source):
            signs.setdefault(sign, source.path.name)
    # A vector env of another library gives four results whatever the envs inside it give.
    if "five results" in signs and _FOUR in signs:
        has_own_vectors = program.uses("stable_baselines3") and "defines four" not in signs
        del signs[_FOUR if has_own_vectors else "five results"]
    if signs.keys() & {_FOUR, "return_info"}:
        signs.pop("an info from reset()", None)
    if _OWN_SEED in signs and "inherited seeding" not in signs:
        signs.pop("reset(seed=)", None)
    if not program.uses("gym.vector"):
        for sign in "terminal_observation", "final_observation", "a dict of infos":
            signs.pop(sign, None)
    return signs


def _signs_of(source: Source) -> Iterator[str]:
    for node in source.nodes:
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=names) | ast.List(elts=names)], value=value):
                yield from _unpacking_signs(names, _method_called(value))
            case ast.FunctionDef(name="step"):
                yield from _definition_signs(node)
            case ast.FunctionDef(name="reset", args=arguments):
                if any(x.arg == "seed" for x in (*arguments.args, *arguments.kwonlyargs)):
                    yield _OWN_SEED
            case ast.Call(func=ast.Attribute(attr="reset", value=owner), keywords=keywords):
                if any(keyword.arg == "seed" for keyword in keywords):
                    yield "reset(seed=)"
                    if ast.unparse(owner).startswith("super("):
                        yield "inherited seeding"
            case ast.keyword(arg="new_step_api" | "return_info" as name):
                yield name
            case ast.Subscript(value=ast.Subscript(slice=ast.Constant("terminal_observation"))):
                if isinstance(node.slice, ast.Name):  # Indexed by env after the key, not before.
                    yield "a dict of infos"
            case ast.Constant("terminal_observation" | "final_observation" as key):
                yield str(key)


def _method_called(value: ast.expr) -> str | None:
    is_method_call = isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute)
    return value.func.attr if is_method_call else None  # type: ignore[attr-defined]


def _unpacking_signs(names: list[ast.expr], method: str | None) -> Iterator[str]:
    if method == "step" and not any(isinstance(name, ast.Starred) for name in names):
        yield from {4: [_FOUR], 5: ["five results"]}.get(len(names), [])
    elif method == "reset" and len(names) == 2 and ast.unparse(names[1]) in ("_", "info", "infos"):
        yield "an info from reset()"


def _definition_signs(step: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(step):
        if isinstance(node, ast.Return) and isinstance(node.value, ast.Tuple):
            counts = {4: [_FOUR, "defines four"], 5: ["five results"]}
            yield from counts.get(len(node.value.elts), [])


def _pinned(program: Program) -> Release | None:
    """The pin in the script's folder, or in one above it as far as the working directory."""
    folders = [program.folder, *program.folder.parents]
    inside = [folder for folder in folders if folder.is_relative_to(Path.cwd())]
    for folder in inside or folders[:1]:
        for file in (file for pattern in _PIN_FILES for file in sorted(folder.glob(pattern))):
            if found := _PIN.search(_text_of(file)):
                api = f"0.{min(max(int(found[1]), 21), 26)}"
                return Release(api, f"{file.name} asks for gym 0.{found[1]}")
    return None


def _text_of(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", errors="replace")
    except OSError:
        return ""


def hint(error: BaseException) -> str | None:
    """Advice, if this error comes from expecting another release's results."""
    text = str(error)
    if not (isinstance(error, ValueError | TypeError) and "unpack" in text):
        return None
    lines = "".join(frame.line or "" for frame in traceback.extract_tb(error.__traceback__)[-1:])
    if gym_api() == "0.26":
        wanted = "0.21" if "too many values to unpack (expected 4" in text else None
    else:
        wanted = "0.26" if "expected 5, got 4" in text or ".reset(" in lines else None
    return wanted and (
        f"The stand-in answers as gym {gym_api()}. If this line was written for gym {wanted}, "
        f'run with --gym-api {wanted}, or call legacy_imports(gym_api="{wanted}").'
    )
