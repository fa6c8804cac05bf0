"""The shell command with which rllab starts a task."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...hook.rllab_choice import hosted_rllab
from .add_ons import add_on_spec

_TASK_MODULE = f"{__package__}.task"
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)
_PICKLE = re.compile(r"(--(?:args|variant)_data +)'?[\w+/=]{40,}'?")


def in_this_python(command: str, script: str) -> str:
    """The same command, but run by this Python with the old libraries in place."""
    root = Path(str(hosted_rllab()))
    file = next((x for x in _places_of(script, root) if x.is_file()), None)
    quoted = script if file is None else shlex.quote(os.path.abspath(file))
    start = f"{shlex.join([sys.executable, '-m', _TASK_MODULE, str(root)])} {quoted}"
    return re.sub(rf"\S*python[\d.]*( +-\w+)* +{re.escape(script)}", lambda _: start, command)


def _places_of(script: str, root: Path) -> Iterator[Path]:
    """rllab looks for `script=` in its clone. An add-on that lies elsewhere has its own."""
    yield from (Path(script), root / script)
    if (root / script).is_relative_to(root):
        parts = (root / script).relative_to(root).parts
        yield Path(*parts)
        if len(parts) > 2 and parts[0] == "sandbox" and (spec := add_on_spec(".".join(parts[:2]))):
            yield from (
                Path(folder, *parts[2:]) for folder in spec.submodule_search_locations or ()
            )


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
    #: The whole of a command that needs a shell, such as one that starts with `xvfb-run`.
    shell_command: str = ""

    def option(self, name: str) -> str | None:
        values = dict(zip(self.arguments, self.arguments[1:], strict=False))
        value = values.get(f"--{name}")
        return None if value is None or value.startswith("--") else value

    def with_option(self, name: str, value: object) -> "Task":
        """With another value for an option that it has."""
        old = self.option(name)
        if value is None or old is None:
            return self
        place = self.arguments.index(f"--{name}") + 1
        written = rf"--{name} +(['\"]?){re.escape(old)}\1(?!\S)"
        return replace(
            self,
            arguments=(*self.arguments[:place], str(value), *self.arguments[place + 1 :]),
            shell_command=re.sub(
                written, lambda _: shlex.join([f"--{name}", str(value)]), self.shell_command
            ),
        )


def take_apart(command: str) -> Task:
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    words = list(lexer)
    middle = words.index(_TASK_MODULE)
    _, script, *arguments = words[middle + 1 :]
    assignments = [_ASSIGNMENT.fullmatch(word) for word in words[: middle - 2]]
    if None in assignments or any(word and not word.strip("();<>|&") for word in words):
        return Task(script, tuple(arguments), {}, os.getcwd(), command)
    variables = {x[1]: os.path.expandvars(x[2]) for x in assignments if x}
    return Task(script, tuple(arguments), variables, os.getcwd())
