"""Weight files. They hold tensors and plain data only, so loading one runs no code."""

import io
import os
import pickle
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from gymport.common.errors import UsageError
from gymport.common.files import replacing
from gymport.common.formats import check_format

from .networks import Actor
from .policy import TrainedPolicy

FORMAT_VERSION = 1
# The role of a policy that was not trained in a seat of the game.
SOLO = "agent"


def write_weights(path: str | os.PathLike[str], contents: dict[str, Any]) -> None:
    # Given a path, torch.save would put the draft's name into the file, and obscure a full disk.
    buffer = io.BytesIO()
    torch.save(contents, buffer)
    with replacing(path) as draft:
        draft.write_bytes(buffer.getbuffer())


def save_policies(
    path: str | os.PathLike[str], policies: Mapping[str, TrainedPolicy], **extras: Any
) -> None:
    """Save a policy for each role."""
    stored = {
        role: {
            "blueprint": one.actor.blueprint,
            "actor": one.actor.state_dict(),
            "sample": one.sample,
        }
        for role, one in policies.items()
    }
    write_weights(path, {"format_version": FORMAT_VERSION, "policies": stored} | extras)


def _fails_checksum(path: str | os.PathLike[str]) -> bool:
    """PyTorch writes a zip file with checksums, and never reads them. Old files have none."""
    if not zipfile.is_zipfile(path):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is not None
    except (zipfile.BadZipFile, ValueError, NotImplementedError, EOFError):
        return True


def read_weights(path: str | os.PathLike[str]) -> dict[str, Any]:
    """What `save_policies` wrote, or a bare state dict."""
    if not Path(path).is_file():
        raise UsageError(f"There is no weight file {path}.")
    if _fails_checksum(path):
        raise UsageError(f"{path} is damaged: its checksum is wrong. Restore it from a copy.")
    refusal = UsageError(
        f"{path} is damaged, or holds objects other than weights, which could run code when "
        "loaded. Save a network's state_dict(), not the network."
    )
    try:
        contents = torch.load(path, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, OSError, LookupError) as error:
        raise refusal from error
    if not isinstance(contents, dict):
        raise refusal
    check_format(path, contents.get("format_version", 0), FORMAT_VERSION)
    return contents


def build_actor(blueprint: dict[str, Any], state: dict[str, Any], source: object) -> Actor:
    with torch.random.fork_rng(devices=[]):
        actor = Actor(blueprint)
    try:
        actor.load_state_dict(state)
    except RuntimeError as error:
        raise UsageError(
            f"The weights in {source} do not fit the actor. Give the nn_architecture_actor and "
            f"the env that they were trained with. {error}"
        ) from error
    return actor


def stored_policy(
    contents: dict[str, Any], source: object, role: str | None = None, any_seat: bool = False
) -> TrainedPolicy:
    """The policy for `role`, or the first.

    One that was trained in no role can be the platoon's defender, or with `any_seat` anyone.
    """
    if "policies" not in contents:
        raise UsageError(
            f"{source} does not say what shape its network has. Load it with "
            "PPO_Agent(env, config).load_weights(path)."
        )
    policies = contents["policies"]
    if role is None or ((any_seat or role == "defender") and SOLO in policies):
        role = next(iter(policies))
    if role not in policies:
        raise UsageError(f"{source} holds no {role}, only a trained {' and '.join(policies)}.")
    stored = policies[role]
    return TrainedPolicy(
        build_actor(stored["blueprint"], stored["actor"], source), stored["sample"]
    )
