"""`theano.config`. Importing this module loads PyTensor."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from gymport.common.errors import UsageError

from ...hook import settings


def _load_pytensor() -> Any:
    """PyTensor makes its cache as it loads, and fails where the home folder is read-only."""
    cache = Path("~/.pytensor").expanduser()
    if os.access(cache if cache.exists() else cache.parent, os.W_OK):
        import pytensor

        return pytensor
    spare = tempfile.mkdtemp(prefix="gymport-pytensor-")
    atexit.register(shutil.rmtree, spare, ignore_errors=True)
    earlier = os.environ.get("PYTENSOR_FLAGS", "")
    os.environ["PYTENSOR_FLAGS"] = f"base_compiledir='{spare}',{earlier}"
    try:
        import pytensor
    finally:
        os.environ["PYTENSOR_FLAGS"] = earlier
    return pytensor


_pytensor = _load_pytensor().config

# These mean to PyTensor what they meant to Theano.
_PASSED_ON = ("floatX", "cast_policy", "on_unused_input", "warn_float64", "exception_verbosity")
_SECTIONS = ("blas", "cuda", "dnn", "gcc", "gpuarray", "lib", "nvcc", "scan", "traceback", "warn")


class Section:
    """A group of settings, such as `theano.config.lib`, that change nothing here."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return ""


class Config:
    """The settings that decide numbers reach PyTensor. The others are only remembered."""

    def __init__(self) -> None:
        vars(self).update(
            {name: Section() for name in _SECTIONS},
            device="cpu",
            mode="Mode",
            linker="auto",
            optimizer="fast_run",
            compute_test_value="off",
            cxx=_pytensor.cxx,
        )

    def __getattr__(self, name: str) -> Any:
        return getattr(_pytensor, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _PASSED_ON:
            try:
                setattr(_pytensor, name, value)
            except ValueError as error:
                raise UsageError(f"Theano's setting {name} cannot be {value!r}: {error}") from error
        elif name == "device" and value != "cpu":
            settings.announce("device", f"Theano's device={value} runs on the CPU.")
        else:
            vars(self)[name] = value

    def adopt(self, flags: dict[str, str]) -> None:
        for dotted, value in flags.items():
            section, _, name = dotted.rpartition(".")
            setattr(vars(self).setdefault(section, Section()) if section else self, name, value)


config = Config()
