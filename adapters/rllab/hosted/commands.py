"""The shell command with which rllab starts a task."""

import os
import re
import shlex
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from ...legacy.rllab_choice import hosted_rllab

_TASK_MODULE = f"{__package__}.task"
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)
_PICKLE = re.compile(r"(--(?:args|variant)_data +)'?[\w+/=]{40,}'?")


def in_this_python(command: str, script: str) -> str:
    """The same command, but run by this Python with the old libraries in place."""
    root = Path(str(hosted_rllab()))
    file = next((x for x in (Path(script), root / script) if x.is_file()), None)
    quoted = script if file is None else shlex.quote(os.path.abspath(file))
    start = f"{shlex.join([sys.executable, '-m', _TASK_MODULE, str(root)])} {quoted}"
    return re.sub(rf"\S*python[\d.]*( +-\w+)* +{re.escape(script)}", lambda _: start, command)


def is_task(command: object) -> bool:
    return isinstance(command, str) and f" -m {_TASK_MODULE} " in command


def shortened(command: str) -> str:
    """For display. A pickled task fills a screen."""
    return _PICKLE.sub(r"\1...", command)


@dataclass(frozen=True)
class Task:
    """A command taken apart, and the folder in which it was given."""

    script: str
    arguments: tuple[str, ...]
    variables: dict[str, str]
    working_folder: str

    def option(self, name: str) -> str | None:
        values = dict(zip(self.arguments, self.arguments[1:], strict=False))
        value = values.get(f"--{name}")
        return None if value is None or value.startswith("--") else value

    def with_option(self, name: str, value: str | None) -> "Task":
        """With another value for an option that it has."""
        if value is None or self.option(name) is None:
            return self
        place = self.arguments.index(f"--{name}") + 1
        return replace(
            self, arguments=(*self.arguments[:place], value, *self.arguments[place + 1 :])
        )


def take_apart(command: str) -> Task | None:
    """None for a command that needs a shell, such as one that starts with `xvfb-run`."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    words = list(lexer)
    middle = words.index(_TASK_MODULE)
    assignments = [_ASSIGNMENT.fullmatch(word) for word in words[: middle - 2]]
    if None in assignments or any(word and not word.strip("();<>|&") for word in words):
        return None
    variables = {x[1]: os.path.expandvars(x[2]) for x in assignments if x}
    _, script, *arguments = words[middle + 1 :]
    return Task(script, tuple(arguments), variables, os.getcwd())
