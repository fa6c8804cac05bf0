"""What needs no running Ray: the registry, refusals, the choice of files, and folders' return."""

import os
import shutil
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

from compat_tests.support import framework
from gymport.adapters.ray import calls, folders, listing, register_envs, start_ray
from gymport.agents.duel import duel
from gymport.common.errors import UsageError
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.registry import LISTINGS


def python(code):
    subprocess.run([sys.executable, "-c", code], check=True)


def test_importing_loads_no_ray():
    python("import sys, gymport.adapters.ray, gymport.agents.duel; assert 'ray' not in sys.modules")


@pytest.fixture(scope="module")
def make():
    registry = framework("ray.tune.registry")
    earlier = dict(registry._global_registry._to_flush)
    register_envs()
    yield lambda name, **config: registry._global_registry.get(registry.ENV_CREATOR, name)(config)
    registry._global_registry._to_flush = earlier


@pytest.mark.parametrize("id", LISTINGS)
def test_each_name_is_the_gymnasium_env(make, id):
    ours, theirs = make(id), gymnasium.make(id)
    assert type(ours.unwrapped) is type(theirs.unwrapped)
    np.testing.assert_equal(ours.reset(seed=3)[0], theirs.reset(seed=3)[0])


def test_a_misspelt_env_config_key_is_named(make):
    with pytest.raises(UsageError, match="num_vehicles"):
        make("PlatoonCycling-v0", num_vehicle=3)


def test_the_multi_agent_env_is_the_game(make):
    ours = make("PlatoonVulnerabilities-v0-game", num_vehicles=3, steps_before_truncation=4)
    game = PlatoonGame("Platoon-v6", num_vehicles=3, steps_before_truncation=4)
    np.testing.assert_equal(ours.reset(seed=5), game.reset(5))
    moves, ended = {"defender": 0, "attacker": 1}, False
    while not ended:
        observations, rewards, terminated, truncated, _ = ours.step(moves)
        flags = terminated["__all__"], truncated["__all__"]
        np.testing.assert_equal((observations, rewards, *flags), game.step(moves)[:4])
        ended = any(flags)


def test_importing_platoonenv_registers_its_classes():
    framework("ray")
    python(
        "from gymport.adapters import legacy_imports; legacy_imports(); import platoonenv\n"
        "from ray.tune.registry import ENV_CREATOR, _global_registry as registry\n"
        "env = registry.get(ENV_CREATOR, 'Platoon-v3')({'num_vehicles': 3})\n"
        "assert type(env) is platoonenv.InOutValueProbEnv and env.num_vehicles == 3\n"
        "assert registry.get(ENV_CREATOR, 'Platoon-v0')({'num_vehicles': 3}).num_vehicles != 3"
    )


@pytest.fixture
def never_started(monkeypatch):
    monkeypatch.setattr(framework("ray"), "init", lambda *_, **__: pytest.fail("Ray was started."))
    monkeypatch.delenv("RAY_ADDRESS", raising=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"address": "127.0.0.1"}, "not a Ray address"),
        ({"address": 6379}, "not a Ray address"),
        ({"address": "127.0.0.1:1", "cpus": 2}, "Leave out cpus"),
        ({"cpus": 0}, "cpus"),
    ],
)
def test_bad_arguments_start_nothing(never_started, arguments, message):
    with pytest.raises(UsageError, match=message):
        start_ray(**arguments)


@pytest.mark.parametrize("call", [calls.get, calls.put, lambda _: calls.runtime_context()])
def test_a_call_after_a_shutdown_starts_nothing(never_started, call):
    calls.cancel(object())
    with pytest.raises(UsageError, match="Ray was shut down"):
        call(object())


def test_a_shutdown_in_the_midst_of_a_call_starts_nothing(never_started, monkeypatch):
    monkeypatch.setattr(calls, "_require_connection", lambda: None)
    with pytest.raises(Exception, match="Ray has not been started"):
        calls.put(1)


def test_ray_does_not_start_itself_even_if_it_was_imported_first(never_started, monkeypatch):
    ray = framework("ray")
    monkeypatch.setattr(ray._private.auto_init_hook, "enable_auto_connect", True)
    register_envs()
    with pytest.raises(Exception, match="Ray has not been started"):
        ray.put(1)


@pytest.mark.parametrize("found, guarded", [("127.0.0.1:6379", True), ("head:6379", False)])
def test_auto_is_guarded_when_it_means_this_machine(monkeypatch, found, guarded):
    ray, seen = framework("ray"), []

    def note(address, **_):
        seen.append((address, not ray._private.ray_constants.ENABLE_RAY_CLUSTER))

    monkeypatch.setattr(ray, "init", note)
    monkeypatch.setenv("RAY_ADDRESS", found)
    start_ray("auto")
    assert seen == [(found, guarded)]


def test_an_exit_status_set_at_exit_costs_no_handler_and_no_output(tmp_path):
    code = (
        "import atexit; atexit.register(print, 'handled')\n"
        "from gymport.adapters.ray.sweep import _exit_with\n"
        "atexit.register(_exit_with, 7); file = open('unclosed', 'w'); file.write('kept')"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (7, b"handled\n", b"")
    assert (tmp_path / "unclosed").read_text() == "kept"


def test_a_long_temporary_folder_is_refused(never_started, monkeypatch, tmp_path):
    monkeypatch.setenv("RAY_TMPDIR", str(tmp_path / ("x" * 40)))
    with pytest.raises(UsageError, match="too long"):
        start_ray()


@pytest.mark.parametrize(
    "arguments", [{"mode": "rya"}, {"address": "127.0.0.1:1"}, {"mode": "ray", "map": map}]
)
def test_a_duel_refuses_what_contradicts_itself(arguments):
    with pytest.raises(UsageError, match="ray"):
        duel(**arguments)


def write(folder, **texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def read(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.fixture
def sent_from(tmp_path, monkeypatch):
    def sent(*names):
        write(tmp_path, **dict.fromkeys(names, "text"))
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path)
            patch.setattr(sys, "path", [str(tmp_path), os.path.dirname(os.__file__)])
            patch.setattr(listing, "editable_packages", list)
            return sorted(path.relative_to(tmp_path).as_posix() for path in listing.own_files())

    return sent


def test_code_and_data_are_sent_but_not_runs_environments_or_hidden_files(sent_from, tmp_path):
    wanted = ["data/maze.csv", "envs/maze.py", "launch.py"]
    others = [".env", ".git/HEAD", "venv/pyvenv.cfg", "data/local/a/progress.csv"]
    (tmp_path / "loop").symlink_to(tmp_path)
    assert sent_from(*wanted, *others, "videos/.gymportignore", "videos/a.mp4") == wanted


def test_only_modules_and_packages_are_sent_from_a_home_folder(sent_from, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    wanted = ["launch.py", "mazes/__init__.py", "mazes/one.xml"]
    assert sent_from(*wanted, "letter.txt", "photos/one.jpg") == wanted


def test_too_many_files_are_refused(sent_from, monkeypatch):
    monkeypatch.setattr(listing, "MAX_FILES", 2)
    with pytest.raises(UsageError, match="gymportignore"):
        sent_from("a", "b", "c")


RUN = {"progress.csv": "new", "gym_log/stats.json": "new"}


@pytest.fixture
def returned(tmp_path_factory, monkeypatch):
    """A folder stands in for the parcel, whose journey the cluster's tests cover."""
    monkeypatch.setattr(folders, "unpack", shutil.copytree)
    return write(tmp_path_factory.mktemp("node"), **RUN)


def claim(folder, resumed=False):
    return folders.RunFolder(str(folder), "progress.csv", resumed)


def test_a_run_joins_what_the_launcher_put_in_its_folder(tmp_path, returned):
    assert claim(write(tmp_path, notes="mine")).receive(returned) == tmp_path
    assert read(tmp_path) == RUN | {"notes": "mine"}


@pytest.mark.parametrize("name", ["progress.csv", "gym_log/stats.json", "gym_log"])
@pytest.mark.parametrize("resumed", [False, True])
def test_a_run_lands_beside_work_that_came_meanwhile(tmp_path, returned, name, resumed):
    folder = claim(tmp_path / "run", resumed)
    write(tmp_path / "run", **{name: "theirs"})
    write(tmp_path / "run.2", notes="theirs too")
    assert read(folder.receive(returned)) == read(tmp_path / "run.3") == RUN
    assert read(tmp_path / "run") == {name: "theirs"}


def test_a_broken_transfer_leaves_nothing(tmp_path, returned, monkeypatch):
    def half(parcel, folder):
        write(folder, half="written")
        raise OSError("No space left on device")

    monkeypatch.setattr(folders, "unpack", half)
    with pytest.raises(OSError, match="No space"):
        claim(tmp_path / "run").receive(returned)
    assert os.listdir(tmp_path) == []
