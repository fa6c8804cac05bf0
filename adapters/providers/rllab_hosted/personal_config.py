"""rllab's first import copies a template to `config_personal.py`, and exits.

Here the template is read where it is. A project's own `config_personal.py` counts as it always did.
"""

import os.path
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from ...hook.patches import Patches
from ...rllab.api.cloud_settings import blank_cloud_settings


def template_spec(name: str, root: Path) -> ModuleSpec | None:
    """What stands for a missing `config_personal.py`: the template, or else an empty module."""
    template = root / "rllab" / "config_personal_template.py"
    if template.is_file():
        return spec_from_file_location(name, template)
    return ModuleSpec(name, None, is_package=True)


def keep_from_writing(spec: Any) -> None:
    """Let `rllab.config` believe, while it runs, that the personal file is there.

    It also gets the settings that such a file had after the set-up for EC2.
    """
    execute = spec.loader.exec_module

    def finding_it(test: Any) -> Any:
        return lambda path: os.path.basename(str(path)) == "config_personal.py" or test(path)

    def execute_without_writing(module: ModuleType) -> None:
        patches = Patches()
        with patches.undo:
            for name in ("exists", "isfile"):
                patches.replace(os.path, name, finding_it(getattr(os.path, name)))
            execute(module)
        vars(module).update(blank_cloud_settings() | vars(module))

    spec.loader.exec_module = execute_without_writing
