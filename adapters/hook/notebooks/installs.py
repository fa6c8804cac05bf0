"""The commands with which a notebook installs things. They are never run, and count as pins."""

import re
import shlex

_TOOLS = r"pip[\d.]*|conda|(?:micro)?mamba|apt(?:-get)?|brew|yum|dpkg|setup\.py"
_VERBS = r"(?:un)?install|develop|remove|update|upgrade|-i"
_INSTALLS = re.compile(
    rf"(?<![\w.-])(?:{_TOOLS})\s+(?:[^\s;&|]+\s+){{0,4}}?(?:{_VERBS})(?!\S)|\beasy_install\b"
)
_PYTHON_PACKAGES = re.compile(r"(pip[\d.]*|conda|mamba)\s+(?:-\S+\s+)*install\s([^;&|#]*)")
_REQUIREMENT = re.compile(r"[A-Za-z][\w.-]*(\[[\w,-]*\])?([<>~!=]=?[\d.*\w]+,?)*")
_TAKES_A_VALUE = re.compile(
    r"-[cefinprt]|--(channel|editable|find-links|name|requirement|target|.*url)"
)
# What Colab's `%tensorflow_version` chose.
_COLAB_TENSORFLOW = {"1": "tensorflow==1.15.2", "2": "tensorflow>=2"}

#: Each of these magics stands for the command of its name.
MAGICS = ("pip", "conda", "mamba", "micromamba", "uv", "tensorflow_version")


def installs(command: str) -> bool:
    """Whether a shell command adds or removes packages."""
    return bool(_INSTALLS.search(command))


def requirements_in(command: str) -> list[str]:
    """The packages that a command names, in pip's spelling."""
    if command.startswith("tensorflow_version "):
        return list(filter(None, [_COLAB_TENSORFLOW.get(command.partition(" ")[2].strip()[:1])]))
    found = []
    for tool, rest in _PYTHON_PACKAGES.findall(command):
        try:
            words = shlex.split(rest)
        except ValueError:
            continue
        for earlier, word in zip(["", *words], words, strict=False):
            if not tool.startswith("pip"):
                word = re.sub(r"(?<=\w)=([\w.]+).*", r"==\1", word)
            if _REQUIREMENT.fullmatch(word) and not _TAKES_A_VALUE.fullmatch(earlier):
                found.append(word)
    return [word for word in found if not word.endswith((".whl", ".gz", ".zip", ".txt"))]
