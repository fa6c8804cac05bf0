"""Pickles that can hold what a launcher defines itself."""

import io
from types import CodeType
from typing import Any

import cloudpickle

PROTOCOL = 4


def _name_file(code: CodeType, file_name: str) -> CodeType:
    return code.replace(co_filename=file_name)


class _Unnamed:
    """Pickles as a code object in cloudpickle's way, which leaves out the name of its file."""

    def __init__(self, code: CodeType) -> None:
        self.code = code

    def __reduce__(self) -> Any:
        return cloudpickle.Pickler.dispatch_table[CodeType](self.code)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, CodeType):  # So that tracebacks show the launcher's lines.
            return _name_file, (_Unnamed(obj), obj.co_filename)
        return super().reducer_override(obj)


def dumps(value: Any) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer, PROTOCOL).dump(value)
    return buffer.getvalue()
