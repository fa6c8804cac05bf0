"""The helpers with which rllab's launchers put a shell command together themselves."""

import os
import shlex
from typing import Any

from ...api import config


def ensure_dir(dirname: str | os.PathLike[str]) -> None:
    """Make a folder, unless it is there."""
    os.makedirs(dirname, exist_ok=True)


def _option(name: str, value: Any) -> str:
    values = [] if value is None else value if isinstance(value, list) else [value]
    return f"  --{name} {shlex.join(map(str, values))}"


def to_local_command(
    params: dict[str, Any],
    python_command: str = "python",
    script: str | None = None,
    use_gpu: bool = False,
) -> str:
    """The command that gives each parameter to a script as an option. Nothing is run.

    A dict gives an option `--key_inner` for each item, and its `_name` gives `--key`.
    """
    script = script or os.path.join(config.PROJECT_PATH, "scripts/run_experiment.py")
    words = [f"{name}={value}" for name, value in reversed(config.ENV.items())]
    if use_gpu and not config.USE_TF:
        words.append("THEANO_FLAGS='device=gpu,dnn.enabled=auto,floatX=float32'")
    options = []
    for name, value in params.items():
        if name not in ("pre_commands", "post_commands"):
            parts = value if isinstance(value, dict) else {"_name": value}
            options += [_option(name if k == "_name" else f"{name}_{k}", parts[k]) for k in parts]
    return " ".join([*words, python_command, script]) + "".join(options)
