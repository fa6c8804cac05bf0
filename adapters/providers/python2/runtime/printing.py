"""The print statement, which put a space ahead of an item only once it knew that one followed."""

import sys
from typing import Any

_owed_a_space: set[int] = set()  # The ids of files.


def print_item(file: Any, item: Any) -> None:
    file = sys.stdout if file is None else file
    text = repr(float(f"{item:.12g}")) if isinstance(item, float) else str(item)
    if not text.isascii():  # Escaped bytes may spell letters, as "\xc2\xb1" does.
        text = text.encode(errors="surrogateescape").decode(errors="replace")
    file.write(" " * (id(file) in _owed_a_space) + text)
    _owed_a_space.add(id(file))
    if text[-1:].isspace() and text[-1] != " ":
        _owed_a_space.remove(id(file))


def end_line(file: Any) -> None:
    file = sys.stdout if file is None else file
    file.write("\n")
    _owed_a_space.discard(id(file))
