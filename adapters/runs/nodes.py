"""A cluster's node has the launcher's files under a folder of its own, by their whole path."""

import os

from ..hook import settings


def here(path: str, launchers_folder: str) -> str:
    """Where this process finds what a launcher, in its working folder, knew by this path."""
    prefix = os.getcwd().removesuffix(launchers_folder)
    return prefix + path if prefix != os.getcwd() and os.path.exists(prefix + path) else path


def follow_sent_files(launchers_folder: str) -> None:
    if os.getcwd() != launchers_folder:
        chosen = settings.current
        settings.decide(
            rllab=here(chosen.rllab, launchers_folder),
            script_folder=chosen.script_folder and here(chosen.script_folder, launchers_folder),
            add_ons={name: here(x, launchers_folder) for name, x in chosen.add_ons.items()},
        )
