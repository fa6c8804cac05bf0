"""What a project's own rllab changes in the classes that gymport replaces.

The copy's files are only parsed, since running them would need Theano.
"""

import ast
import importlib
import inspect
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...hook.activation import is_active
from ...hook.name_table import old_names_of
from ...hook.real_modules import real_spec
from ...hook.rllab_choice import hosted_rllab

# Our modules win over a project's copy of these, and the copy fills the gaps.
MERGED_PACKAGES = ("rllab", "sandbox")

_NOT_PLAIN, _UNKNOWN = object(), object()


def rllab_copy() -> Path | None:
    """The folder of the project's own copy of rllab, if it has one that is not hosted."""
    if hosted_rllab():
        return None
    spec = real_spec("rllab")
    folders = map(Path, spec.submodule_search_locations or ()) if spec else iter(())
    return next((folder.resolve() for folder in folders if any(folder.glob("*/*.py"))), None)


def register_envs_of_copy() -> None:
    """Run the `rllab/envs/__init__.py` of the project's copy, where projects registered gym envs.

    A task's process gets gymport's classes by their own names, and so may never import it.
    """
    if is_active() and rllab_copy():
        importlib.import_module("rllab.envs")


def replaced_file(module: str) -> Path | None:
    """The file that the project's copy has for one of gymport's old modules."""
    folder = rllab_copy() if module.partition(".")[0] in MERGED_PACKAGES else None
    if folder is None:
        return None
    place = folder.parent.joinpath(*module.split("."))
    return next(filter(Path.is_file, (place / "__init__.py", place.with_suffix(".py"))), None)


def _constructor(path: Path, class_name: str) -> ast.FunctionDef | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Old docstrings are full of invalid escapes.
            tree = ast.parse(path.read_bytes())
    except SyntaxError:
        return None  # A copy for Python 2.
    classes = (x for x in tree.body if isinstance(x, ast.ClassDef) and x.name == class_name)
    methods = (x for kind in classes for x in kind.body if isinstance(x, ast.FunctionDef))
    return next((method for method in methods if method.name == "__init__"), None)


def _constructors(ours: type) -> Iterator[tuple[type, Path, ast.FunctionDef]]:
    """The copy's constructors for this class and its bases, in the class's own spelling."""
    if rllab_copy() is None:
        return
    roots = (*MERGED_PACKAGES, "gym_env")
    names = [(kind, *old) for kind in ours.__mro__ for old in old_names_of(kind, *roots)]
    for kind, module, name in names:
        if module.partition(".")[0] == names[0][1].partition(".")[0]:
            path = replaced_file(module)
            if path and (constructor := _constructor(path, name)):
                yield kind, path, constructor


def _defaults(constructor: ast.FunctionDef) -> dict[str, Any]:
    """Each keyword that it takes, by name or out of `**kwargs`, and its default."""
    signature = constructor.args
    missing = [None] * (len(signature.args) - len(signature.defaults))
    parameters = (parameter.arg for parameter in signature.args + signature.kwonlyargs)
    nodes = dict(zip(parameters, missing + signature.defaults + signature.kw_defaults, strict=True))
    rest = signature.kwarg and signature.kwarg.arg
    for node in ast.walk(constructor):
        match node:
            case ast.Subscript(ast.Name(name), ast.Constant(str(key))) if name == rest:
                nodes[key] = None
            case ast.Call(ast.Attribute(ast.Name(name)), [ast.Constant(str(key)), *_]) if (
                name == rest
            ):
                nodes[key] = None
    return {name: _plain_value(node) for name, node in nodes.items()}


def _plain_value(node: Any) -> Any:
    try:
        return ast.literal_eval(node)
    except ValueError:
        return _NOT_PLAIN


def _is_same(value: Any, default: Any) -> bool:
    if isinstance(value, list | tuple) and isinstance(default, list | tuple):
        return list(value) == list(default)
    return isinstance(value, int | float | str | None) and value == default


def file_that_uses(ours: type, keyword: str, value: Any) -> Path | None:
    """The copy's file in which this argument, which gymport's class lacks, would do something.

    One that is off by default, and is passed as such, does nothing.
    """
    for _, path, constructor in _constructors(ours):
        defaults = _defaults(constructor)
        if keyword in defaults and not (_is_same(value, defaults[keyword]) and not value):
            return path
    return None


def _our_default(kind: type, name: str) -> Any:
    signatures = (inspect.signature(vars(x).get("__init__", lambda: None)) for x in kind.__mro__)
    return next((x.parameters[name].default for x in signatures if name in x.parameters), _UNKNOWN)


def differences(ours: type) -> Iterator[str]:
    """A sentence for each way in which the copy's class plainly acts otherwise than gymport's."""
    for kind, path, constructor in _constructors(ours):
        if kind.__name__ == "StockGymEnv" and "env = env.env" in ast.unparse(constructor):
            yield (
                f"The GymEnv in {path} takes the time limit off, and gymport's keeps it under this "
                "name. To keep your results, import GymEnv from gym_env."
            )
            continue
        for name, theirs in _defaults(constructor).items():
            default = _our_default(kind, name)
            if theirs is _NOT_PLAIN or default is inspect.Parameter.empty:
                continue
            found = f"{path} has {name}={theirs!r} as a default"
            if default is _UNKNOWN and theirs:
                yield f"{found}. gymport has no such argument, so results can differ."
            elif default is not _UNKNOWN and not _is_same(default, theirs):
                yield f"{found}, unlike gymport. To keep your results, pass it to {ours.__name__}."
