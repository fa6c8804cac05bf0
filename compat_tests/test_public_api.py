"""No public name or parameter disappears.

After adding to the API, record it with: python -m compat_tests.test_public_api
"""

import importlib
import inspect
import json
import re

import click
import gymnasium
import pytest

from compat_tests.support import DATA, ROOT, framework

RECORD = DATA / "public_api.json"
RECORDED = json.loads(RECORD.read_text())
MODULES = re.findall(r"^::: (.*)", (ROOT / "docs" / "reference.md").read_text("utf-8"), re.M)


@pytest.fixture(autouse=True)
def every_extra():
    for name in "pettingzoo", "pyspiel", "stable_baselines3", "torch":
        framework(name)


def parameters(function):
    """The names, marked with "=" where they have a default and "*" where they have no position."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        "*" * (one.kind is one.KEYWORD_ONLY) + one.name + "=" * (one.default is not one.empty)
        for one in found
        if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD) and one.name != "self"
    ]


def names_in(module):
    """Each public name, and each method that gymport gives a public class, with its parameters."""
    found = {}
    for name in module.__all__:
        value = getattr(module, name)
        is_ours = getattr(value, "__module__", "").startswith("gymport")
        found[name] = parameters(value) if callable(value) and is_ours else []
        for base in value.__mro__ if inspect.isclass(value) else ():
            members = vars(base) if base.__module__.startswith("gymport") else ()
            for member in (one for one in members if not one.startswith("_")):
                part = inspect.getattr_static(value, member)
                found[f"{name}.{member}"] = parameters(part) if inspect.isfunction(part) else []
    return found


def commands():
    from gymport.cli.main import COMMANDS

    modules = {name: importlib.import_module(f"gymport.cli.{name}") for name in COMMANDS}
    return {
        name: [
            f"*{flag}="
            for one in module.command.params
            if isinstance(one, click.Option)
            for flag in one.opts + one.secondary_opts
        ]
        for name, module in modules.items()
    }


def present(part):
    if part == "commands":
        return commands()
    if part == "env ids":
        importlib.import_module("gymport.envs")
        specs = gymnasium.registry.values()
        return {one.id: [] for one in specs if str(one.entry_point).startswith("gymport.envs")}
    return names_in(importlib.import_module(part))


def breaks(earlier, now):
    """How a call that fitted the earlier parameters could fail today."""
    bare = [one.strip("*=") for one in now]
    for place, one in enumerate(earlier):
        name = one.strip("*=")
        if name not in bare:
            yield f"{name} is gone"
        elif not one.startswith("*") and now[place : place + 1] not in ([name], [f"{name}="]):
            yield f"{name} has another position"
    optional = {one.strip("*=") for one in earlier if one.endswith("=")}
    known = {one.strip("*=") for one in earlier}
    for one, name in zip(now, bare, strict=True):
        if not one.endswith("=") and (name in optional or name not in known):
            yield f"{name} is now required"


@pytest.mark.parametrize("part", RECORDED)
def test_nothing_public_has_gone(part):
    now = present(part)
    assert [name for name in RECORDED[part] if name not in now] == []
    for name, earlier in RECORDED[part].items():
        assert list(breaks(earlier.split(), now[name])) == [], name


def test_each_kind_of_break_is_noticed():
    assert list(breaks(["a", "b=", "*c="], ["a", "b=", "c=", "*d="])) == []
    assert list(breaks(["a", "b="], ["b", "d="])) == [
        "a is gone",
        "b has another position",
        "b is now required",
    ]


@pytest.mark.parametrize("part", [*MODULES, "commands", "env ids"])
def test_all_that_is_public_is_recorded(part):
    assert present(part).keys() <= RECORDED.get(part, {}).keys(), __doc__


@pytest.mark.parametrize("name", MODULES)
def test_public_functions_and_classes_have_docstrings(name):
    module = importlib.import_module(name)
    values = {one: getattr(module, one) for one in module.__all__}
    code = [one for one, x in values.items() if inspect.isfunction(x) or inspect.isclass(x)]
    assert [one for one in code if not values[one].__doc__] == []


def test_the_docs_and_examples_import_only_what_is_public():
    files = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.py")]
    text = "\n".join(file.read_text("utf-8") for file in files)
    private = [
        f"{module}.{name}"
        for module, names in re.findall(r"^ *from (gymport\S*) import ([\w, ]+)", text, re.M)
        for name in re.findall(r"(\w+)(?: as \w+)?", names)
        if module not in MODULES or name not in importlib.import_module(module).__all__
    ]
    assert private == []


if __name__ == "__main__":
    for part in (*MODULES, "commands", "env ids"):
        for name, now in present(part).items():
            earlier = RECORDED.setdefault(part, {}).get(name, "").split()
            if name not in RECORDED[part] or not list(breaks(earlier, now)):
                RECORDED[part][name] = " ".join(now)
    RECORD.write_text(json.dumps(RECORDED, indent=1, sort_keys=True) + "\n")
