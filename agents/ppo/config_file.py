"""Reading settings from a YAML, TOML or JSON file."""

import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from gymport.common.errors import UsageError, require

from .config import PPOConfig

MAX_BYTES = 1_000_000
MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_WORDS = {"true": True, "false": False, "none": None, "null": None}


def read_config(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The settings in a file, by lower-case name. `PPOConfig.from_settings` checks them."""
    path = Path(path)
    parse = _PARSERS.get(path.suffix.lower())
    if parse is None:
        raise UsageError(f"The name of a config file ends in {', '.join(_PARSERS)}; not {path}.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it has more than {MAX_BYTES:,} bytes.")
        settings = parse(path.read_text(encoding="utf-8-sig"))
        if not isinstance(settings, dict) or not settings:
            raise ValueError("it must give each setting's name and value, as in `gamma: 0.99`.")
        return plain_settings(settings)
    except RecursionError as error:
        raise UsageError(f"Cannot read {path}: its values are nested too deeply.") from error
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except ValueError as error:
        raise UsageError(f"Cannot read {path}: {error}") from error


def plain_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings as people write them, in the spelling of `PPOConfig`."""
    return {name: _plain(name, value) for name, value in _named_once(settings.items()).items()}


def _plain(name: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = value.strip().lower()
    if not MAYBE_THOUSANDS.fullmatch(text):
        return _WORDS.get(text, text)
    if isinstance(getattr(PPOConfig, name, 0.0), float):
        return float(text)
    raise UsageError(
        f"{name} is {text}, in which the point could mark decimals or thousands. "
        f"Write {text.replace('.', '')} or {float(text):g}."
    )


def _float_or_text(text: str) -> float | str:
    return text if MAYBE_THOUSANDS.fullmatch(text) else float(text)


def _named_once(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """YAML and JSON parsers would keep the last of two values without a word."""
    named = [(str(name).strip().lower(), value) for name, value in pairs]
    for name, count in Counter(name for name, _ in named).items():
        if count > 1:
            raise UsageError(f"{name} is set {count} times. Keep one.")
    return dict(named)


def _parse_yaml(text: str) -> Any:
    require("yaml", "torch")
    import yaml

    class Loader(yaml.SafeLoader):
        pass

    def as_list(loader: Any, node: Any) -> Any:
        return loader.construct_sequence(node, deep=True)

    def as_dict(loader: Any, node: Any) -> Any:
        return _named_once(loader.construct_pairs(node, deep=True))

    def as_int(loader: Any, node: Any) -> Any:
        # YAML 1.1 reads 0100 in base 8, and 1:30 in base 60.
        if node.value.isdecimal():
            return int(node.value)
        return node.value if ":" in node.value else loader.construct_yaml_int(node)

    def as_float(loader: Any, node: Any) -> Any:
        is_unclear = MAYBE_THOUSANDS.fullmatch(node.value) or ":" in node.value
        return node.value if is_unclear else loader.construct_yaml_float(node)

    Loader.add_constructor("tag:yaml.org,2002:int", as_int)
    Loader.add_constructor("tag:yaml.org,2002:float", as_float)
    # `yaml.dump` tags the layers of a config that was written in Python.
    Loader.add_constructor("tag:yaml.org,2002:python/tuple", as_list)
    Loader.add_constructor("tag:yaml.org,2002:map", as_dict)
    try:
        return yaml.load(text, Loader)
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from error


def _parse_toml(text: str) -> Any:
    toml = require("tomllib" if sys.version_info >= (3, 11) else "tomli", "torch")
    return toml.loads(text, parse_float=_float_or_text)


def _parse_json(text: str) -> Any:
    return json.loads(text, object_pairs_hook=_named_once, parse_float=_float_or_text)


_PARSERS = {".yaml": _parse_yaml, ".yml": _parse_yaml, ".toml": _parse_toml, ".json": _parse_json}
