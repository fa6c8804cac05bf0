"""Tells whether a player or a game is still the one that a study began with."""

import contextlib
import hashlib
import inspect
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from gymport.adapters.hook.loans import unwrapped
from gymport.adapters.naming import Target
from gymport.common.policy import weighted_mix

from ..games.players import RANDOM
from ..mixtures import Mixture, is_mixture, mixture_members
from ..run_folder.files import BEST, is_run_folder
from ..scripted.platoon import ATTACKERS, DEFENDERS

_SCRIPTED = {*DEFENDERS, *ATTACKERS, *RANDOM.values()}


def fingerprint(given: Any, role: str = "") -> str:
    """A digest of the files behind a loaded name, or of an object's weights or source."""
    digest = hashlib.sha256()
    for part in _parts(given, role):
        digest.update(hashlib.sha256(part).digest())
    return digest.hexdigest()


def _parts(given: Any, role: str) -> Iterator[bytes]:
    given = unwrapped(given)
    if isinstance(given, Mixture):
        given = list(zip(given.policies, given.chances.tolist(), strict=True))
    if isinstance(given, str | os.PathLike):
        yield from _named(os.fspath(given), role)
    elif isinstance(given, list | tuple | Mapping):
        for member, chance in zip(*weighted_mix(given), strict=True):
            yield f"{chance:.12f}".encode()
            yield from _parts(member, role)
    elif hasattr(state := getattr(given, "actor", given), "state_dict"):
        yield from (x.cpu().numpy().tobytes() for x in state.state_dict().values())
    else:
        code = given if inspect.isclass(given) or inspect.isroutine(given) else type(given)
        yield code.__name__.encode()
        if not (code.__module__ or "").startswith("gymport."):
            with contextlib.suppress(OSError, TypeError):  # As for code that was typed in.
                yield inspect.getsource(code).encode()


def _named(name: str, role: str) -> Iterator[bytes]:
    target = Target.of(name)
    path, source = target.path, target.source
    if target.is_code:
        file = Target(source).path if source.endswith(".py") else sys.modules[source].__file__
        # A checkout on Windows has other line ends.
        yield Path(file).read_bytes().replace(b"\r\n", b"\n") if file else b""
    elif path is None:
        yield name.encode()
    elif is_mixture(path):
        file, members = mixture_members(path, role)
        for member, chance in members:
            yield f"{chance:.12f}".encode()
            beside = str(file.parent / member)
            yield from [member.encode()] if member in _SCRIPTED else _named(beside, role)
    else:
        found = (
            path / BEST if is_run_folder(path) else path if path.is_file() else target.snapshot_file
        )
        yield name.encode() if found is None else found.read_bytes()
