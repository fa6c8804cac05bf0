"""Runs a command from the docs, and holds its output against the lines shown under it."""

import os
import re
import subprocess

# A page's Python blocks may switch the old imports on, and its commands must not inherit that.
_CLEAN = dict(os.environ)


def missing(shown, printed):
    """The shown lines that were not printed. Spaces may differ, and "..." stands for any text."""

    def pattern(line):
        parts = (re.escape(" ".join(part.split())) for part in re.split(r"\.\.\.|…", line))
        return r"(?<![\d.])" + ".*".join(parts) + r"(?!\d)"

    text = "\n".join(" ".join(line.split()) for line in printed.splitlines()) + "\n"
    return [line for line in shown.splitlines() if not re.search(pattern(line), text)]


def check(command, shown):
    done = subprocess.run(command, shell=True, env=_CLEAN, capture_output=True, text=True)
    printed = done.stdout + done.stderr
    assert done.returncode == 0, f"{command}\n{printed}"
    assert not missing(shown, printed), f"{command} lacks {missing(shown, printed)}:\n{printed}"
