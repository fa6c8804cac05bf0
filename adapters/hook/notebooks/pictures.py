"""Keeps what a notebook displays: text is printed, and each figure becomes a file."""

import base64
from pathlib import Path
from typing import Any

from IPython.core.displaypub import DisplayPublisher

from gymport.common.files import claim_folder, replacing
from gymport.common.notices import remark

_SUFFIXES = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/svg+xml": "svg"}


class PictureFiles(DisplayPublisher):
    """The files are those that the cell would show at its end, so `clear_output` removes some."""

    _folder: Path | None = None

    def start_cell(self, notebook: Path, number: int) -> None:
        self._notebook, self._cell = notebook, number
        self._shown: list[Path] = []
        self._cleared: list[Path] = []

    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        kind = next((kind for kind in _SUFFIXES if kind in data), None)
        if kind is None:
            print(data.get("text/plain", ""))
            return
        if self._folder is None:
            self._folder = claim_folder(self._notebook.with_name(f"{self._notebook.stem}-figures"))
            remark(f"the notebook's figures go to {self._folder}")
        content = data[kind]
        if isinstance(content, str):
            content = content.encode() if kind.endswith("xml") else base64.b64decode(content)
        path = self._folder / f"cell-{self._cell}-{len(self._shown) + 1}.{_SUFFIXES[kind]}"
        with replacing(path) as draft:
            draft.write_bytes(content)
        self._shown.append(path)
        while self._cleared:
            if (earlier := self._cleared.pop()) != path:
                earlier.unlink(missing_ok=True)

    def clear_output(self, wait: bool = False) -> None:
        """The last picture stays until another takes its place, in case none does."""
        self._cleared += self._shown
        self._shown = []
