import contextlib
import gzip
import json
import shutil

import pytest

from gymport.adapters.retro import registry

from .games import COOP, airstriker_id, pad, stable_retro


@pytest.fixture
def opened():
    """Returns its argument, and closes it when the test ends."""
    with contextlib.ExitStack() as stack:
        yield lambda env: stack.enter_context(contextlib.closing(env))


@pytest.fixture(autouse=True)
def _empty_registry(monkeypatch):
    monkeypatch.setattr(registry, "_EXTENSIONS", {})


@pytest.fixture(scope="session")
def coop(tmp_path_factory):
    """Airstriker's cooperative mode, as a custom integration made from the bundled ROM."""
    retro = stable_retro()
    folder = tmp_path_factory.mktemp("integrations") / COOP
    folder.mkdir()
    shutil.copy(retro.data.get_romfile_path(airstriker_id()), folder / "rom.md")
    emulator = retro.RetroEmulator(str(folder / "rom.md"))
    menu = [("", 600), ("START", 6), ("", 120), ("B", 6), ("", 90), ("DOWN", 6), ("", 40)]
    for button, frames in [*menu, ("B", 6), ("", 240)]:
        emulator.set_button_mask(pad(button), 0)
        for _ in range(frames):
            emulator.step()
    (folder / "Start.state").write_bytes(gzip.compress(emulator.get_state()))
    del emulator

    addresses = {"score1": 0xFF0242, "score2": 0xFF0244, "lives1": 0xFF025A, "lives2": 0xFF0260}
    files = {
        "metadata": {"default_state": "Start"},
        "data": {"info": {name: {"address": at, "type": ">u2"} for name, at in addresses.items()}},
        "scenario": {
            "rewards": [{"variables": {name: {"reward": 1.0}}} for name in ("score1", "score2")],
            "done": {
                "condition": "all",
                "variables": {"lives1": {"op": "zero"}, "lives2": {"op": "zero"}},
            },
        },
    }
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    retro.data.add_custom_integration(str(folder.parent))
    yield folder
    retro.data.Integrations.clear_custom_paths()
    retro.data.DefaultIntegrations.reset()
