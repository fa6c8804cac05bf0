"""What recording adds to the time of a PyTorch DQN, and to the memory of a run on large frames."""

import collections
import json
import os
import random
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Iterator

import gymnasium
import numpy as np
import torch

from gymport.adapters.hook.patches import Patches
from gymport.adapters.verification.probe import start

ROUNDS, STEPS = 30, 50


def dqn(env: gymnasium.Env) -> Iterator[None]:
    """A step and an update each time that it is asked."""
    layers = torch.nn.Linear(4, 120), torch.nn.Linear(120, 84), torch.nn.Linear(84, 2)
    network = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])
    optimizer = torch.optim.Adam(network.parameters())
    memory: collections.deque = collections.deque(maxlen=10_000)
    state, _ = env.reset()
    while True:
        is_random = random.random() < 0.1
        action = random.randrange(2) if is_random else int(network(torch.tensor(state)).argmax())
        after, reward, ended, cut, _ = env.step(action)
        memory.append((state, action, np.float32(reward), after, np.float32(not ended)))
        state = env.reset()[0] if ended or cut else after
        batch = zip(*random.choices(memory, k=64), strict=True)
        states, actions, rewards, afters, goes_on = (torch.tensor(np.array(x)) for x in batch)
        targets = rewards + 0.99 * goes_on * network(afters).detach().amax(1)
        optimizer.zero_grad()
        values = network(states).gather(1, actions[:, None])[:, 0]
        torch.nn.functional.mse_loss(values, targets).backward()
        optimizer.step()
        yield


def seconds(learner: Iterator[None]) -> float:
    began = time.process_time()
    for _ in range(STEPS):
        next(learner)
    return time.process_time() - began


class Camera(gymnasium.Env):
    def __init__(self, side: int) -> None:
        self.frame = np.zeros((side, side, 3), np.uint8)

    def step(self, action: int) -> tuple:
        return self.frame, 0.0, False, False, {}


def bytes_for(side: int, folder: str) -> tuple[int, int]:
    """The peak of memory over 200 steps, and the size of a step in the file."""
    env, (file,) = Camera(side), os.scandir(folder)
    earlier = os.path.getsize(file)
    tracemalloc.start()
    for _ in range(200):
        env.step(0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak, (os.path.getsize(file) - earlier) // 200


def main() -> None:
    torch.set_num_threads(1)
    # The probe wraps each class at its next instance, so this env's own methods stay as they are.
    plain = gymnasium.make("CartPole-v1").unwrapped
    plain.step, plain.reset = plain.step, plain.reset
    with tempfile.TemporaryDirectory() as folder:
        orders = {"seed": 0, "replace": False, "spaces_share_stream": False, "nudge": 0}
        orders |= {"folder": folder, "copies": os.sep, "watcher": os.getpid()}
        os.environ[start.VARIABLE] = json.dumps(orders | {"watches_weights": True})
        start.start(Patches())
        learners = dqn(plain), dqn(gymnasium.make("CartPole-v1").unwrapped)
        rounds = [list(map(seconds, learners)) for _ in range(ROUNDS)]
        ratio = statistics.median(recorded / alone for alone, recorded in rounds)
        print(f"A DQN that updates at each step takes {ratio:.3f} times as long when recorded")
        for side in 84, 1024:
            print(
                "Frames of {0} by {0}: {1:,} bytes at the peak, {2} a step on disk".format(
                    side, *bytes_for(side, folder)
                )
            )


if __name__ == "__main__":
    main()
