"""Reads an old model file, and respells what today's MuJoCo would refuse. No file is changed."""

import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from gymport.common.errors import UsageError

_NUMBERS = re.compile(r"(\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)*")
_VECTORS = ("pos", "size", "fromto", "axis", "range", "ctrlrange", "friction", "rgba")
# These had no bearing on the motion, or one that today's solver has made part of another setting.
_DROPPED = {
    "flag": ("solverstat", "sensornoise"),
    "joint": ("frictional",),
    "tendon": ("frictional",),
    "fixed": ("frictional",),
    "spatial": ("frictional",),
    "option": ("apirate",),
}
_RENAMED = {"mpr_iterations": "ccd_iterations", "mpr_tolerance": "ccd_tolerance"}


class ModelError(UsageError):
    """A model that cannot be converted."""


def read(path: Path) -> Element:
    """The file as one tree, which no longer depends on where it lies."""
    return parse(_content(path), path.absolute().parent, str(path))


def parse(content: bytes, folder: Path, source: str) -> Element:
    root = _tree(content, source)
    _insert_includes(root, folder, [])
    folders = settings(root, "compiler")
    if root.find("compiler") is None:
        root.insert(0, Element("compiler"))
    for compiler in root.findall("compiler"):
        for name in "meshdir", "texturedir":
            compiler.set(name, str(folder / folders.get(name, folders.get("assetdir", ""))))
    return root


def settings(root: Element, section: str) -> dict[str, str]:
    """The attributes of a section. Where it is repeated, the last one counts."""
    return {key: value for one in root.findall(section) for key, value in one.attrib.items()}


def take_setting(root: Element, section: str, name: str, default: str) -> str:
    """Remove a setting that today's MuJoCo lacks, and return it."""
    value = settings(root, section).get(name, default)
    for element in root.findall(section):
        element.attrib.pop(name, None)
    return value


def respell(root: Element) -> None:
    for element in root.iter():
        attributes = element.attrib
        for name in _DROPPED.get(element.tag, ()):
            attributes.pop(name, None)
        for name in attributes.keys() & _RENAMED.keys():
            attributes[_RENAMED[name]] = attributes.pop(name)
        for name in attributes.keys() & _VECTORS:
            attributes[name] = _as_once_read(name, attributes[name])
        if element.tag == "flag" and "passive" in attributes:
            attributes["spring"] = attributes["damper"] = attributes.pop("passive")


def _as_once_read(name: str, text: str) -> str:
    """The old parser stopped at the first thing that was no number, so "0.13/2 0 1" was 0.13."""
    match = _NUMBERS.match(text)
    numbers = match[0].split() if match else []
    if not numbers:
        return text
    return " ".join(numbers + ["0"] * (3 - len(numbers)) if name == "pos" else numbers)


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"Cannot read the model file {path}: {error.strerror}.") from error


def _tree(content: bytes, source: str) -> Element:
    # MuJoCo's parser allowed "--" in a comment, text before the declaration, and a="1"b="2".
    ignored = re.compile(rb"<!--.*?-->|<\?xml.*?\?>", re.DOTALL)
    content = ignored.sub(lambda match: b"\n" * match[0].count(b"\n"), content)
    content = re.sub(rb"""(=\s*(?:"[^"]*"|'[^']*'))""", rb"\1 ", content)
    try:
        return ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        raise ModelError(f"The model {source} is not valid XML: {error}.") from error


def _insert_includes(parent: Element, folder: Path, within: list[Path]) -> None:
    children: list[Element] = []
    for child in parent:
        if child.tag != "include":
            _insert_includes(child, folder, within)
            children.append(child)
            continue
        path = (folder / child.get("file", "")).resolve()
        if path in within:
            raise ModelError(f"The model file {path} includes itself. Remove that <include>.")
        included = _tree(_content(path), str(path))
        _insert_includes(included, folder, [*within, path])
        children.extend(included)
    parent[:] = children
