"""What a file's calls say: the envs that it makes, the files that it reads, its arguments."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..hook.reading.clues.retro import CONSOLES
from ..hook.reading.source import Source, once_for_each_file
from ..rllab.api.modes import is_cloud
from .reading import When, called_name, timed_nodes

_ENV_ID = re.compile(r"[A-Za-z][\w/.-]*-v\d+")
_MAKES_ENV = re.compile(r"make|GymEnv|^spec$", re.IGNORECASE)
_GAME = re.compile(rf"\w+-({CONSOLES})(-v\d+)?")
_UNPICKLES = re.compile(r"(.*\.)?(joblib|c?[pP]ickle|cloudpickle|dill)\.loads?")
_IN_A_FOLDER = re.compile(r"[\w.-]+/[\w./%{}-]{0,200}$")
_READS = re.compile(r"load|^read_|^restore|^genfromtxt$|^imread$")
_PATH = re.compile(r"[^\n{}%*?:]*(/[^\n{}%*?:]+|\.[a-z]\w{0,5})")

Lines = dict[str, int]


@dataclass
class Clues:
    """Each maps a value to its line. A default is one that an argument can change."""

    ids: Lines = field(default_factory=dict)
    default_ids: Lines = field(default_factory=dict)
    cloud_modes: Lines = field(default_factory=dict)
    files_read: Lines = field(default_factory=dict)
    arguments: Lines = field(default_factory=dict)
    games: Lines = field(default_factory=dict)
    default_games: Lines = field(default_factory=dict)
    task_scripts: Lines = field(default_factory=dict)
    #: A line that draws an env.
    draws: int | None = None
    registers: bool = False
    unpickles: bool = False


@once_for_each_file
def clues_in(file: Source) -> Clues:
    clues, reader = Clues(), _Texts(file)
    written = set()
    sure = {node for node, when in timed_nodes(file) if when < When.SOMETIMES}
    for node in file.nodes:
        if node in sure and isinstance(node, ast.Subscript) and (place := _argument_place(node)):
            clues.arguments.setdefault(f"argument {place}", node.lineno)
        if not isinstance(node, ast.Call):
            continue
        name, keywords = called_name(node.func), {x.arg: x.value for x in node.keywords}
        first = [*node.args, *keywords.values()][:1]
        ids = {text: node.lineno for text in reader.texts(*first) if _is_env_id(text)}
        games = reader.texts(*first, keywords.get("game"))
        if name in ("register", "add_custom_path"):
            clues.registers = True
        elif _MAKES_ENV.search(name):
            (clues.ids if node in sure else clues.default_ids).update(ids)
            named = {text: node.lineno for text in games if _GAME.fullmatch(text)}
            (clues.games if node in sure else clues.default_games).update(named)
        if name == "render" and (node in sure or "rgb_array" in reader.texts(*first)):
            clues.draws = clues.draws or node.lineno
        clues.unpickles |= bool(_UNPICKLES.fullmatch(file.dotted(node.func)))
        if name.startswith("run_experiment"):
            clues.task_scripts |= dict.fromkeys(reader.texts(keywords.get("script")), node.lineno)
        defaults = reader.texts(keywords.get("default"))
        clues.default_games |= {text: node.lineno for text in defaults if _GAME.fullmatch(text)}
        clues.default_ids |= {text: node.lineno for text in defaults if _is_env_id(text)}
        sets_mode = any("mode" in text for text in reader.texts(*first))
        modes = [*reader.texts(keywords.get("mode")), *defaults * sets_mode]
        clues.cloud_modes |= {mode: node.lineno for mode in modes if is_cloud(mode)}
        opens_to_read = name == "open" and _opens_to_read(reader, node, keywords)
        read = reader.texts(keywords.get("resume_from"))
        if opens_to_read or _READS.search(name):
            read += reader.texts(*first)
        elif name != "add_argument":
            written |= set(reader.texts(*node.args, *keywords.values())) - set(read)
        if node in sure:
            clues.files_read |= {text: node.lineno for text in read if _PATH.fullmatch(text)}
        if name == "add_argument" and (argument := _required(reader.texts(*first), keywords)):
            clues.arguments[argument] = node.lineno
    # A path that goes into any other call may be written there, or checked before it is read.
    clues.files_read = {
        path: line
        for path, line in clues.files_read.items()
        if not any(path == x or path.startswith(f"{x.rstrip('/')}/") for x in written if x)
    }
    return clues


def _is_env_id(text: str) -> bool:
    return bool(_ENV_ID.fullmatch(text)) and not _GAME.fullmatch(text)


class _Texts:
    """The strings that an expression can stand for, through plain assignments."""

    def __init__(self, file: Source) -> None:
        self._assigned: dict[str, list[ast.expr]] = {}
        for node in file.nodes:
            match node:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                    ast.Name(name), _, ast.expr() as value
                ):
                    self._assigned.setdefault(name, []).append(value)

    def texts(self, *nodes: ast.expr | None, follow: bool = True) -> list[str]:
        found = []
        for node in nodes:
            match node:
                case ast.Constant(str(text)):
                    found.append(text)
                case ast.IfExp(_, either, other):
                    found += self.texts(either, other, follow=follow)
                case ast.Name(name) if follow:
                    found += self.texts(*self._assigned.get(name, ()), follow=False)
        return found


def _opens_to_read(reader: _Texts, call: ast.Call, keywords: dict[str | None, ast.expr]) -> bool:
    modes = reader.texts(*call.args[1:2], keywords.get("mode"))
    return all(mode.startswith("r") for mode in modes)


def _required(names: list[str], keywords: dict[str | None, ast.expr]) -> str | None:
    """The name of an argparse argument, if the script refuses to start without it."""
    values = {key: getattr(node, "value", None) for key, node in keywords.items()}
    if not names:
        return None
    if names[0].startswith("-"):
        return names[0] if values.get("required") is True else None
    return None if values.get("nargs") in ("?", "*") else names[0]


def _argument_place(node: ast.Subscript) -> int | None:
    match node:
        case ast.Subscript(ast.Attribute(ast.Name("sys"), "argv"), ast.Constant(int(place))):
            return place
    return None


def every_id(file: Source) -> Iterator[tuple[str, int]]:
    """Each string in the file that has the form of an env id, with its line."""
    for node in file.nodes:
        match node:
            case ast.Constant(str(text)) if _is_env_id(text):
                yield text, node.lineno


def folders_named(file: Source) -> set[str]:
    """The folder of each string that has the form of a path, such as one to which it saves."""
    texts = (x.value for x in file.nodes if isinstance(x, ast.Constant))
    paths = (x for x in texts if isinstance(x, str) and _IN_A_FOLDER.match(x))
    return {path.rpartition("/")[0] for path in paths}
