"""Which package on PyPI supplies a module, and whether an extra of gymport's is installed."""

import functools
import importlib.metadata
import re
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# A name that is not known, here or to the project, is never put into a pip command: it may be a
# module that the project has lost, and a stranger's package may have taken the name.
_SAME_NAME = """
    autograd awscli bleach bokeh boto3 botocore box2d chainer click cloudpickle cma colorama cvxopt
    cvxpy cython deap dill dm_control docopt dotmap easydict einops envpool filelock fire flask flax
    glfw glob2 graphviz gtimer gymnasium h5py hyperopt imageio ipdb ipython jax jinja2 joblib
    jsonpickle keras loguru lxml lz4 mako matplotlib minigrid mlflow mock moviepy msgpack mujoco
    munch networkx nose nose2 numba numpy omegaconf openpyxl optax optuna pandas path pettingzoo
    plotly prettytable procgen progressbar psutil pybullet pydot pymunk pyprind pytest
    pytz ray redis requests rich sacred scipy seaborn setproctitle setuptools shapely six
    statsmodels supersuit sympy tabulate tensorboard tensorboardx
    tensorflow_probability termcolor toml torch torchvision tqdm trimesh tyro visdom wandb xmltodict
"""
_OTHER_NAME = {
    "absl": "absl-py",
    "ale_py": "ale-py",
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil",
    "gin": "gin-config",
    "git": "gitpython",
    "hydra": "hydra-core",
    "mpi4py": "mpi4py mpich",  # It needs an MPI library too.
    "mpl_toolkits": "matplotlib",
    "opengl": "pyopengl",
    "pil": "pillow",
    "pybullet_envs": "pybullet",
    "pygame": "gymnasium[classic-control]",  # There are two builds, and they must not mix.
    "pyglet": "pyglet<2",  # Version 2 dropped the OpenGL calls of old viewers.
    "pylab": "matplotlib",
    "sb3_contrib": "sb3-contrib",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "stable_baselines": "stable-baselines gymport[tf1] opencv-python-headless pandas",
    "stable_baselines3": "stable-baselines3",
    "stable_retro": "stable-retro",
    "tensorflow": "tensorflow-cpu",
    "torch.utils.tensorboard": "tensorboard",
    "tree": "dm-tree",
    "yaml": "pyyaml",
    "zmq": "pyzmq",
}
_LISTS = ("requirements*.txt", "requirements/*.txt", "environment*.y*ml", "setup.py", "*.toml")
# A name at the start of a line or a list item, or alone between quotes.
_LISTED_NAME = re.compile(
    r"""(?:^[ \t]*(?:-[ \t]+)?|["'])([A-Za-z][\w.-]*)(?=[ \t]*(?:$|[\[<>~!=;#"']))""", re.M
)
_REQUIREMENTS = re.compile(r"""(?:requires?|dependencies)\w*\s*=\s*\[(?:[^]"']|"[^"]*"|'[^']*')*""")


def known_packages(module: str) -> list[str]:
    name = module.lower()
    return _OTHER_NAME.get(name, name if name in _SAME_NAME.split() else "").split()


def declared_packages(root: Path) -> set[str]:
    """The names in the project's lists of requirements. Their old pins no longer install."""
    names = set()
    for path in filter(Path.is_file, (path for pattern in _LISTS for path in root.glob(pattern))):
        text = path.read_text("utf-8-sig", "replace")
        if path.suffix in (".py", ".toml"):
            text = "\n".join(_REQUIREMENTS.findall(text))
        names |= {str(canonicalize_name(name)) for name in _LISTED_NAME.findall(text)}
    return names


@functools.cache
def requirements_of(extra: str) -> tuple[Requirement, ...]:
    found: list[Requirement] = []
    for one in map(Requirement, importlib.metadata.requires("gymport") or ()):
        if one.marker is not None and one.marker.evaluate({"extra": extra}):
            inner = [x for name in one.extras for x in requirements_of(name)]
            found += inner if one.name == "gymport" else [one]
    return tuple(found)


@functools.cache
def is_extra_installed(extra: str) -> bool:
    return all(map(_is_met, requirements_of(extra)))


def _is_met(requirement: Requirement) -> bool:
    # TensorFlow's build for a GPU serves as well as the one for the CPU.
    for name in requirement.name, requirement.name.removesuffix("-cpu"):
        try:
            return requirement.specifier.contains(
                importlib.metadata.version(name), prereleases=True
            )
        except importlib.metadata.PackageNotFoundError:
            continue
    return False


def comes_with(package: str, extras: set[str]) -> bool:
    wanted = Requirement(package)
    return any(
        canonicalize_name(one.name) == canonicalize_name(wanted.name)
        and wanted.extras <= one.extras
        for extra in extras
        for one in requirements_of(extra)
    )
