"""Reads the user's Theano settings, from `THEANO_FLAGS` and `~/.theanorc`."""

import configparser
import os
import shlex

from gymport.common.errors import UsageError


def read_flags() -> dict[str, str]:
    """Each setting by its dotted name, such as `floatX` or `lib.cnmem`. The variable wins."""
    return _from_files() | _from_variable()


def _from_variable() -> dict[str, str]:
    entries = shlex.shlex(os.environ.get("THEANO_FLAGS", ""), posix=True)
    entries.whitespace, entries.whitespace_split, entries.commenters = ",", True, ""
    try:
        pairs = [entry.partition("=") for entry in entries]
    except ValueError as error:
        raise _unreadable("THEANO_FLAGS", error) from error
    return {name.strip(): value.strip() for name, equals, value in pairs if equals}


def _from_files() -> dict[str, str]:
    flags = {}
    for path in os.environ.get("THEANORC", "~/.theanorc").split(os.pathsep):
        parser = configparser.RawConfigParser(strict=False, inline_comment_prefixes=("#", ";"))
        try:
            parser.read(os.path.expanduser(path), encoding="utf-8-sig")
        except (configparser.Error, UnicodeError) as error:
            raise _unreadable(path, error) from error
        for section in parser.sections():
            prefix = "" if section.lower() == "global" else f"{section}."
            # The parser has put the names into lower case, and Theano did not mind the case here.
            for name, value in parser.items(section):
                flags[prefix + name.replace("floatx", "floatX")] = value.strip("\"'")
    return flags


def _unreadable(source: str, error: Exception) -> Exception:
    return UsageError(f"Cannot read the Theano settings in {source}: {error}")
