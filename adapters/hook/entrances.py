"""Leads every way in which Python reads a project's file through `compiling.py`.

Those are an import, a load by path, `runpy`, pytest, a child's script, and the running script.
"""

import ast
import gc
import os
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from . import compiling
from .kernels import give_numba_plain_code, nested_code
from .old_code import is_old_code
from .patches import Patches
from .real_modules import owner_of
from .rewriting import transform
from .rewriting.nodes import is_header, put_first
from .rewriting.refusals import Refusals


def reach_every_file(patches: Patches) -> None:
    get_code = SourceFileLoader.get_code

    def get_rewritten_code(loader: SourceFileLoader, fullname: Any) -> CodeType | None:
        # A loader that makes its code in a way of its own, as import hooks do, keeps that way.
        is_usual = type(loader).source_to_code is SourceFileLoader.source_to_code
        is_ours = is_usual and is_old_code(os.fspath(loader.path))
        return compiling.code_of(loader) if is_ours else get_code(loader, fullname)

    patches.replace(SourceFileLoader, "get_code", get_rewritten_code)
    patches.after_import("runpy", lambda runpy: patches.replace(runpy, "compile", _compile_file))
    patches.after_import("_pytest.assertion.rewrite", lambda x: _reach_tests(x, patches))
    give_numba_plain_code(patches)
    transform.offer_everywhere(Refusals.helper, Refusals.runtime, patches)


def _compile_file(source: bytes, path: Any, mode: str, **options: Any) -> CodeType:
    """`runpy.run_path` calls it, also for the script in a worker that is spawned."""
    if is_old_code(path):
        return compiling.compile_source(source, os.fspath(path))
    return compile(source, path, mode, **options)


def _reach_tests(asserts: Any, patches: Patches) -> None:
    """pytest compiles test files itself. Its cache must not get our code."""
    execute = asserts.AssertionRewritingHook.exec_module

    def exec_module(hook: Any, module: ModuleType) -> None:
        path = module.__spec__.origin  # type: ignore[union-attr]
        if owner_of(str(path)) != "user" or not compiling.changes_files():
            return execute(hook, module)
        source = compiling.edited(Path(str(path)).read_bytes(), str(path))
        with compiling.quietly():
            tree = compiling.parse(source, str(path))
            asserts.rewrite_asserts(tree, source, path, hook.config)
            node: Any
            for node in ast.walk(tree):  # Some of the nodes that it has added have no end.
                if hasattr(node, "lineno") and node.end_lineno is None:
                    node.end_lineno, node.end_col_offset = node.lineno, node.col_offset
            transform.rewrite(tree)
            code = compile(tree, str(path), "exec", dont_inherit=True)
        return exec(code, vars(module))

    patches.replace(asserts.AssertionRewritingHook, "exec_module", exec_module)


def reach_script_of_child() -> None:
    """In a new process: `python script.py` asks the path hooks if the script is a folder or a zip.

    If one of them says so, Python runs the module `__main__` that it finds in there.
    """
    script = sys.argv[0]
    if not (script.endswith(".py") and os.path.isfile(script) and compiling.changes_files()):
        return

    def claim(entry: str) -> _ScriptImporter:
        if os.path.abspath(entry) != os.path.abspath(script):
            raise ImportError(entry)
        sys.path_hooks.remove(claim)
        return _ScriptImporter(entry)

    if is_old_code(os.path.abspath(script)):
        sys.path_hooks.insert(0, claim)


class _ScriptImporter:
    def __init__(self, script: str) -> None:
        self._script = script

    def find_spec(self, name: str, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name == "__main__" else None  # type: ignore[arg-type]

    def get_code(self, name: str) -> CodeType:
        """The script, after a line that makes all look as it does under `python script.py`."""
        del sys.path_importer_cache[self._script]
        sys.path[:1] = [] if getattr(sys.flags, "safe_path", 0) else [_folder_of(self._script)]
        with compiling.quietly():
            source = compiling.edited(Path(self._script).read_bytes(), self._script)
            tree = compiling.parse(source, self._script)
            start = f"__spec__ = __package__ = None; __file__ = {self._script!r}"
            transform.rewrite(tree)
            put_first(tree, start)
            return compile(tree, self._script, "exec", dont_inherit=True)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(self.get_code(module.__name__), vars(module))


def _folder_of(script: str) -> str:
    return os.path.dirname(os.path.realpath(script))


def rewrite_caller(frame: FrameType) -> None:
    """Rewrite the file that has called `legacy_imports`, although it is running already.

    Its functions get new code. If the call is a line of the script itself, the lines after it are
    run from here, and the program ends with them.
    """
    path, names = frame.f_code.co_filename, frame.f_globals
    is_rewritten = any(name in names for name in (kind.helper for kind in transform.passes()))
    if is_rewritten or not (_is_script(frame) and os.path.isfile(path) and is_old_code(path)):
        return
    with compiling.quietly():
        tree = compiling.parse(compiling.edited(Path(path).read_bytes(), path), path)
        if not transform.rewrite(tree):
            return
        whole = compile(tree, path, "exec", dont_inherit=True)
    top = _outermost(frame)
    _renew_functions(top.f_code, whole)
    header = [x for x in tree.body if is_header(x)]
    rest = _statements_after(tree.body, frame.f_lineno) if frame is top else None
    with compiling.quietly():
        code = compile(ast.Module(header + (rest or []), []), path, "exec", dont_inherit=True)
    try:
        exec(code, names)
    except Exception as error:
        frames = error.__traceback__.tb_next  # type: ignore[union-attr]
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        raise SystemExit(1) from None
    if rest:
        raise SystemExit


def _outermost(frame: FrameType) -> FrameType:
    """The frame of the module, in which this one was called."""
    while frame.f_back is not None and frame.f_back.f_globals is frame.f_globals:
        frame = frame.f_back
    return frame


def _is_script(frame: FrameType) -> bool:
    """Whether the process ends with this file, and no other program is waiting for it."""
    outer = _outermost(frame).f_back
    if outer is not None and outer.f_back and outer.f_back.f_code.co_name == "_run_module_as_main":
        outer = None
    return outer is None and frame.f_globals.get("__name__") == "__main__" and not sys.flags.inspect


def _renew_functions(running: CodeType, rewritten: CodeType) -> None:
    new = dict(_by_place(rewritten))
    pairs = {id(old): new.get(place) for place, old in _by_place(running)}
    for holder in gc.get_referrers(*nested_code(running)):
        code = pairs.get(id(holder.__code__)) if isinstance(holder, FunctionType) else None
        if code and code.co_freevars == holder.__code__.co_freevars:
            holder.__code__ = code


def _by_place(module: CodeType) -> Iterator[tuple[Any, CodeType]]:
    places = [(code.co_name, code.co_firstlineno) for code in nested_code(module)]
    for i, code in enumerate(nested_code(module)):
        yield (*places[i], places[:i].count(places[i])), code


def _statements_after(body: list[ast.stmt], line: int) -> list[ast.stmt] | None:
    """What follows the call on this line, if that is a statement inside nothing but `if`."""
    here = [i for i, x in enumerate(body) if x.lineno <= line <= (x.end_lineno or 0)]
    for i in here:
        match body[i]:
            case ast.Expr(ast.Call(function)) if ast.unparse(function).endswith("legacy_imports"):
                return body[i + 1 :]
            case ast.If(_, first, second):
                is_in_first = line <= (first[-1].end_lineno or 0)
                inner = _statements_after(first if is_in_first else second, line)
                return None if inner is None else inner + body[i + 1 :]
    return None
