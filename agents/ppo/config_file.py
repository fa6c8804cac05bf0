"""Reading settings from a YAML, TOML or JSON file."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from gymport.envs.errors import UsageError, require

MAX_BYTES = 1_000_000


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
        return _named_once(settings.items())
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except ValueError as error:
        raise UsageError(f"Cannot read {path}: {error}") from error


def _named_once(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """YAML and JSON parsers would keep the last of two values without a word."""
    named = [(str(name).strip().lower(), value) for name, value in pairs]
    for name, count in Counter(name for name, _ in named).items():
        if count > 1:
            raise ValueError(f"{name} is set {count} times. Keep one.")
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

    # `yaml.dump` tags the layers of a config that was written in Python.
    Loader.add_constructor("tag:yaml.org,2002:python/tuple", as_list)
    Loader.add_constructor("tag:yaml.org,2002:map", as_dict)
    try:
        return yaml.load(text, Loader)
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from error


def _parse_toml(text: str) -> Any:
    return require("tomllib" if sys.version_info >= (3, 11) else "tomli", "torch").loads(text)


def _parse_json(text: str) -> Any:
    return json.loads(text, object_pairs_hook=_named_once)


_PARSERS = {".yaml": _parse_yaml, ".yml": _parse_yaml, ".toml": _parse_toml, ".json": _parse_json}
