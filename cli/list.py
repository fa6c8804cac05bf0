"""`gymport list`: the core envs."""

from typing import Any

import click

from .options import echo_json, json_option


@click.command("list")
@json_option
def command(as_json: bool) -> None:
    """List the core envs, with their second names.

    \b
    Example:
      gymport list --json
    """
    from gymport.envs.registry import LISTINGS, core_ids

    rows: list[dict[str, Any]] = [
        {
            "id": id,
            "aliases": [alias for alias, listing in LISTINGS.items() if listing.alias_of == id],
            "native_vector": LISTINGS[id].vectorized,
            "summary": LISTINGS[id].summary,
        }
        for id in core_ids()
    ]
    if as_json:
        echo_json(rows)
        return
    width = max(len(id) for id in core_ids())
    for row in rows:
        aliases = "".join(f" Also {alias}." for alias in row["aliases"])
        click.echo(f"{row['id']:{width}}  {row['summary']}{aliases}")
