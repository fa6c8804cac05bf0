"""What becomes of the modes of `run_experiment_lite` that would leave this machine."""

import re
from typing import Any, NoReturn

from gymport.common.errors import UsageError

from ...hook import settings

MODES = ("local", "ray")

_CLOUD_MODE = re.compile(r"ec2|aws|gcp|kube|docker")


def is_cloud(mode: Any) -> bool:
    return isinstance(mode, str) and bool(_CLOUD_MODE.search(mode))


def mode_to_use(mode: Any) -> Any:
    """The launcher's mode, or "local" under `--local`. A cloud's mode is refused."""
    if mode not in MODES and settings.current.local:
        settings.announce("local", f"running the tasks on this machine, not in the mode {mode!r}.")
        return "local"
    if is_cloud(mode):
        refuse_cloud(f'mode="{mode}"')
    return mode


def refuse_cloud(request: str) -> NoReturn:
    raise UsageError(
        f"gymport does not launch on EC2, Kubernetes or Docker, as {request} asks. "
        'Use mode="local" or mode="ray", or leave the launcher as it is and give gymport run the '
        "flag --local."
    )
