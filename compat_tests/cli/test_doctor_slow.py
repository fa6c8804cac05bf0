"""`gymport doctor`, on small projects. What is installed is fixed, so that every cell agrees."""

import json
import shutil

import pytest

from compat_tests.support import ROOT
from gymport.adapters.doctor import diagnose, needs
from gymport.cli.main import execute

TRPO = "from rllab.algos.trpo import TRPO\nTRPO().train()\n"
DDPG = "from rllab.algos.ddpg import DDPG\nDDPG().train()\n"
COPY = {f"rllab/{part}/__init__.py": "" for part in (".", "core", "envs", "misc", "algos")}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(needs, "is_extra_installed", lambda extra: False)
    monkeypatch.setattr(needs, "is_installed", lambda name: name in ("numpy", "joblib"))

    def write(files, name="project"):
        for path, text in files.items():
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / path).write_text(text)
        return tmp_path / name

    return write


def only(folder, **options):
    (launcher,) = diagnose(folder, **options).launchers
    return launcher


def wants(launcher):
    return {(need.kind, need.name) for need in launcher.needs}


def test_the_examples_are_ready(capsys):
    assert execute(["doctor", str(ROOT / "examples" / "rllab")]) == 0
    assert capsys.readouterr().out.splitlines()[-2:] == [
        "gymport run trpo_puck.py",
        "gymport run vpg_corridor.py",
    ]


def test_everything_is_said_at_once_and_nothing_is_run(project, capsys):
    folder = project(
        {
            "scripts/train.py": "open('ran', 'w')\nfrom mine import agent\n"
            "from rllab.misc.instrument import run_experiment_lite\n"
            "MODE = 'ec2'\nrun_experiment_lite(agent.train, mode=MODE)\n",
            "mine/__init__.py": "",
            "mine/agent.py": "from . import plots\nimport tensorflow as tf\ntf.placeholder\n"
            + DDPG,
            "mine/plots.py": "import cv2, gtimer, numpy, special_sauce\n"
            "try:\n    import roboschool\nexcept ImportError:\n    pass\n"
            "def show():\n    import seaborn\n",
            "requirements.txt": "Special-Sauce==0.1\n",
        }
    )
    assert execute(["doctor", str(folder)]) == 1
    printed = capsys.readouterr().out.splitlines()
    assert printed[-4:] == [
        f"cd {folder}",
        "git clone https://github.com/rll/rllab ../rllab",
        "pip install 'gymport[rllab,tf1]' gtimer opencv-python-headless special-sauce",
        "PYTHONPATH=. gymport run --local --rllab ../rllab scripts/train.py",
    ]
    assert "  needs the package gtimer, for gtimer (mine/plots.py:1)" in printed
    assert ("note", "seaborn") in wants(only(folder)) and not list(folder.rglob("ran"))


def test_stable_baselines_2_comes_without_its_dependencies(project):
    assert diagnose(project({"a.py": "import stable_baselines\nmain()"})).setup_commands == [
        "pip install --no-deps stable-baselines",
        "pip install 'gymport[tf1]' opencv-python-headless pandas",
    ]


def test_an_import_that_nothing_uses_needs_no_clone(project):
    folder = project({"a.py": "import theano\nfrom rllab.algos.ddpg import DDPG\n" + TRPO})
    assert only(folder).status == "ready"


def test_a_projects_own_rllab_is_hosted_and_followed(project):
    files = COPY | {"rllab/algos/trpo.py": "import theano, h5py", "examples/a.py": TRPO}
    launcher = only(project(files))
    assert wants(launcher) == {("extra", "rllab"), ("package", "h5py")}
    assert launcher.command == "gymport run examples/a.py"


def test_a_copy_counts_only_near_the_top_of_the_project(project):
    deep = {f"tests/data/project/{path}": "" for path in COPY}
    assert only(project(deep | {"a.py": TRPO})).status == "ready"
    submodule = {f"vendor/rllab/{path}": "" for path in [*COPY, "rllab/algos/trpo.py"]}
    assert only(project(submodule)).command == "gymport run --rllab vendor/rllab a.py"


def test_an_add_on_is_followed_into_the_clone_beside_it(project):
    project(COPY | {"rllab/algos/ddpg.py": ""}, "rllab")
    add_on = {"runs/a.py": "import sandbox.me.parts\nmain()", "parts.py": "import dill\n" + DDPG}
    (launcher,) = diagnose(project(add_on) / "runs" / "a.py").launchers
    assert ("package", "dill") in wants(launcher)
    launchers = {one.path: one for one in diagnose(project({})).launchers}
    assert launchers["runs/a.py"].command == "gymport run --rllab ../rllab runs/a.py"


@pytest.mark.parametrize(
    "text, need",
    [
        ("gym.make('Hopper-v2')", ("extra", "mujoco")),
        ("parser.add_argument('--env', default='PongNoFrameskip-v4')", ("extra", "atari")),
        ("gym.make('LunarLander-v2')", ("extra", "box2d")),
        ("from gym.envs.mujoco import mujoco_env", ("extra", "mujoco")),
        ("from rllab.envs.box2d.cartpole_env import CartpoleEnv", ("extra", "box2d")),
        ("import retro", ("extra", "retro")),
        ("import tensorflow as tf\ntf.random.set_seed(0)", ("package", "tensorflow-cpu")),
        ("import torch\ntorch.symeig", ("flag", "--torch1")),
        ("from torch.utils.tensorboard import SummaryWriter", ("package", "tensorboard")),
        ("print 'hello'", ("flag", "--python2")),
        ("import cPickle", ("flag", "--python2")),
    ],
)
def test_what_a_line_asks_for(project, text, need):
    launcher = only(project({"a.py": f"import gym\n{text}\nmain()\n"}))
    assert need in wants(launcher) and launcher.status == "needs setup"


@pytest.mark.parametrize(
    "text, need",
    [
        ("import joblib\njoblib.load('data/expert.pkl')", ("file", "data/expert.pkl")),
        ("import lost_helper", ("module", "lost_helper")),
        ("import mine.lost", ("module", "mine.lost")),
        ("import mine.broken", ("syntax", "mine/broken.py")),
        ("gym.make('HopperAdv-v1')", ("unsupported", "HopperAdv-v1")),
        ("gym.upload('results')", ("unsupported", "gym.upload")),
    ],
)
def test_what_nothing_supplies_blocks_a_launcher(project, text, need):
    files = {"mine/__init__.py": "", "mine/broken.py": "def (:", "a.py": f"import gym\n{text}\nf()"}
    report = diagnose(project(files))
    assert need in wants(report.launchers[0]) and report.launchers[0].status == "blocked"
    assert report.pip_command is None
    assert [one.place for one in report.unreadable] == ["mine/broken.py:1"]


def test_a_file_that_the_script_writes_first_is_not_missing(project):
    text = "import gym\nsave(model, 'model.pkl')\nload('model.pkl')\nopen('log.txt', 'w')"
    assert only(project({"a.py": text})).status == "ready"


def test_relative_imports_arguments_and_odd_names_in_the_json(project, capsys):
    main = "import gym\nfrom . import b\nif __name__ == '__main__':\n    p.add_argument('file')"
    folder = project({"pkg/__init__.py": "", "pkg/a.py": main, "pkg/b.py": "", "$(x) y.py": TRPO})
    (folder / "binary.py").write_bytes(b"\0\xff")
    assert execute(["doctor", str(folder), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    odd, module = printed["launchers"]
    assert odd["command"] == "gymport run '$(x) y.py'"
    assert module["command"] == "PYTHONPATH=. gymport run -m pkg.a"
    assert module["needs"][0]["name"] == "file" and printed["unreadable"][0]["name"] == "binary.py"


def test_libraries_tests_and_environments_are_no_launchers(project):
    files = {"lib.py": "import gym\ngym.register('A-v0')", "test_a.py": TRPO, "tool.py": "main()"}
    files["sync.py"] = "from rllab import config\nupload(config.AWS_S3_PATH)"
    folder = project(files | {"venv/pyvenv.cfg": "", "venv/a.py": TRPO, "a.py": TRPO})
    assert only(folder).path == "a.py"


def test_bad_input(tmp_path, capsys):
    assert execute(["doctor", str(tmp_path / "nowhere")]) == 2
    assert execute(["doctor", str(tmp_path), "--rllab", str(tmp_path)]) == 2
    assert "no copy of rllab" in capsys.readouterr().err


def test_trying_leaves_the_project_as_it_was(tmp_path, capsys):
    folder = shutil.copytree(ROOT / "examples" / "rllab", tmp_path / "project")
    (folder / "trpo_puck.py").write_text("import rllab.misc.logger\nmain()")
    before = sorted(folder.rglob("*"))
    assert execute(["doctor", str(folder), "--try", "--json"]) == 1
    failed, ran = (one["trial"] for one in json.loads(capsys.readouterr().out)["launchers"])
    assert failed["outcome"] == "failed" and failed["last_line"].startswith("NameError")
    assert ran["outcome"] == "logged a row" and sorted(folder.rglob("*")) == before


def test_a_printed_episode_counts_as_a_row(project):
    text = "import rllab.misc.logger, time\nprint('episode reward -21.0')\ntime.sleep(600)"
    assert execute(["doctor", str(project({"a.py": text})), "--try"]) == 0


def test_a_launcher_that_hangs_is_ended(project, capsys):
    folder = project({"a.py": "import rllab.misc.logger, time\ntime.sleep(600)"})
    assert execute(["doctor", str(folder), "--try", "--seconds", "1"]) == 1
    assert "no row in time" in capsys.readouterr().out
