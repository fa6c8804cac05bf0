"""What the old releases need around them, which their own metadata does not say."""

import re
from collections.abc import Collection

from ..hook.stack import Stack, release_key

#: They take too long to compile, so pip takes a wheel or fails.
COMPILED = """atari-py grpcio h5py kiwisolver llvmlite matplotlib numba numpy
    opencv-python opencv-python-headless pandas pillow pybullet pygame
    scikit-image scikit-learn scipy""".split()  # noqa: SIM905
#: PyPI has no wheels of these for the old Pythons.
FROM_CONDA = ("mpi4py",)
#: Shared between the stacks.
LARGE = ("torch", "tensorflow", "tensorflow-cpu")
#: They need a licence or a cloud account.
NEVER = ("awscli", "boto3", "botocore", "doodad", "mujoco-py")
#: The libraries whose release must be the very one. Any other may give way to a neighbour.
EXACT = ("gym", "gym-retro", "gymnasium", "keras", "stable-baselines3", "tensorflow", "torch")

#: The packages of modules that had another one then, or that only old programs import.
PACKAGES = {
    "Box2D": "box2d",
    "atari_py": "atari-py",
    "cached_property": "cached-property",
    "gym": "gym",
    "lasagne": "lasagne",
    "mpi4py": "mpi4py",
    "path": "path-py",
    "pygame": "pygame",
    "pyglet": "pyglet",
    "retro": "gym-retro",
    "tensorflow": "tensorflow",
    "theano": "theano",
}
#: The packages from which Python 2 took modules that are Python's own today.
BACKPORTS = {
    "concurrent": "futures",
    "enum": "enum34",
    "pathlib": "pathlib",
    "statistics": "statistics",
    "typing": "typing",
}
#: What a package brings with it, where that has to be of the stack's release or is not declared.
BRINGS = {
    "baselines": "tensorflow gym",
    "gym-retro": "gym",
    "keras": "tensorflow h5py",
    "lasagne": "theano",
    "rllab": "theano lasagne joblib pyprind cached-property python-dateutil path-py cloudpickle",
    "stable-baselines": "tensorflow gym",
    "stable-baselines3": "torch",
    "tensorflow-probability": "tensorflow",
    "tflearn": "tensorflow",
    "theano": "scipy six",
    "torch": "six",
    "torchvision": "torch",
}
#: What only some releases of gym need: from which, below which, with what, and the package.
WITH_GYM = [("0.22", "0.24", "gym", "pygame"), ("0.20", "0.26", "atari-py", "ale-py")]
#: The packages that gym's env ids need.
SIMULATORS = {
    # From gym 0.8.1 on, importing any of the text envs imports SciPy.
    re.compile(r"(Blackjack|CliffWalking|FrozenLake\w*|NChain|Roulette|Taxi)-v\d"): "scipy",
    re.compile(r"(LunarLander|BipedalWalker|CarRacing)\w*-v\d"): "box2d",
    re.compile(r"\w*(NoFrameskip|Deterministic|-ram)-v[04]|[A-Z]\w+-v4"): "atari-py",
    re.compile(
        r"(Asteroids|BeamRider|Breakout|Enduro|MsPacman|Pong|Qbert|Seaquest|SpaceInvaders)-v0"
    ): "atari-py",
}
#: The release of a package that the stack does not name. 0.2.6 was the last with ROMs.
DEFAULTS = {"atari-py": "0.2.6"}

# A library below a release, and the bounds that it then needs.
_BOUNDS = [
    ("tensorflow", "2.10", "protobuf<3.20"),
    ("tensorflow", "2.4", "h5py<3 numpy<1.19"),
    ("tensorflow", "1.15", "gast<0.3 numpy<1.17"),
    ("keras", "2.4", "h5py<3"),
    ("gym", "0.26", "importlib-metadata<5 numpy<1.24 pyglet<1.6 ale-py<0.8"),
    ("gym", "0.15", "pyglet<1.4"),
    ("theano", "2", "numpy<1.20"),
    ("theano", "1.0", "numpy<1.16 scipy<1.3"),
    ("torch", "2.3", "numpy<2"),
    ("torch", "1.4", "torchvision<0.2.2 pillow<7"),
    *(("torch", f"1.{minor + 1}", f"torchvision<0.{minor + 2}") for minor in range(4, 14)),
]
RLLAB_BOUNDS = "joblib<0.11", "path.py<12"


def bounds(stack: Stack, names: Collection[str]) -> list[str]:
    rows = (row for row in _BOUNDS if row[0] in names)
    return [x for name, limit, text in rows if stack.before(name, limit) for x in text.split()]


def tools(python: str) -> list[str]:
    """Later ones refuse the metadata of gym 0.19 to 0.21."""
    is_old = release_key(python) < release_key("3.12")
    return ["pip<24.1", "setuptools<66", "wheel<0.39"] if is_old else ["pip"]
