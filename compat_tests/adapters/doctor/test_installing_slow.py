"""`gymport doctor --install`, with the real pip and git, on wheels and a repository made here."""

import os
import site
import subprocess
import sys
import venv
import zipfile

import pytest

from gymport.adapters.doctor import installing, packages
from gymport.common.errors import UsageError

SHOW = (
    "import gym, gym_minigrid, subprocess, sys\nprint(gym_minigrid.RELEASE, flush=True)\n"
    "subprocess.run([sys.executable, '-c', 'import gym_minigrid as x; print(x.RELEASE)'])\n"
)


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """Makes a wheel in the only place where pip looks."""
    (folder := tmp_path / "wheels").mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))

    def make(name, release, *requirements, code=""):
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {release}\n"
        metadata += "".join(f"Requires-Dist: {one}\n" for one in requirements)
        info = {
            "METADATA": metadata,
            "RECORD": "",
            "WHEEL": "Wheel-Version: 1.0\nTag: py3-none-any",
        }
        with zipfile.ZipFile(folder / f"{name}-{release}-py3-none-any.whl", "w") as file:
            file.writestr(f"{name}/__init__.py", f"RELEASE = {release!r}\n{code}")
            for part, text in info.items():
                file.writestr(f"{name}-{release}.dist-info/{part}", text)

    return make


@pytest.fixture
def gymport(tmp_path):
    """Runs the command in a Python of its own, which sees this one's packages."""
    venv.create(tmp_path / "venv")
    (own,) = (tmp_path / "venv").glob("lib/*/site-packages")
    lines = (f"import site; site.addsitedir({x!r})\n" for x in site.getsitepackages())
    (own / "base.pth").write_text("".join(lines))
    command = [tmp_path / "venv" / "bin" / "python", "-m", "gymport"]
    return lambda *words: subprocess.run(
        [*command, *words], capture_output=True, text=True, cwd=tmp_path
    )


def test_each_project_gets_its_own_release_and_no_gym(project, wheel, gymport):
    wheel("gym", "0.26.2")
    wheel("gtimer", "1.0")
    wheel("gym_minigrid", "1.0.3", "gym")
    wheel("gym_minigrid", "1.0.1", "gym", "gtimer", code="import gtimer")
    usual = project({"a.py": SHOW}, "usual")
    pinned = project({"a.py": SHOW, "requirements.txt": "gym-minigrid==1.0.1"}, "pinned")
    said = {folder: gymport("doctor", folder, "--install") for folder in (usual, pinned)}
    for folder, release in (usual, "1.0.3"), (pinned, "1.0.1"):
        assert said[folder].returncode == 0, said[folder].stdout + said[folder].stderr
        assert f"installing gym-minigrid=={release}" in said[folder].stderr
        assert "gym-0.26" not in said[folder].stderr
        assert gymport("run", folder / "a.py").stdout.split() == [release, release]
    assert "installing gtimer into" in said[pinned].stderr
    assert sorted(x.name for x in usual.iterdir()) == ["a.py"]


def test_a_failed_install_leaves_the_earlier_one_and_can_be_repeated(project, wheel):
    folder = project({"a.py": ""})
    wheel("ptan", "0.6")
    installing.install_old_package(folder, "ptan==0.6")
    with pytest.raises(UsageError, match="pip failed"):
        installing.install_old_package(folder, "ptan==0.7")
    assert packages.old_packages_at(folder / "a.py")["ptan"].version == "0.6"
    wheel("ptan", "0.7")
    installing.install_old_package(folder, "ptan==0.7")
    assert packages.old_packages_at(folder / "a.py")["ptan"].version == "0.7"


def test_a_package_that_changes_is_named(project, wheel, gymport):
    wheel("gtimer", "1.0")
    assert (
        gymport("doctor", project({"a.py": "import gym, gtimer\nf()"}), "--install").returncode == 0
    )
    wheel("gtimer", "2.0")
    wheel("dotmap", "1.0", "gtimer>=2")
    done = gymport("doctor", project({"a.py": "import gym, dotmap\nf()"}), "--install")
    assert "gymport: changed gtimer from 1.0 to 2.0" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere PyPI's PyTorch has no CUDA")
def test_the_build_of_pytorch_is_the_users_choice(wheel, monkeypatch):
    monkeypatch.setattr(packages, "installed_releases", dict)
    with pytest.raises(UsageError, match=r"install torch --index-url \S+/cpu"):
        installing.install_packages(["stable-baselines3>=2.3"])
    monkeypatch.setattr(packages, "installed_releases", lambda: {"torch": "2.6.0+cu126"})
    assert packages.pytorch_command(["torchvision"]).endswith("/cu126")
    assert packages.pytorch_command(["stable-baselines3"]) is None


def test_a_submodule_is_fetched(project, gymport, monkeypatch):
    def git(folder, *words):
        subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)

    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    for name in "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL":
        monkeypatch.setenv(name, "a")
    tools, origin = (
        project({"kit/log.py": ""}, "tools"),
        project({"a.py": "import gym, kit.log\nf()"}),
    )
    for folder in tools, origin:
        git(folder, "init")
        if folder == origin:
            git(folder, "submodule", "add", os.fspath(tools), "kit")
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Start")
    git(origin.parent, "clone", origin, "clone")
    done = gymport("doctor", "clone", "--install")
    assert done.returncode == 0 and done.stdout.endswith("PYTHONPATH=kit gymport run a.py\n")
