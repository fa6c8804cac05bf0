"""A comparison as one HTML page, in which the reader picks columns and groups the runs."""

import json
import math
import os
from collections.abc import Sequence
from dataclasses import asdict
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from gymport.common.errors import require
from gymport.common.files import replacing

from .groups import Group, varying_settings
from .runs import Run
from .verdicts import Verdict, overall

# Past this many numbers, the page shows every second row, or every third, and says so.
MAX_NUMBERS = 1_000_000


def save_page(
    path: str | os.PathLike[str], groups: Sequence[Group], verdicts: Sequence[Verdict], column: str
) -> None:
    from scipy.special import stdtrit

    plotly = require("plotly.offline", "html").get_plotlyjs()
    runs = [run for group in groups for run in group.runs]
    stride = math.ceil(sum(len(run.x) * len(run.values) for run in runs) / MAX_NUMBERS)
    names = {key: name for run in reversed(runs) for key, name in run.columns.items()}
    data = {
        "outcome": overall(verdicts),
        "verdicts": [asdict(verdict) | {"difference": None} for verdict in verdicts],
        "columns": [x for x in names.values() if any(run.numbers(x) is not None for run in runs)],
        "shown": list(dict.fromkeys([*(x.column for x in verdicts if x.column), column])),
        # By the number of seeds, from two up: the standard errors that a 95% interval reaches.
        "quantiles": stdtrit(np.arange(1, len(runs)), 0.975).tolist(),
        "xName": runs[0].x_name,
        "stride": stride,
        "settings": varying_settings(runs),
        "runs": [_run(run, group, names, stride) for group in groups for run in group.runs],
    }
    # A "<" in a name could otherwise end the script element.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    here = files(__package__)
    template, script = ((here / x).read_text("utf-8") for x in ("page.html", "page.js"))
    with replacing(path) as draft:
        page = Template(template).substitute(data=text, plotly=plotly, script=script)
        draft.write_text(page, encoding="utf-8")


def _run(run: Run, group: Group, names: dict[str, str], stride: int) -> dict[str, Any]:
    columns = {names[key]: values for key, values in run.values.items() if values.dtype == float}
    return {
        "name": run.name,
        "group": group.name,
        "sample": run.sample,
        "settings": [[name, str(value)] for name, value in run.settings.items()],
        "x": run.x[::stride].tolist(),
        "columns": [[name, _rounded(values[::stride])] for name, values in columns.items()],
    }


def _rounded(values: np.ndarray) -> list[float | None]:
    return [float(f"{value:.7g}") if math.isfinite(value) else None for value in values.tolist()]
