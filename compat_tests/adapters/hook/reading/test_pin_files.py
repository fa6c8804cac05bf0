import json

import pytest

from compat_tests.adapters.hook.projects import program, stack
from gymport.adapters.hook.reading import pin_files

URL = "git+https://github.com/openai/gym.git@v0.23.1#egg=gym"
WAYS = [
    ("requirements.txt", "numpy\r\nGym[atari] == 0.23.1 ; python_version > '3'  # for Atari"),
    ("requirements.txt", "gym==0.23.1\r\n".encode("utf-16")),
    ("requirements.txt", "gym==0.23.1".encode("utf-8-sig")),
    ("requirements.txt", b"# caf\xe9\ngym==0.23.1 \\\n    --hash=sha256:00"),
    ("requirements.txt", "gym=0.23.1=pypi_0"),
    ("requirements.txt", "Package Version\n------- -------\ngym     0.23.1"),
    ("requirements.txt", "gym==0.9.4; python_version < '3'\ngym==0.23.1; python_version >= '3'"),
    ("requirements.txt", "gym>=0.23.1,<0.24"),
    ("requirements.txt", "gym~=0.23.1"),
    ("requirements.txt", "six==1.16.0, gym==0.23.1"),
    ("Dockerfile", "RUN pip install \\\r  gym==0.23.1\r"),
    ("requirements.txt", f"-e {URL}"),
    ("requirements.txt", "gym @ https://github.com/openai/gym/archive/refs/tags/0.23.1.zip"),
    ("requirements.txt", "https://example.org/gym-0.23.1-py3-none-any.whl"),
    ("requirements-dev.txt", "gym==0.23.1"),
    ("requirements/base.txt", "gym==0.23.1"),
    ("python/requirements.txt", "gym==0.23.1"),
    ("environment.yml", f"dependencies:\n- pip:\n  - {URL}"),
    ("environment.yml", "dependencies:\n- conda-forge::gym=0.23.1=py38_0"),
    ("conda_env.yaml", "dependencies:\n- gym 0.23.1"),
    ("setup.py", "G = '0.23.1'\nN = ['numpy']\nN += [f'gym=={G}']\nsetup(install_requires=N)"),
    ("setup.py", "print 'hello'\nsetup(**{'install_requires': ['six'] + ['gym==0.23.1']})"),
    ("setup.py", "extras = {}\nextras['envs'] = ['gym==0.23.1']\nsetup(extras_require=extras)"),
    ("setup.cfg", "[options]\ninstall_requires =\n    gym==0.23.1"),
    ("pyproject.toml", '[project]\ndependencies = ["gym==0.23.1"]'),
    ("pyproject.toml", '[tool.poetry.dependencies]\ngym = {version = "^0.23.1", extras = ["a"]}'),
    ("poetry.lock", '[[package]]\nname = "gym"\nversion = "0.23.1"'),
    ("Pipfile", '[packages]\ngym = "==0.23.1"'),
    ("Pipfile.lock", json.dumps({"default": {"gym": {"version": "==0.23.1"}}})),
    ("Dockerfile", "FROM python:3.8\nRUN pip install numpy \\\n    gym==0.23.1 && echo done"),
    ("docker/Dockerfile.cpu", "ARG V=0.23.1\nRUN python -m pip install -U 'gym[all]==${V}'"),
    ("install.sh", "pip install six; pip install \"gym==0.23.1; python_version > '3'\""),
    ("install.sh", "conda install -c conda-forge gym=0.23.1 -y"),
    ("README.md", "# Install\n\n    pip install gym==0.23.1\n"),
    ("README.md", "Run `pip3 install gym==0.23.1`, and that's all."),
    ("README.md", "## Needs\n* [OpenAI Gym](https://gym.example.org) (0.23.1)\n"),
]
NO_PINS = [
    ("requirements.txt", "# gym==0.23.1 was too new\nma-gym==0.23.1\ngym-maze==0.23.1\ngym"),
    ("requirements.txt", "gym==0.23.1; sys_platform == 'no such system'"),
    ("requirements.txt", "git+https://github.com/someone/gym-maze.git@v0.23.1"),
    ("docs/requirements.txt", "gym==0.23.1"),
    ("requirements_docs.txt", "gym==0.23.1"),
    ("other_lesson/requirements.txt", "gym==0.23.1"),
    ("setup.py", "'Do not use gym==0.23.1'\nsetup(name='gym', version='0.23.1')"),
    ("Dockerfile", "# RUN pip install gym==0.23.1"),
    ("README.md", "It does not work with gym 0.23.1.\nThe mean in gym 97.5 is high."),
    ("README.md", "One lesson takes gym 0.23.1.\nThe other takes gym 0.9.4."),
]


@pytest.mark.parametrize(("name", "content"), WAYS)
def test_a_pin_counts_as_people_write_it(tmp_path, monkeypatch, name, content):
    monkeypatch.chdir(tmp_path)
    part = stack(tmp_path, {name: content}).parts["gym"]
    assert (part.release, part.is_pinned) == ("0.23.1", True) and part.evidence.startswith(name)


@pytest.mark.parametrize(("name", "content"), NO_PINS)
def test_these_are_no_pins(tmp_path, name, content):
    part = stack(tmp_path, {name: content}).parts["gym"]
    assert (part.release, part.is_pinned) == ("0.21.0", False)


@pytest.mark.parametrize(
    ("name", "content", "library", "release"),
    [
        ("requirements.txt", "torch==1.4", "torch", "1.4.0"),
        ("requirements.txt", "torch==1.7.0+cu110", "torch", "1.7.0"),
        ("requirements.txt", "torch==0.4.1.post2", "torch", "0.4.1.post2"),
        ("requirements.txt", "tensorflow_gpu==1.12.0", "tensorflow", "1.12.0"),
        ("environment.yml", "dependencies: [pytorch=1.0]", "torch", "1.0.1"),
        ("environment.yml", "dependencies: [python=3.6.9]", "python", "3.6"),
        ("environment.yml", "dependencies: [python=2]", "python", "2.7"),
        ("Dockerfile", "FROM pytorch/pytorch:1.2-cuda10.0-cudnn7-devel", "torch", "1.2.0"),
        (".python-version", "3.7.4\n", "python", "3.7"),
        ("README.md", "conda create -n rl python=3.6", "python", "3.6"),
        ("README.md", "Tested with Python 2.7 and PyTorch v0.4.1.", "torch", "0.4.1"),
        ("README.md", "Tested with Python 2.7 and PyTorch v0.4.1.", "python", "2.7"),
        ("README.md", "It runs on Python 2.7 or 3.5.", "python", "3.8"),
        ("README.md", "    python2 main.py", "python", "3.8"),
        ("setup.py", "setup(classifiers=['Programming Language :: Python :: 2'])", "python", "2.7"),
    ],
)
def test_other_names_and_spellings(tmp_path, name, content, library, release):
    files = {"main.py": f"import {'gym' if library == 'python' else library}", name: content}
    assert stack(tmp_path, files).release(library) == release


def test_the_nearest_list_wins_and_one_list_may_take_in_another(tmp_path):
    files = {
        ".git/HEAD": "",
        "requirements.txt": "gym==0.10.5\ntorch==1.0.1",
        "a/requirements.txt": "-r ../shared.list\n-r requirements.txt",
        "shared.list": "gym==0.17.3",
    }
    found = stack(tmp_path, files, script="a/b/main.py")
    assert (found.release("gym"), found.release("torch")) == ("0.17.3", "1.0.1")


def test_all_that_a_project_lists_is_kept(tmp_path):
    commit = "git+https://github.com/Theano/Theano.git@adfe319#egg=Theano"
    files = {"requirements.txt": f"PTAN[x]==0.4\n{commit}", "main.py": "import theano"}
    listed = program(tmp_path, files).listed
    assert [(x.name, x.specifier, x.extras) for x in listed[:1]] == [("ptan", "==0.4", ("x",))]
    assert stack(tmp_path, files).parts["theano"].url == commit


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("environment.yml", "dependencies: [gym=0.23.1"),
        ("pyproject.toml", "project = 3"),
        ("Pipfile.lock", "{"),
        ("setup.py", "setup("),
        ("requirements.txt", "\n" * 101),
    ],
)
def test_a_list_that_cannot_be_read_is_named(tmp_path, monkeypatch, name, content):
    monkeypatch.setattr(pin_files, "MAX_BYTES", 100)
    project = program(tmp_path, {name: content}).project
    assert project.listed == [] and name in project.problems[0]
