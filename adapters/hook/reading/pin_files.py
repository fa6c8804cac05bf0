"""The files in which a project lists what it needs. Each is parsed, and none is run."""

import ast
import configparser
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from .requirements import Listed, from_commands, from_conda, from_pip, from_sentences, from_table
from .source import Source

MAX_BYTES = 4 * 2**20

Reader = Callable[[str, Path], Iterable[Listed]]


def listed_in(file: Path) -> list[Listed]:
    """What a file lists. One that cannot be read raises `ValueError` with the cause."""
    reader = next(reader for pattern, reader in READERS if re.fullmatch(pattern, _kind(file)))
    try:
        return list(reader(_text(file), file))
    except (OSError, RecursionError, configparser.Error) as error:
        raise ValueError(error) from error
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError("it is not laid out as such a file is") from error


def rank(file: Path) -> int | None:
    """A lower number is stronger evidence. None is for a file that lists nothing."""
    ranks = (n for n, (pattern, _) in enumerate(READERS) if re.fullmatch(pattern, _kind(file)))
    return None if re.search(r"\bdocs?\b", file.name.replace("_", " ")) else next(ranks, None)


def _kind(file: Path) -> str:
    is_in_folder = file.parent.name == "requirements" and file.suffix in (".txt", ".in")
    return "requirements-" * is_in_folder + file.name.lower()


def _text(file: Path) -> str:
    if file.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES // 2**20} MiB")
    return file.read_text(json.detect_encoding(file.read_bytes()), "replace")


def _optional(found: Iterable[Listed]) -> Iterator[Listed]:
    return (replace(one, is_optional=True) for one in found)


def _each(lines: Iterable[Any]) -> Iterator[Listed]:
    return (one for line in lines if isinstance(line, str) for one in from_pip(line))


def _requirements(text: str, file: Path, seen: tuple[Path, ...] = ()) -> Iterator[Listed]:
    for line in re.sub(r"\\\r?\n", " ", text).splitlines():
        if other := re.match(r"\s*(-r|--requirement|-c|--constraint)[\s=]*(\S+)", line):
            path = (file.parent / other[2]).resolve()
            if path.is_file() and path not in seen:
                found = _requirements(_text(path), path, (*seen, path))
                yield from _optional(found) if "-c" in other[1] else found
        elif column := re.fullmatch(r"\s*([\w.-]+)\s+\(?(\d[\w.+]*)\)?(\s+\w\S*)*\s*", line):
            yield from from_pip(f"{column[1]}=={column[2]}")  # As `pip list` prints it.
        else:
            # pip takes one on a line, but people also note several.
            several = (x for x in line.partition("#")[0].replace(",", " ").split() if "==" in x)
            yield from list(from_commands(line)) or list(from_pip(line)) or _each(several)


def _environment(text: str, file: Path) -> Iterator[Listed]:
    import yaml

    try:
        content = yaml.load(text, yaml.BaseLoader)  # It builds nothing but texts and containers.
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from error
    entries = content.get("dependencies") if isinstance(content, dict) else None
    entries = entries if isinstance(entries, list) else []
    # pip runs after conda, and replaces what that installed.
    for lines in (x["pip"] for x in entries if isinstance(x, dict) and "pip" in x):
        yield from _requirements("\n".join(x for x in lines if isinstance(x, str)), file)
    yield from (one for entry in entries if isinstance(entry, str) for one in from_conda(entry))


def _toml(text: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    return tomllib.loads(text)


def _tables(entries: Mapping[str, Any]) -> Iterator[Listed]:
    for name, entry in entries.items():
        found = from_table(name, entry)
        yield from _optional(found) if isinstance(entry, dict) and entry.get("optional") else found


def _pyproject(text: str, file: Path) -> Iterator[Listed]:
    content = _toml(text)
    project, poetry = content.get("project", {}), content.get("tool", {}).get("poetry", {})
    yield from _each(project.get("dependencies", []))
    yield from from_pip(f"python{project.get('requires-python', '')}")
    yield from _tables(poetry.get("dependencies", {}))
    for group in project.get("optional-dependencies", {}).values():
        yield from _optional(_each(group))
    for group in poetry.get("group", {}).values():
        yield from _optional(_tables(group.get("dependencies", {})))


def _pipfile(text: str, file: Path) -> Iterator[Listed]:
    content = _toml(text)
    yield from _tables(content.get("packages", {}))
    yield from _python(content.get("requires", {}).get("python_version", ""), file)


def _pipfile_lock(text: str, file: Path) -> Iterator[Listed]:
    content = json.loads(text)
    yield from _optional(_tables(content.get("default", {})))
    yield from _python(content.get("_meta", {}).get("requires", {}).get("python_version", ""), file)


def _lock(text: str, file: Path) -> Iterator[Listed]:
    """It also holds what the listed packages need, and every extra, so all of it is optional."""
    content = _toml(text)
    for package in content.get("package", content.get("packages", [])):
        markers = " or ".join(f"({x})" for x in package.get("resolution-markers", []))
        marker = markers or package.get("markers") or package.get("marker") or None
        entry = {"version": package.get("version", "*"), "markers": marker}
        yield from _optional(from_table(package["name"], entry))


def _python(text: str, file: Path) -> Iterator[Listed]:
    if found := re.match(r"\s*(?:c?python-)?([23]\.\d+)", text):
        yield Listed("python", f"=={found[1]}.*")


def _classifiers(texts: Iterable[str]) -> Iterator[Listed]:
    found = {x[1] for text in texts if (x := re.search(r":: Python :: (\d)", text))}
    if found == {"2"}:
        yield Listed("python", "==2.7.*", is_mention=True)


def _setup_cfg(text: str, file: Path) -> Iterator[Listed]:
    content = configparser.ConfigParser(interpolation=None, strict=False)
    content.read_string(text)
    yield from _each(content.get("options", "install_requires", fallback="").splitlines())
    yield from from_pip("python" + content.get("options", "python_requires", fallback=""))
    if content.has_section("options.extras_require"):
        for group in content["options.extras_require"].values():
            yield from _optional(_each(group.splitlines()))
    yield from _classifiers(content.get("metadata", "classifiers", fallback="").splitlines())


def _setup_py(text: str, file: Path) -> Iterator[Listed]:
    source = Source(file, "setup", text)
    if source.tree is None:
        raise ValueError(source.parsed)
    values: dict[str, list[ast.AST]] = {}  # All that a name, a keyword or a key is ever given.
    for node in source.nodes:
        match node:
            case (
                ast.Assign([ast.Name(name) | ast.Subscript(ast.Name(name))], value)
                | ast.AnnAssign(ast.Name(name), _, ast.expr() as value)
                | ast.AugAssign(ast.Name(name), _, value)
                | ast.keyword(str(name), value)
                | ast.Call(ast.Attribute(ast.Name(name), "append" | "extend"), [value])
            ):
                values.setdefault(name, []).append(value)
            case ast.Dict(keys, entries):
                for key, entry in zip(keys, entries, strict=True):
                    values.setdefault(getattr(key, "value", ""), []).append(entry)

    def texts(node: ast.AST, seen: tuple[str, ...] = ()) -> Iterator[str]:
        match node:
            case ast.Constant(str(constant)):
                yield from constant.splitlines()
            case ast.Name(name) if name not in seen and len(seen) < 8:
                yield from (x for one in values.get(name, []) for x in texts(one, (*seen, name)))
            case ast.JoinedStr(parts):
                yield "".join(next(texts(part, seen), "?") for part in parts)
            case ast.BinOp(ast.Constant(str(start)), ast.Add(), rest):
                yield start + next(texts(rest, seen), "?")
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts) | ast.Dict(_, parts):
                yield from (x for part in parts for x in texts(part, seen))
            case ast.BinOp(first, ast.Add(), second) | ast.IfExp(_, first, second):
                yield from (*texts(first, seen), *texts(second, seen))
            case ast.FormattedValue(inner) | ast.Starred(inner):
                yield from texts(inner, seen)

    def given(keyword: str) -> list[str]:
        return list(dict.fromkeys(texts(ast.Name(keyword))))

    yield from _each(given("install_requires"))
    yield from _each(f"python{x}" for x in given("python_requires"))
    yield from _optional(_each(given("extras_require")))
    yield from _classifiers(given("classifiers"))


def _dockerfile(text: str, file: Path) -> Iterator[Listed]:
    for name, value in re.findall(r"""^\s*(?:ARG|ENV)\s+(\w+)[= ]["']?([\w.+-]+)""", text, re.M):
        text = re.sub(rf"\$(\{{{name}\}}|{name}\b)", value, text)
    yield from from_commands(text)
    images = r"^\s*FROM\s+(?:\S*/)?(python|pytorch|tensorflow):(\d\.\d+(?:\.\d+)?)\b"
    for name, version in re.findall(images, text, re.M | re.I):
        yield from (replace(x, is_conda=False) for x in from_conda(f"{name}={version}"))


def _commands(text: str, file: Path) -> Iterator[Listed]:
    return from_commands(text)


def _readme(text: str, file: Path) -> Iterator[Listed]:
    """Words of a sentence may follow a command, so only what has a version or a URL counts."""
    yield from (x for x in from_commands(text) if x.specifier or x.url)
    yield from from_sentences(text)


#: The names of each kind of file, in lower case, from the strongest evidence to the weakest.
READERS: tuple[tuple[str, Reader], ...] = (
    (r"(poetry|uv|pdm)\.lock|pylock\.toml", _lock),
    (r"pipfile\.lock", _pipfile_lock),
    (r"requirements\.txt", _requirements),
    (r".*(requirements?|reqs|constraints).*\.(txt|in|pip)|requirements", _requirements),
    (r"(.*[-_.])?(environment|env|conda|requirements)([-_.].*)?\.ya?ml", _environment),
    (r"pipfile", _pipfile),
    (r"pyproject\.toml", _pyproject),
    (r"setup\.cfg", _setup_cfg),
    (r"setup\.py", _setup_py),
    (r"\.python-version|runtime\.txt", _python),
    (r"(.*\.)?dockerfile([-_.].*)?", _dockerfile),
    (r".*(install|setup).*\.sh", _commands),
    (r"(readme|install|installation)(\.(md|rst|txt|markdown))?", _readme),
)
