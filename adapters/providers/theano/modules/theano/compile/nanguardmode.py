from typing import Any

from pytensor.compile.debug import nanguardmode


def NanGuardMode(*args: Any, **kwargs: Any) -> Any:
    return nanguardmode.NanGuardMode(*args, **kwargs).excluding("fusion")
