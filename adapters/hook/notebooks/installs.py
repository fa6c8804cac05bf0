"""The commands with which a notebook installs things. They are never run, and count as pins."""

import re

_TOOLS = r"pip[\d.]*|conda|(?:micro)?mamba|apt(?:-get)?|brew|yum|dpkg|setup\.py"
_VERBS = r"(?:un)?install|develop|remove|update|upgrade|-i"
_INSTALLS = re.compile(
    rf"(?<![\w.-])(?:{_TOOLS})\s+(?:[^\s;&|]+\s+){{0,4}}?(?:{_VERBS})(?!\S)|\beasy_install\b"
)
# What Colab's `%tensorflow_version` chose.
_COLAB_TENSORFLOW = {"1": "tensorflow==1.15.2", "2": "tensorflow>=2"}

#: The magics that can install something.
MAGICS = ("pip", "conda", "mamba", "micromamba", "uv", "tensorflow_version")


def installs(command: str) -> bool:
    """Whether a shell command adds or removes packages."""
    return bool(_INSTALLS.search(command))


def shell_command(magic: str, line: str) -> str:
    """What one of the `MAGICS` stands for."""
    if magic == "tensorflow_version":
        return f"pip install {_COLAB_TENSORFLOW.get(line.strip()[:1], '')}"
    return f"{magic} {line}"
