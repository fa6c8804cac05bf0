"""The printing helpers of `rllab.misc.console`."""

import os
import time
from collections.abc import Callable
from typing import Any

Printer = Callable[[str], None]

color2num = {
    name: 30 + offset
    for offset, name in enumerate(
        ["gray", "red", "green", "yellow", "blue", "magenta", "cyan", "white", "crimson"]
    )
}


def colorize(string: str, color: str, bold: bool = False, highlight: bool = False) -> str:
    code = color2num[color] + (10 if highlight else 0)
    return f"\x1b[{code}{';1' if bold else ''}m{string}\x1b[0m"


def mkdir_p(path: str | os.PathLike[str]) -> None:
    os.makedirs(path or ".", exist_ok=True)


def log(s: str) -> None:
    print(s, flush=True)


def prefix_log(prefix: str, logger: Printer = log) -> Printer:
    return lambda text: logger(f"{prefix}{text}")


def tee_log(file_name: str) -> Printer:
    """A printer that also writes to a new file."""
    open(file_name, "w").close()

    def print_and_keep(text: str) -> None:
        log(text)
        with open(file_name, "a", encoding="utf-8") as file:
            print(text, file=file)

    return print_and_keep


def query_yes_no(question: str, default: str | None = "yes") -> bool:
    import click

    return click.confirm(question, default=None if default is None else default == "yes")


class SimpleMessage:
    """Announces a block, and afterwards how long it took."""

    def __init__(self, msg: str, logger: Printer = log) -> None:
        self.msg = msg
        self.logger = logger

    def __enter__(self) -> None:
        self.logger(self.msg)
        self._started = time.perf_counter()

    def __exit__(self, error_type: Any, *details: Any) -> None:
        outcome = "done (with exception)" if error_type else "done"
        self.logger(f"{outcome} in {time.perf_counter() - self._started:.3f} seconds")


class Message(SimpleMessage):
    """A SimpleMessage in colour."""

    def __init__(self, msg: str) -> None:
        super().__init__(f"=: {msg}", lambda text: log(colorize(text, "magenta")))
