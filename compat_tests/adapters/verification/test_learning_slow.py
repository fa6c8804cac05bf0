"""When a run stops by default, for programs that are their own original."""

import json
import sys

from compat_tests.support import framework, run_gymport

LEARNER = """
import gymnasium, torch
env = gymnasium.make("CartPole-v1")
network, target = torch.nn.Linear(4, 2), torch.nn.Linear(4, 2)
optimizer = torch.optim.SGD(network.parameters(), lr=0.1)
observation, _ = env.reset()
for step in range(10**6):
    action = int(network(torch.tensor(observation)).argmax())
    observation, _, ended, cut, _ = env.step(action)
    observation = env.reset()[0] if ended or cut else observation
    target.load_state_dict(network.state_dict())
    if step == 1800:
        network(torch.tensor(observation)).sum().backward()
        optimizer.step()
"""


def test_it_goes_past_the_first_update_and_not_past_a_mere_copy(tmp_path):
    framework("torch")
    (tmp_path / "main.py").write_text(LEARNER)
    done = run_gymport("verify", "--json", "--python", sys.executable, tmp_path / "main.py")
    assert done.returncode == 0, done.stdout + done.stderr
    verdict = json.loads(done.stdout)
    assert 1800 < verdict["weights_changed_by"] <= 1850
    assert verdict["steps"] == verdict["weights_changed_by"] + 500
