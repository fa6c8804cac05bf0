"""A reference trajectory on disk. It is JSON, so that loading one runs no code."""

import base64
import dataclasses
import json
import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from gymport.common.errors import UsageError
from gymport.common.files import replacing
from gymport.common.formats import check_format

from .drivers import Outcome
from .trajectory import Moment, Place, Trajectory
from .values import Unrecorded

FORMAT = "gymport-trajectory"
FORMAT_VERSION = 1
MAX_FILE_BYTES = 512 * 2**20
MAX_SEED = 2**32 - 3  # The checks also use the next two, and NumPy's global seed has 32 bits.

_DTYPE = re.compile(r"[<>|][biuf]\d")
_MARK = re.compile(rf'"format"\s*:\s*"{FORMAT}"'.encode())

PathLike = str | os.PathLike[str]


@dataclasses.dataclass(frozen=True)
class Reference:
    """The target and its settings are for people to read. They are never used to make an env."""

    target: str
    settings: str
    versions: dict[str, str]
    trajectory: Trajectory


def _encode(value: Any, strict: bool) -> Any:
    """Whatever JSON has no word for is an object with one key, which names its kind."""
    if isinstance(value, np.ndarray | np.generic) and _DTYPE.fullmatch(value.dtype.str):
        if isinstance(value, np.generic):
            return {"scalar": [value.dtype.str, _encode(value.item(), strict)]}
        return {"array": [value.dtype.str, value.shape, base64.b64encode(value.tobytes()).decode()]}
    if isinstance(value, float) and not np.isfinite(value):
        return {"float": str(value)}
    if isinstance(value, bool | int | float | str | None):
        return value
    if isinstance(value, list):
        return [_encode(part, strict) for part in value]
    if isinstance(value, tuple):
        return {"tuple": _encode(list(value), strict)}
    if isinstance(value, dict):
        return {"dict": [[_encode(key, True), _encode(x, strict)] for key, x in value.items()]}
    if strict:
        raise UsageError(
            f"A {type(value).__name__} cannot be recorded. Actions and observations must consist "
            "of numbers, text, arrays, lists, tuples and dicts."
        )
    return {"unrecorded": type(value).__name__}


def _decode(stored: Any) -> Any:
    match stored:
        case list():
            return [_decode(part) for part in stored]
        case {"array": [str(dtype), list(shape), str(data)]} if _DTYPE.fullmatch(dtype):
            return np.frombuffer(base64.b64decode(data, validate=True), dtype).reshape(shape).copy()
        case {"scalar": [str(dtype), number]} if _DTYPE.fullmatch(dtype):
            return np.dtype(dtype).type(_decode(number))
        case {"float": str(text)}:
            return float(text)
        case {"tuple": list(parts)}:
            return tuple(_decode(parts))
        case {"dict": list(pairs)}:
            return dict(_decode(pairs))
        case {"unrecorded": _}:
            return Unrecorded()
        case dict():
            raise ValueError("a value is of an unknown kind")
    return stored


def _encode_moment(moment: Moment, ignored_info: set[Any]) -> list[Any]:
    *results, info = moment.outcome
    if info is not None:
        info = {key: value for key, value in info.items() if key not in ignored_info}
    return [*_encode([moment.action, *results], strict=True), _encode(info, strict=False)]


def _decode_moment(place: Place, stored: Any) -> Moment:
    action, observation, reward, terminated, truncated, info = _decode(stored)
    if not (isinstance(info, dict | None) and {terminated, truncated} <= {True, False, None}):
        raise ValueError(f"step {place.step} of episode {place.episode} is malformed")
    return Moment(place, action, Outcome(observation, reward, terminated, truncated, info))


def check_destination(path: PathLike) -> None:
    """Refuse to replace anything but an earlier recording."""
    try:
        with open(path, "rb") as file:
            start = file.read(200)
    except FileNotFoundError:
        return
    except OSError as error:
        raise UsageError(f"Cannot record into {path}: {error.strerror}.") from error
    if start and not _MARK.search(start):
        raise UsageError(f"{path} exists and is no recording. Choose another name.")


def save_reference(path: PathLike, reference: Reference) -> None:
    trajectory = reference.trajectory
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "target": reference.target,
        "settings": reference.settings,
        "versions": reference.versions,
        "seed": trajectory.seed,
        "episodes": [
            [_encode_moment(moment, trajectory.ignored_info) for moment in episode]
            for episode in trajectory.episodes()
        ],
    }
    text = json.dumps(document, separators=(",", ":"))
    if len(text) >= MAX_FILE_BYTES:
        raise UsageError(f"A recording holds {MAX_FILE_BYTES >> 20} MiB. Record fewer steps.")
    try:
        with replacing(path) as draft:
            draft.write_text(f"{text}\n", encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot record into {path}: {error.strerror}.") from error


def load_reference(path: PathLike) -> Reference:
    again = "Make one with gymport check TARGET --record FILE."
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"{path} is over {MAX_FILE_BYTES >> 20} MiB, so it is no recording.")
        return _reference_in(json.loads(Path(path).read_bytes()), path)
    except UsageError:
        raise
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. {again}") from error
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise UsageError(f"{path} is no recording, or a damaged one ({error}). {again}") from error


def _reference_in(document: Any, path: PathLike) -> Reference:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f"its format is not {FORMAT}")
    match document:
        case {"format_version": int(version)}:
            check_format(path, version, FORMAT_VERSION)
    match document:
        case {
            "format_version": 1,
            "target": str(target),
            "settings": str(settings),
            "versions": dict(versions),
            "seed": int(seed),
            "episodes": list(episodes),
        } if 0 <= seed <= MAX_SEED and episodes and all(episodes):
            if not f"{target}{settings}{''.join([*versions, *versions.values()])}".isprintable():
                raise ValueError("its heading holds control characters")
            moments = [
                _decode_moment(Place(number, step), stored)
                for number, episode in enumerate(episodes, 1)
                for step, stored in enumerate(episode)
            ]
            return Reference(target, settings, versions, Trajectory(seed, moments))
    raise ValueError("a field is missing or wrong")
