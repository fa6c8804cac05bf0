from typing import Any

from gymport.adapters.providers.theano.windows import pool


def pool_2d(
    input: Any,
    ds: Any = None,
    ignore_border: bool | None = None,
    st: Any = None,
    padding: Any = (0, 0),
    mode: str = "max",
    *,
    ws: Any = None,
    stride: Any = None,
    pad: Any = None,
) -> Any:
    """`ws`, `stride` and `pad` are the names that Theano 0.9 gave to `ds`, `st` and `padding`."""
    sizes = ds if ws is None else ws
    steps = next(x for x in (stride, st, sizes) if x is not None)
    return pool(input, sizes, bool(ignore_border), steps, padding if pad is None else pad, mode)
