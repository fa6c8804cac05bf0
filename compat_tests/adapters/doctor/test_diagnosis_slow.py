"""`gymport doctor`, on small projects. What is installed is fixed, so that every cell agrees."""

import json

import pytest

from compat_tests.adapters.hook.notebooks.books import write_notebook
from compat_tests.support import ROOT, framework
from gymport.adapters.doctor import diagnose, diagnosis, packages, supply
from gymport.cli.main import execute

TRPO = "from rllab.algos.trpo import TRPO\nTRPO().train()\n"
DDPG = "from rllab.algos.ddpg import DDPG\nDDPG().train()\n"
COPY = {f"rllab/{part}/__init__.py": "" for part in (".", "core", "envs", "misc", "algos")}


@pytest.fixture
def bare(monkeypatch):
    """As in an install without extras."""
    monkeypatch.setattr(packages, "is_met", lambda one: one.name in ("numpy", "joblib"))
    monkeypatch.setattr(supply, "is_installed", lambda name: False)
    monkeypatch.setattr(supply, "real_spec", lambda *arguments: None)


@pytest.fixture
def unprobed(bare, monkeypatch):
    """For what reading alone decides. It saves a process."""
    monkeypatch.setattr(diagnosis, "probe", lambda *arguments: {})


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


@pytest.mark.parametrize(
    "library, old, new", [("tensorflow", "1.12", "2.16"), ("keras", "2.2.4", "3")]
)
def test_a_pin_decides_whether_an_extra_is_needed(project, unprobed, library, old, new):
    folder = project({"main.py": f"import {library}\nprint({library}.__name__)\n"})
    assert ("extra", "tf1") in wants(only(folder, pins={library: old}))
    assert ("extra", "tf1") not in wants(only(folder, pins={library: new}))


def test_everything_is_said_at_once_and_nothing_is_run(project, bare, capsys):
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
    assert printed[-3:] == [
        f"cd {folder}",
        "gymport doctor . --install",
        "PYTHONPATH=. gymport run --local --rllab ../rllab scripts/train.py",
    ]
    assert "  needs the package gtimer, for gtimer (mine/plots.py:1)" in printed
    report = diagnose(folder)
    assert wants(report.launchers[0]) == {
        *[("clone", "../rllab"), ("extra", "rllab"), ("extra", "tf1"), ("flag", "--local")],
        *[("package", "gtimer"), ("package", "opencv-python-headless"), ("note", "seaborn")],
        ("old package", "special-sauce==0.1"),
    }
    assert "tf-slim==1.1.0" in report.requirements and "gymport" not in " ".join(
        report.requirements
    )
    assert not list(folder.rglob("ran"))


def test_an_import_that_nothing_uses_needs_no_clone(project):
    folder = project({"a.py": "import theano\nfrom rllab.algos.ddpg import DDPG\n" + TRPO})
    assert only(folder).status == "ready"


def test_a_projects_own_rllab_is_hosted_and_followed(project, unprobed):
    files = COPY | {"rllab/algos/trpo.py": "import theano, h5py\nTRPO = 0", "examples/a.py": TRPO}
    launcher = only(project(files))
    assert wants(launcher) == {("extra", "rllab"), ("package", "h5py")}
    assert launcher.command == "gymport run examples/a.py"


def test_a_copy_counts_only_near_the_top_of_the_project(project, unprobed):
    deep = {f"tests/data/project/{path}": "" for path in COPY}
    assert only(project(deep | {"a.py": TRPO})).status == "ready"
    submodule = {f"vendor/rllab/{path}": "" for path in [*COPY, "rllab/algos/trpo.py"]}
    assert only(project(submodule)).command == "gymport run --rllab vendor/rllab a.py"


def test_an_add_on_is_followed_into_the_clone_beside_it(project, unprobed):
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
        ("from torch.utils.tensorboard import SummaryWriter", ("package", "tensorboard")),
        ("import gym_minigrid", ("old package", "gym-minigrid==1.0.3")),
        ("import stable_baselines", ("old package", "stable-baselines==2.10.2")),
        ("import stable_baselines", ("extra", "tf1")),
        ("import keras\nkeras.optimizers.Adam(lr=1)", ("old package", "Keras==2.2.4")),
        ("from rl.agents import DQNAgent", ("old package", "keras-rl==0.4.2")),
        ("import tflearn", ("extra", "tf1")),
        ("if fast:\n    import tools", ("package", "h5py")),
    ],
)
def test_what_a_line_asks_for(project, unprobed, text, need):
    launcher = only(project({"a.py": f"import gym\n{text}\nmain()\n", "tools.py": "import h5py"}))
    assert need in wants(launcher) and launcher.status == "needs setup"


@pytest.mark.parametrize(
    "text, need",
    [
        ("import joblib\njoblib.load('data/expert.pkl')", ("file", "data/expert.pkl")),
        ("import lost_helper", ("module", "lost_helper")),
        ("import mine.lost", ("module", "mine.lost")),
        ("import mine.broken", ("syntax", "mine/broken.py")),
        ("from mine import prices", ("module", "mine.prices")),
    ],
)
def test_what_nothing_supplies_blocks_a_launcher(project, unprobed, text, need):
    files = {"mine/__init__.py": "", "mine/broken.py": "def (:", "a.py": f"import gym\n{text}\nf()"}
    report = diagnose(project(files))
    assert need in wants(report.launchers[0]) and report.launchers[0].status == "blocked"
    assert report.setup_commands == []
    assert [one.place for one in report.unreadable] == ["mine/broken.py:1"]


def test_names_are_tried_on_what_would_be_imported(project, monkeypatch, tmp_path):
    library = {"site-packages/shelf/__init__.py": "size = 1", "site-packages/torn.py": "1 / 0"}
    library["site-packages/shy/__init__.py"] = "import shy.inner.part\ndel inner"
    library["site-packages/shy/inner/part.py"] = "size = 1"
    folder = project(library, "library") / "site-packages"
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    blocked = {
        "gym.make('HopperAdv-v1')": "HopperAdv-v1",
        "gym.lost_function('results')": "gym.lost_function",
        "import numpy as np\nnp.never_there": "numpy.never_there",
        "import shelf\nshelf.weight": "shelf.weight",
        "from shelf import height": "shelf.height",
        "import torn": "torn",
        "from shy.inner import part\npart.weight": "shy.inner.part.weight",
    }
    ready = [
        "import __main__\ngym.make('CartPole-v0')",
        "import numpy as np\nnp.float, np.random.rand.unheard_of",
        "import shelf\nshelf.added = shelf.size\nshelf.added",
        "from shy.inner import part\npart.size",
        "import shelf\nif asked:\n    shelf.weight",
        "import shelf\ndef never_called():\n    shelf.weight",
        "import shelf\ndef f(shelf):\n    shelf.weight",
        "try:\n    import torn\nexcept Exception:\n    pass",
    ]
    texts = [*blocked, *ready]
    report = diagnose(project({f"{n:02}.py": f"import gym\n{x}\nf()" for n, x in enumerate(texts)}))
    found = [(one.status, *one.named("unsupported")) for one in report.launchers]
    assert found == [*(("blocked", x) for x in blocked.values()), *[("ready",)] * len(ready)]


@pytest.mark.parametrize("game", ["Columns-Genesis", "MortalKombat2-Arcade"])
def test_a_game_without_its_rom_says_how_to_import_it(project, game):
    framework("stable_retro")
    games = {f"{x[0]}.py": f"import retro\nretro.make('{x}')" for x in ("Airstriker-Genesis", game)}
    included, lacking = diagnose(project(games)).launchers
    assert included.status == "ready" and lacking.status == "blocked"
    assert lacking.named("rom") == [game] and ".import" in lacking.needs[0].sentence


def test_the_stack_comes_with_its_evidence_and_needs_no_flag(project, capsys):
    files = {"a.py": "import gym, cPickle\nprint 'hello'\n", "requirements.txt": "gym==0.9.4"}
    assert execute(["doctor", str(project(files))]) == 0
    printed = capsys.readouterr().out
    assert "  gym 0.9.4: requirements.txt asks for gym==0.9.4" in printed
    assert "  Python 2.7: " in printed and printed.endswith("\ngymport run a.py\n")


@pytest.mark.parametrize(
    "listed, wanted",
    [
        ({"requirements.txt": "gym-minigrid==1.0.1"}, "gym-minigrid==1.0.1"),
        ({"requirements.txt": "gym-minigrid>=1.0\ngym==0.26.2"}, "gym-minigrid==1.2.2"),
        (
            {"setup.py": "NEEDS = ['gym_minigrid<1']\nsetup(install_requires=NEEDS)"},
            "gym-minigrid<1",
        ),
    ],
)
def test_an_old_package_comes_in_the_projects_release(project, unprobed, listed, wanted):
    launcher = only(project(listed | {"a.py": "import gym, gym_minigrid\nf()"}))
    assert launcher.named("old package") == [wanted]


@pytest.mark.parametrize(
    "change, command",
    [
        (
            "sys.path.append(os.path.join(os.path.dirname(__file__), '..'))",
            "gymport run examples/a.py",
        ),
        (
            "ROOT = Path(__file__).resolve().parents[1]\nsys.path.insert(0, str(ROOT))",
            "gymport run examples/a.py",
        ),
        ("sys.path += ['../']", "(cd ./examples && gymport run a.py)"),
        ("", "PYTHONPATH=. gymport run examples/a.py"),
    ],
)
def test_the_folders_that_a_script_adds_to_the_path(project, unprobed, change, command):
    script = f"import gym, os, sys\n{change}\nfrom learners import table\nf()"
    folder = project({"examples/a.py": script, "learners/table.py": "", "setup.py": ""})
    launcher = only(folder / "examples" / "a.py")
    assert (launcher.status, launcher.command) == ("ready", command)


def test_a_script_that_saves_beside_its_folder_starts_there(project, unprobed):
    files = {"images/keep.txt": "", "part/a.py": "import gym\nsave('../images/curve.png')"}
    assert only(project(files)).command == "(cd ./part && gymport run a.py)"


def test_a_script_that_opens_a_snapshot_gets_the_projects_packages(project, unprobed):
    files = {"mine/__init__.py": "", "scripts/watch.py": "import gym, joblib\nshow(joblib.load(x))"}
    assert only(project(files)).command == "PYTHONPATH=. gymport run scripts/watch.py"


def test_python_2_gets_its_branch_of_rllab_and_the_tasks_own_script_is_read(project, bare):
    launch = "print 'go'\nrun_experiment_lite(x, script='sandbox/me/runs/run_experiment_lite.py')"
    files = {"runs/a.py": DDPG + launch, "runs/run_experiment_lite.py": "import dill"}
    assert {("clone", "../rllab-py2"), ("package", "dill")} <= wants(only(project(files)))


def test_an_empty_submodule_is_to_be_fetched(project, unprobed):
    listing = '[submodule "x"]\n\tpath = tools\n\turl = git@example.org:x.git\n'
    launcher = only(project({".gitmodules": listing, "a.py": "import gym, tools.log\nf()"}))
    assert wants(launcher) == {("submodule", "tools")} and launcher.status == "needs setup"


def test_a_notebooks_cells_are_read(project):
    framework("nbformat")
    folder = project({"torn.ipynb": "{"})
    write_notebook(folder / "a.ipynb", "%matplotlib inline", "\nimport gym, lost_module\nf()")
    report = diagnose(folder)
    assert [(x.name, x.place) for x in report.launchers[0].needs] == [
        ("lost_module", "a.ipynb, cell 2, line 2")
    ]
    assert [need.name for need in report.unreadable] == ["torn.ipynb"]


def test_a_file_that_the_script_writes_first_is_not_missing(project, unprobed):
    text = "import gym\nsave(model, 'model.pkl')\nload('model.pkl')\nopen('log.txt', 'w')"
    assert only(project({"a.py": text})).status == "ready"


def test_relative_imports_arguments_and_odd_names_in_the_json(project, unprobed, capsys):
    main = "import gym\nfrom . import b\nif __name__ == '__main__':\n    p.add_argument('file')"
    folder = project({"pkg/__init__.py": "", "pkg/a.py": main, "pkg/b.py": "", "$(x) y.py": TRPO})
    (folder / "binary.py").write_bytes(b"\0\xff")
    assert execute(["doctor", str(folder), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    odd, module = printed["launchers"]
    assert odd["command"] == "gymport run '$(x) y.py'"
    assert module["command"] == "PYTHONPATH=. gymport run -m pkg.a"
    assert module["needs"][0]["name"] == "file" and printed["unreadable"][0]["name"] == "binary.py"


def test_libraries_tests_and_environments_are_no_launchers(project, unprobed):
    files = {"lib.py": "import gym\ngym.register('A-v0')", "test_a.py": TRPO, "tool.py": "main()"}
    files["sync.py"] = "from rllab import config\nupload(config.AWS_S3_PATH)"
    folder = project(files | {"venv/pyvenv.cfg": "", "venv/a.py": TRPO, "a.py": TRPO})
    assert only(folder).path == "a.py"


def test_bad_input(tmp_path, capsys):
    assert execute(["doctor", str(tmp_path / "nowhere")]) == 2
    assert execute(["doctor", str(tmp_path), "--rllab", str(tmp_path)]) == 2
    assert "no copy of rllab" in capsys.readouterr().err
