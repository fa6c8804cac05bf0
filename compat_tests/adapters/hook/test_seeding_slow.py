import json
import subprocess
import sys

import numpy as np
import pytest

from compat_tests.support import framework

# One process plays every run, each in a fork, since loading the libraries takes longest.
DRIVER = """
import json, multiprocessing, os, random, sys
import gymnasium, numpy as np
from gymport.adapters import legacy_imports
from gymport.adapters.hook import seeding
from gymport.adapters.hook.patches import Patches
legacy_imports(stand_in_gym=True)
import gym
{imports}

def program(own):
{body}

for seed, replace, own in {runs!r}:
    if os.fork() == 0:
        if seed is not None:
            seeding.seed_program(seed, Patches(), replace)
        print(json.dumps(program(own)), flush=True)
        os._exit(0)
    os.wait()
"""
EVERY_STREAM = """
    old, second = gym.make("CartPole-v1"), gym.make("CartPole-v1")
    new = gymnasium.make("CartPole-v1")
    box = gym.spaces.Box(0, 1, (2,))
    if own is not None:
        random.seed(own), np.random.seed(own), old.seed(own), second.seed(own + 1), box.seed(own)
    return {
        "random": random.random(),
        "numpy": np.random.rand(),
        "generator": np.random.default_rng(own).random(),
        "gym": old.reset().tolist(),
        "second gym": second.reset().tolist(),
        "gymnasium": new.reset(seed=own)[0].tolist(),
        "space": box.sample().tolist(),
        "next episode": old.reset().tolist(),
    }
"""


def results(body, *runs, imports=""):
    """What the program returns in each run of a seed, `replace` and its own seed."""
    code = DRIVER.format(body=body, runs=runs, imports=imports)
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert len(done.stdout.splitlines()) == len(runs), done.stderr
    return list(map(json.loads, done.stdout.splitlines()))


@pytest.fixture(scope="module")
def runs():
    plan = {
        "seeded": (3, False, None),
        "again": (3, False, None),
        "other": (4, False, None),
        "own seed": (None, False, 7),
        "own seed kept": (3, False, 7),
        "own seed replaced": (7, True, 100),
    }
    return dict(zip(plan, results(EVERY_STREAM, *plan.values()), strict=True))


def test_a_program_without_seeds_repeats_and_follows_the_seed(runs):
    assert runs["seeded"] == runs["again"]
    assert all(runs["seeded"][stream] != runs["other"][stream] for stream in runs["seeded"])
    assert runs["seeded"]["numpy"] == np.random.RandomState(3).rand()


def test_envs_and_episodes_do_not_repeat_each_other(runs):
    starts = [tuple(runs["seeded"][name]) for name in ("gym", "second gym", "next episode")]
    assert len(set(starts)) == 3


def test_the_programs_own_seeds_count(runs):
    assert runs["own seed kept"] == runs["own seed"]


def test_replacing_gives_what_editing_the_seed_would(runs):
    assert runs["own seed replaced"] == runs["own seed"]


def test_workers_repeat_and_differ_from_each_other():
    body = """
    context = multiprocessing.get_context("fork")
    def work(rank, pipe):
        env = gym.make("CartPole-v1")
        env.seed(None if own is None else own + rank)
        pipe.send([random.random(), env.reset().tolist()])
    near, far = context.Pipe()
    return [context.Process(target=work, args=(x, far)).start() or near.recv() for x in (0, 1)]
    """
    unseeded, again, replaced = results(body, (3, False, None), (3, False, None), (3, True, 50))
    assert unseeded == again
    for first, second in unseeded, replaced:
        assert first[0] != second[0] and first[1] != second[1]


def test_pytorch():
    torch = framework("torch")
    body = """
    if own is not None:
        torch.manual_seed(own)
    return torch.rand(1).item()
    """
    found = results(body, (3, False, None), (3, False, 7), (3, True, 7), imports="import torch")
    generators = [torch.Generator().manual_seed(seed) for seed in (3, 7, 3)]
    assert found == [torch.rand(1, generator=x).item() for x in generators]


def test_each_graph_of_tensorflow():
    framework("tensorflow")
    body = """
    with tf.Graph().as_default():
        if own is not None:
            tf.set_random_seed(own)
        return tf.get_seed(5)
    """
    imports = "legacy_imports(tf1=True); import tensorflow as tf"
    found = results(body, (3, False, None), (3, False, 7), (3, True, 7), imports=imports)
    assert found == [[3, 5], [7, 5], [3, 5]]
