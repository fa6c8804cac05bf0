"""`tf.app.flags` and `tf.app.run` up to 1.4, which stood on argparse and checked no default."""

import argparse
import sys
from types import ModuleType
from typing import Any

_parser = argparse.ArgumentParser()


class _FlagValues:
    """Programs read the table `__flags`, and add entries by assignment."""

    def __init__(self) -> None:
        vars(self).update({"__flags": {}, "__parsed": False})

    def _parse_flags(self, args: list[str] | None = None) -> list[str]:
        values, rest = _parser.parse_known_args(args)
        vars(self)["__flags"].update(vars(values))
        vars(self)["__parsed"] = True
        return rest

    def _table(self) -> dict[str, Any]:
        if not vars(self)["__parsed"]:
            self._parse_flags()
        return vars(self)["__flags"]

    def __getattr__(self, name: str) -> Any:
        if "__flags" not in vars(self) or name not in self._table():
            raise AttributeError(name)
        return self._table()[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self._table()[name] = value


FLAGS = _FlagValues()


def _definer(kind: Any, **options: Any) -> Any:
    def define(flag_name: str, default_value: Any, docstring: str) -> None:
        _parser.add_argument(
            f"--{flag_name}", default=default_value, help=docstring, type=kind, **options
        )
        if options:
            _parser.add_argument(
                f"--no{flag_name}", action="store_false", dest=flag_name.replace("-", "_")
            )

    return define


def run(main: Any = None, argv: list[str] | None = None) -> None:
    rest = FLAGS._parse_flags(argv[1:] if argv else None)
    sys.exit((main or sys.modules["__main__"].main)(sys.argv[:1] + rest))


def use_early_flags(tf: Any) -> None:
    flags = tf.flags = tf.app.flags = ModuleType("tensorflow.flags")
    boolean = _definer(lambda text: text.lower() in ("true", "t", "1"), nargs="?", const=True)
    vars(flags).update(
        FLAGS=FLAGS,
        DEFINE_string=_definer(str),
        DEFINE_integer=_definer(int),
        DEFINE_float=_definer(float),
        DEFINE_boolean=boolean,
        DEFINE_bool=boolean,
    )
    tf.app.run = run
