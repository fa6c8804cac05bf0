"""The CPU time of programs whose lines are rewritten for NumPy 1, as a ratio to plain Python's.

    python benchmarks/rewriter_speed.py [PYTHON]

PYTHON is the release that they count as written for, 3.7 by default. The DQN needs PyTorch.
Both sides get the same libraries, so that only the rewriting differs.
"""

import importlib.util
import re
import sys
import time
from collections.abc import Callable
from typing import Any

from gymport.adapters import legacy_imports
from gymport.adapters.hook.compiling import compile_source

ROUNDS = 7

ON_GYM = """
import gym, numpy as np

def main():
    env = gym.make("Taxi-v3")
    env.seed(0)
    np.random.seed(0)
    q, state = np.zeros((500, 6)), env.reset()
    for _ in range(4000):
        action = np.random.randint(6) if np.random.rand() < 0.1 else np.argmax(q[state])
        after, reward, done, _ = env.step(action)
        q[state, action] += 0.1 * (reward + 0.99 * np.max(q[after]) - q[state, action])
        state = env.reset() if done else after
"""
OWN_GRID = """
import random, numpy as np

class Grid:
    size, moves = 8, [(0, 1), (1, 0), (0, -1), (-1, 0)]

    def reset(self):
        self.x = self.y = 0
        return 0

    def step(self, action):
        dx, dy = self.moves[action]
        self.x = min(max(self.x + dx, 0), self.size - 1)
        self.y = min(max(self.y + dy, 0), self.size - 1)
        done = self.x == self.y == self.size - 1
        return self.x * self.size + self.y, float(done) - 0.01, done

def main(alpha=0.1, gamma=0.99, epsilon=0.1):
    random.seed(0)
    env, q = Grid(), np.zeros((64, 4))
    state = env.reset()
    for _ in range(15000):
        action = random.randrange(4) if random.random() < epsilon else np.argmax(q[state])
        after, reward, done = env.step(action)
        q[state, action] += alpha * (reward + gamma * np.max(q[after]) - q[state, action])
        state = env.reset() if done else after
"""
WITH_METHODS = re.sub(r"np\.(\w*max)\((q\[\w+\])\)", r"\2.\1()", OWN_GRID)
WITHOUT_NUMPY = (
    OWN_GRID.replace("np.zeros((64, 4))", "[[0.0] * 4 for _ in range(64)]")
    .replace("np.argmax(q[state])", "q[state].index(max(q[state]))")
    .replace("np.max", "max")
    .replace("state, action", "state][action")
)
DQN = """
import random, gym, numpy as np, torch
from torch import nn

def main(gamma=0.99):
    random.seed(0)
    torch.manual_seed(0)
    env = gym.make("CartPole-v1")
    env.seed(0)
    net = nn.Sequential(nn.Linear(4, 64), nn.ReLU(), nn.Linear(64, 2))
    optimizer, memory, state = torch.optim.Adam(net.parameters()), [], env.reset()
    for step in range(200):
        is_random = random.random() < max(0.05, 1 - step / 100)
        action = random.randrange(2) if is_random else int(net(torch.tensor(state)).argmax())
        after, reward, done, _ = env.step(action)
        memory.append((state, action, reward, after, done))
        state = env.reset() if done else after
        if len(memory) >= 32:
            s, a, r, n, d = (torch.tensor(np.array(x)) for x in zip(*random.sample(memory, 32)))
            target = r.float() + gamma * (1 - d.float()) * net(n).max(1)[0].detach()
            loss = ((net(s).gather(1, a[:, None])[:, 0] - target) ** 2).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
"""
ASSIGNMENT = """
import numpy as np

def main(x=0.5):
    array = np.zeros(1000)
    for _ in range(500):
        for i in range(1000):
            array[i] = x
"""
ARITHMETIC = """
def main(x=0.5):
    total = 0.0
    for i in range(500000):
        total += x * i - 1
"""
PROGRAMS = {
    "Q-learning on Taxi": ON_GYM,
    "Q-learning on a grid of its own": OWN_GRID,
    "Q-learning on that grid, with methods": WITH_METHODS,
    "Q-learning on that grid, with lists": WITHOUT_NUMPY,
    "array[i] = x": ASSIGNMENT,
    "Nothing but arithmetic": ARITHMETIC,
    **({"DQN": DQN} if importlib.util.find_spec("torch") else {}),
}


def main_of(code: Any) -> Callable[[], None]:
    names: dict[str, Any] = {}
    exec(code, names)
    return names["main"]


def seconds(function: Callable[[], None]) -> float:
    start = time.process_time()
    function()
    return time.process_time() - start


def main() -> None:
    legacy_imports(pins={"python": [*sys.argv, "3.7"][1], "numpy": "1.16", "gym": "0.21"})
    for title, source in PROGRAMS.items():
        codes = compile(source, "plain.py", "exec"), compile_source(source.encode(), "old.py")
        functions = list(map(main_of, codes))
        rounds = [list(map(seconds, functions)) for _ in range(ROUNDS)]
        plain, rewritten = map(min, zip(*rounds, strict=True))
        print(f"{title}: {rewritten / plain:.2f}")


if __name__ == "__main__":
    main()
