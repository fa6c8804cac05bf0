"""What goes into an original stack, and which builds count as whole."""

import subprocess

import pytest
from packaging.requirements import Requirement

from gymport.adapters.verification import stacks
from gymport.adapters.verification.recipe import Unavailable, recipe_for
from gymport.adapters.verification.subject import Subject


@pytest.fixture
def recipe(tmp_path):
    def of(code, requirements, *arguments, added=(), clones=None):
        (tmp_path / "main.py").write_text(code)
        (tmp_path / "requirements.txt").write_text("\n".join(requirements.split()))
        return recipe_for(Subject(str(tmp_path / "main.py"), arguments), added, clones or {})

    return of


def by_name(recipe):
    return {one.name: one for one in recipe.packages}


def test_an_era_gets_its_python_and_its_companions(recipe):
    found = recipe("import gym, tensorflow", "gym==0.10.5 tensorflow==1.12.0", "LunarLander-v2")
    assert found.python == "3.6" and "protobuf<3.20" in found.bounds
    assert by_name(found).keys() == {"box2d", "gym", "numpy", "tensorflow"}
    assert by_name(found)["gym"].choices == ("gym==0.10.5",)


def test_only_what_is_imported_and_known_or_listed_is_installed(recipe):
    code = "import gym, cv2, lost_module, listed_module, boto3"
    found = by_name(recipe(code, "gym==0.17.3 listed-module==1.2 jupyter boto3"))
    assert found.keys() == {"gym", "numpy", "opencv-python-headless", "listed-module"}
    assert found["listed-module"].choices[0] == "listed-module==1.2"


def test_what_a_release_needs_and_does_not_declare(recipe):
    found = recipe("import gym, torch", "gym==0.9.2 torch==1.5.1", "FrozenLake-v0")
    assert by_name(found).keys() >= {"scipy", "six"}


def test_only_python_2_gets_backports(recipe):
    code = "import gym, statistics, enum\n"
    assert by_name(recipe(code + "print 1", "")).keys() >= {"statistics", "enum34"}
    assert by_name(recipe(code, "gym==0.17.3")).keys() == {"gym", "numpy"}


def test_the_users_own_requirement_wins(recipe):
    found = by_name(recipe("import gym", "gym==0.17.3", added=[Requirement("numpy==1.18.0")]))
    assert found["numpy"].choices == ("numpy==1.18.0",)


def test_a_git_pin_comes_from_its_url_or_from_a_clone(recipe, tmp_path):
    url, clone = "git+https://example.invalid/gym.git@v0.7.4", tmp_path / "clone"
    found = by_name(recipe("import gym", url))["gym"]
    assert found.source.startswith(url) and found.choices[0] == "gym==0.7.4"
    git = ["git", "-C", str(clone), "-c", "user.name=a", "-c", "user.email=a@example.invalid"]
    clone.mkdir()
    for command in "init -q", "commit -q --allow-empty -m first":
        subprocess.run([*git, *command.split()], check=True)
    with pytest.raises(Unavailable, match=r"pins v0\.7\.4, which the clone"):
        recipe("import gym", url, clones={"gym": clone})
    subprocess.run([*git, "tag", "v0.7.4"], check=True)
    source = by_name(recipe("import gym", url, clones={"gym": clone}))["gym"].source
    assert source.startswith(f"git+{clone.as_uri()}@")


@pytest.mark.parametrize(
    "code, reason",
    [
        ("import gymnasium", "plainly today's"),
        ("import rllab.algos.trpo", "--rllab PATH"),
        ("import gym, mujoco_py", "old MuJoCo"),
    ],
)
def test_a_stack_that_cannot_be_had(recipe, code, reason):
    with pytest.raises(Unavailable, match=reason):
        recipe(code, "")


def test_an_interrupted_build_is_begun_anew(tmp_path, monkeypatch):
    monkeypatch.setenv(stacks.VARIABLE, str(tmp_path))
    folder = stacks.cache_folder() / "python"
    with pytest.raises(KeyboardInterrupt), stacks.building(folder):
        folder.mkdir()
        raise KeyboardInterrupt
    assert not folder.exists()
    (folder / "left by a kill").mkdir(parents=True)
    with stacks.building(folder) as kept:
        assert kept is not None and not folder.exists()
    with stacks.building(folder) as kept:
        assert kept is None
    (tmp_path / "other").touch()
    stacks.clear_cache()
    assert [path.name for path in tmp_path.iterdir()] == ["other"]
