"""Which libraries of a stack a program uses, itself or through another package."""

import re

from ..old_module import lineage
from .clues.retro import GYM_RETRO, dialect_of
from .clues.walk import telling
from .program import Program

# Installed packages are not read, so what each well-known one stands on is named.
_STANDS_ON = {
    "PIL": "pillow",
    "atari_py": "atari-py numpy",
    "baselines": "gym numpy tensorflow",
    "gym": "gym numpy",
    "gym_env": "gym numpy",
    "gymnasium": "gymnasium numpy",
    "keras": "keras numpy tensorflow",
    "lasagne": "numpy theano",
    "mujoco_py": "mujoco-py numpy",
    "numpy": "numpy",
    "pandas": "numpy pandas",
    "ptan": "gym numpy torch",
    "gym_remote": "gym gym-retro numpy",
    "retro_contest": "gym gym-retro numpy",
    "rl.agents": "keras numpy tensorflow",
    "rlkit": "gym numpy torch",
    "rllab": "numpy scipy theano",
    "rllab.envs.gym_env": "gym",
    "sandbox.rocky.tf": "numpy scipy tensorflow",
    "scipy": "numpy scipy",
    "spinup": "gym numpy",
    "stable_baselines": "gym numpy tensorflow",
    "stable_baselines3": "numpy stable-baselines3 torch",
    "tensorflow": "numpy tensorflow",
    "tf_slim": "numpy tensorflow",
    "tflearn": "numpy tensorflow",
    "theano": "numpy theano",
    "torch": "torch",
    "torchvision": "torch",
}
_MUJOCO_ID = re.compile(
    r"(Ant|HalfCheetah|Hopper|Humanoid\w*|Inverted\w+|Pusher|Reacher|Swimmer|Walker2d)-v[123]"
)
_ATARI_ID = re.compile(r"\w+(NoFrameskip|Deterministic|-ram)-v\d|(Pong|Breakout|SpaceInvaders)-v\d")


def libraries_used(program: Program) -> set[str]:
    sources = telling(program.sources)
    names = {x for source in sources for name in source.imports for x in lineage(name)}
    # A module of the project is not the library of its name, and its own imports are read.
    names -= {source.module for source in sources} - {"rllab", "gym"}
    used = {"python", *(x for name in names & _STANDS_ON.keys() for x in _STANDS_ON[name].split())}
    if "keras" in used and "tensorflow" not in names and "theano" in {*names, *program.words}:
        used = used - {"tensorflow"} | {"theano"}
    if "retro" in names and dialect_of(sources) in (GYM_RETRO, None):
        used |= {"gym", "gym-retro", "numpy"}
    for library, pattern in ("mujoco-py", _MUJOCO_ID), ("atari-py", _ATARI_ID):
        if "gym" in used and any(map(pattern.fullmatch, program.words)):
            used.add(library)
    return used
