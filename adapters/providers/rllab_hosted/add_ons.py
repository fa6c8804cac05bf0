"""Finds `sandbox.NAME` for a repository that was written to sit inside a clone of rllab."""

from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

from ...hook import settings
from ...hook.reading.program import Program


def find_add_ons(program: Program, root: Path) -> dict[str, str]:
    """The folder of each add-on that the program imports and the copy lacks.

    It is a folder above the script that has the imported modules, whatever it is called.
    """
    wanted = {
        (parts[1], parts[2] if len(parts) > 2 else "")
        for source in program.sources
        for name in source.imports
        if (parts := name.split("."))[0] == "sandbox" and len(parts) > 1
    }
    folders = {
        name: _folder(name, [part for other, part in wanted if other == name], program.folder)
        for name, _ in sorted(wanted)
        if not _has_module(root / "sandbox", name)
    }
    return {name: str(folder) for name, folder in folders.items() if folder}


def _has_module(folder: Path, name: str) -> bool:
    return bool(name) and ((folder / name).is_dir() or (folder / f"{name}.py").is_file())


def _folder(name: str, parts: list[str], start: Path) -> Path | None:
    above = [start, *start.parents]
    candidates = (
        *(folder / "sandbox" / name for folder in above),
        *(folder for folder in above if folder.name == name),
        *(folder for folder in above if all(_has_module(folder, part) for part in parts)),
    )
    return next((folder for folder in candidates if folder.is_dir()), None)


def add_on_spec(module: str) -> ModuleSpec | None:
    """For `sandbox.NAME`. One that the program was not seen to import goes by its folder's name."""
    chosen, name = settings.current, module.partition(".")[2]
    start = Path(chosen.script_folder or Path.cwd())
    folder = chosen.add_ons.get(name) or _folder(name, [""], start)
    if folder is None:
        return None
    if (file := Path(folder, "__init__.py")).is_file():
        return spec_from_file_location(module, file)
    return package_spec(module, [str(folder)])


def package_spec(name: str, folders: list[str]) -> ModuleSpec:
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = folders
    return spec
