"""The `--pin` option."""

import functools
import re

import click


def _read_pins(context: click.Context, option: click.Parameter, given: list[str]) -> dict[str, str]:
    from gymport.adapters.hook.reading.pins import checked_pins
    from gymport.common.errors import UsageError

    pins: dict[str, str] = {}
    for text in given:
        found = re.fullmatch(r"\s*([\w.-]+)\s*==?\s*(\S+)\s*", text)
        if found is None:
            raise click.BadParameter(f"{text!r} is not NAME==VERSION, as in torch==1.0.1.")
        try:
            ((name, release),) = checked_pins({found[1]: found[2]}).items()
        except UsageError as error:
            raise click.BadParameter(str(error)) from error
        if pins.setdefault(name, release) != release:
            raise click.BadParameter(f"{name} is pinned to both {pins[name]} and {release}.")
    return pins


#: Each command gives it a `help` of its own.
pin_option = functools.partial(
    click.option, "--pin", "pins", metavar="NAME==VERSION", multiple=True, callback=_read_pins
)
