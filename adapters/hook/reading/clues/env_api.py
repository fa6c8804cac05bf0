"""How a program calls its envs, which tells gym's releases apart, and retro's."""

import ast
import re
from collections.abc import Iterator, Sequence

from ..source import Source

FOUR, FIVE = "four results from step()", "five results from step()"
OWN_FOUR, CONVERTS = "a step() of its own with four results", "a step() that makes four of five"
RESET_INFO, RESET_SEED = "an info from reset()", "reset(seed=)"
OWN_SEED, INHERITED_SEED = "a reset() of its own that takes a seed", "super().reset(seed=)"

KINDS = (ast.Assign, ast.Subscript, ast.Call, ast.ClassDef)

# Models have a step() too. A call counts if its receiver is named like an env, or if its results
# are named like an env's: `obs, r, done, info` or `obs, info`.
_ENV = re.compile("env|game|emu|retro|super|wrapper", re.IGNORECASE)
_MODEL = re.compile(r"(model|policy|agent|actor|net|network|\bpi|\bac)$", re.IGNORECASE)
_ENV_RESULTS = re.compile(r"\S+ (_|_*r\w*)( \S+)+ (_|_*i\w*|\{\})|\S+ _*infos?")


def signs_in(node: ast.AST, source: Source) -> Iterator[str]:
    match node:
        case ast.Assign([ast.Tuple(names) | ast.List(names)], call):
            if not any(isinstance(name, ast.Starred) for name in names):
                yield from _unpacking(_env_method(call, names), names)
        case ast.Subscript(call, ast.Constant(4)) if _env_method(call) == "step":
            yield FIVE
        case ast.Call(ast.Attribute(owner), _, keywords) if _env_method(node) == "reset":
            if any(keyword.arg == "seed" for keyword in keywords):
                yield RESET_SEED
                yield from [INHERITED_SEED] * ast.unparse(owner).startswith("super(")
        case ast.ClassDef():
            yield from _definitions(node, source)


def takes_first_of_reset(node: ast.AST) -> bool:
    match node:
        case ast.Subscript(call, ast.Constant(0)):
            return _env_method(call) == "reset"
    return False


def _unpacking(method: str, names: Sequence[ast.AST]) -> list[str]:
    if method == "reset" and len(names) == 2:
        return [RESET_INFO] * bool(re.fullmatch(r"_+|\w*infos?", ast.unparse(names[1])))
    return {4: [FOUR], 5: [FIVE]}.get(len(names), []) if method == "step" else []


def _env_method(node: ast.AST, results: Sequence[ast.AST] = ()) -> str:
    """The method's name, if this is a call on what looks like an env."""
    match node:
        case ast.Call(ast.Attribute(receiver, "step" | "reset" as name)):
            spelt = ast.unparse(receiver)
            if not _MODEL.search(spelt) and (_ENV.search(spelt) or _are_an_envs(results)):
                return name
    return ""


def _are_an_envs(results: Sequence[ast.AST]) -> bool:
    return bool(_ENV_RESULTS.fullmatch(" ".join(ast.unparse(x).replace(" ", "") for x in results)))


def _definitions(kind: ast.ClassDef, source: Source) -> Iterator[str]:
    is_env = any(map(_ENV.search, [kind.name, *map(ast.unparse, kind.bases)]))
    for method in kind.body:
        match method:
            case ast.FunctionDef("reset", arguments):
                if any(x.arg == "seed" for x in (*arguments.args, *arguments.kwonlyargs)):
                    yield OWN_SEED
            case ast.FunctionDef("step"):
                inside = list(ast.walk(method))
                takes_five = any(FIVE in signs_in(x, source) for x in inside)
                for node in inside:
                    match node:
                        case ast.Return(ast.Tuple(parts)) if is_env or _are_an_envs(parts):
                            if len(parts) == 4:
                                yield from [CONVERTS] if takes_five else [FOUR, OWN_FOUR]
                            yield from [FIVE] * (len(parts) == 5)
