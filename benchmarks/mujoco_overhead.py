"""The share of an env's step that the old MuJoCo interfaces take, beside direct calls.

Needs the extra [mujoco]: python benchmarks/mujoco_overhead.py [SWIMMER.xml ANT.xml]
Give the two files from rllab's vendor/mujoco_models to measure rllab's models in place of gym's.
"""

import sys
import time
import timeit
from pathlib import Path

import mujoco
import numpy as np

from gymport.adapters.gym.standin.mujoco.assets import FOLDER
from gymport.adapters.mujoco.early import RllabModel
from gymport.adapters.mujoco.later import load_model_from_path
from gymport.adapters.mujoco.sim import MjSim

STEPS, ROUNDS = 20, 60


def rllab_steps(path, skip):
    """The calls that rllab's Ant makes in a step. Its Swimmer makes fewer."""
    old = RllabModel(path)
    model, data = old.ptr, old.data.ptr

    def provided(action):
        old.data.ctrl = action
        for _ in range(skip):
            old.step()
        old.forward()
        fields, torso = old.data, old.body_names.index("torso")
        pose = fields.com_subtree[0], fields.com_subtree[torso], fields.xmat[torso]
        state = fields.qpos, fields.qvel, fields.qpos, fields.qvel
        return pose, state, fields.cfrc_ext, fields.cfrc_ext, old.body_comvels[torso]

    def direct(action):
        data.ctrl = action
        for _ in range(skip):
            mujoco.mj_step(model, data)
        mujoco.mj_forward(model, data)
        mujoco.mj_rnePostConstraint(model, data)
        mujoco.mj_subtreeVel(model, data)
        pose = data.subtree_com[0], data.subtree_com[1], data.xmat[1]
        state = data.qpos, data.qvel, data.qpos, data.qvel
        return pose, state, data.cfrc_ext, data.cfrc_ext, data.subtree_linvel[1]

    return model, data, provided, direct


def gym_steps(path, skip):
    """The calls that gym's Ant makes in a step."""
    sim = MjSim(load_model_from_path(path))
    model, data = sim.model.ptr, sim.data.ptr

    def provided(action):
        sim.data.ctrl[:] = action
        for _ in range(skip):
            sim.step()
        return sim.data.get_body_xpos("torso"), sim.data.qpos, sim.data.qvel, sim.data.cfrc_ext

    def direct(action):
        data.ctrl[:] = action
        for _ in range(skip):
            mujoco.mj_step(model, data)
        mujoco.mj_rnePostConstraint(model, data)
        return data.xpos[1], data.qpos, data.qvel, data.cfrc_ext

    return model, data, provided, direct


def microseconds(model, data, *steps):
    """The best of many rounds of one episode, taken in turn so that all meet the same load."""
    actions = np.random.default_rng(0).uniform(*model.actuator_ctrlrange.T, (STEPS, model.nu))

    def seconds(step):
        mujoco.mj_resetData(model, data)
        return timeit.timeit(lambda: list(map(step, actions)), timer=time.process_time, number=1)

    return np.min([list(map(seconds, steps)) for _ in range(ROUNDS)], axis=0) / STEPS * 1e6


def main():
    files = sys.argv[1:] or [FOLDER / "swimmer.xml", FOLDER / "ant.xml"]
    skips = (50, 1) if sys.argv[1:] else (4, 5)
    interfaces = {"0.5 and rllab": rllab_steps} | ({} if sys.argv[1:] else {"1.50": gym_steps})
    print(f"{'model':14}{'interface':18}{'direct µs':>10}{'provided µs':>13}{'share':>7}")
    for path, skip in zip(map(Path, files), skips, strict=True):
        for name, steps in interfaces.items():
            provided, direct = microseconds(*steps(path, skip))
            share = 1 - direct / provided
            print(f"{path.name:14}{name:18}{direct:10.0f}{provided:13.0f}{share:7.0%}")


if __name__ == "__main__":
    main()
