"""The memory, the networks for like things, and learning from a share of the steps."""

import gymnasium
import numpy as np
import pytest

from compat_tests.support import framework

torch = framework("torch")

from gymport.agents.ppo import PPOConfig  # noqa: E402
from gymport.agents.ppo.batches import SerialBatch  # noqa: E402
from gymport.agents.ppo.learner import Learner  # noqa: E402
from gymport.agents.ppo.memory import Memory  # noqa: E402
from gymport.agents.ppo.networks import SlotNetwork  # noqa: E402
from gymport.agents.ppo.rollouts import Collector, first_episodes  # noqa: E402


def test_a_memory_tells_which_block_of_a_slot_changed_last():
    memory, game = Memory(2, 6, slots=2, blocks=[1, 2]), np.array([1])
    for row in [1, 1, 1, 1, 1, 1], [1, 2, 1, 1, 1, 1], [1, 2, 1, 1, 1, 3]:
        inputs = memory.recall(game, np.float32([row]))[0]
    assert inputs == pytest.approx([0, 0, 0, 0.9, 1, -1, *row, 0.02])
    memory.restart(game)
    assert not memory.recall(game, np.zeros((1, 6), np.float32)).any()


class Cue(gymnasium.Env):
    """One of two lights flashes. Once both are dark again, the agent is paid for naming it."""

    observation_space, action_space = gymnasium.spaces.Box(0, 1, (2,)), gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.light, self.time = self.np_random.integers(2), 0
        return np.zeros(2, np.float32), {}

    def step(self, action):
        self.time += 1
        lights = np.float32(np.arange(2) == self.light) * (self.time == 1)
        return lights, float(self.time == 3 and action == self.light), False, self.time == 3, {}


def collector_for(**settings):
    envs, config = SerialBatch([Cue() for _ in range(16)]), {"num_steps_trajectory": 12} | settings
    learner = Learner(Cue.observation_space, Cue.action_space, PPOConfig(**config), 0)
    return envs, learner, Collector(envs, learner, 0)


@pytest.mark.parametrize("slots", [{}, {"num_slots": 2, "slot_blocks": [1], "share_network": True}])
def test_ppo_with_a_memory_learns_what_it_can_no_longer_see(slots):
    envs, learner, collector = collector_for(memory=True, update_share=0.5, num_epochs=2, **slots)
    for _ in range(6):
        learner.learn(collector.collect()[0])
    assert first_episodes(envs, learner.actor, 99, False, 3).returns == [1] * 16


@pytest.mark.parametrize("finite", [False, True])
def test_a_finite_horizon_makes_a_truncation_an_end(finite):
    rollout = collector_for(finite_horizon=finite)[2].collect()[0]
    assert (rollout.terminated.sum(), rollout.cut.sum()) == (64 * finite, 64 * (not finite))


def test_the_weights_of_a_share_undo_its_preference():
    _, learner, collector = collector_for(update_share=0.5)
    batch = learner._prepare(collector.collect()[0])
    rows = np.concatenate([learner._steps_to_learn_from(batch) for _ in range(300)])
    sizes = batch["advantages"].abs()
    assert sizes[rows].mean() > 1.05 * sizes.mean()
    assert torch.isclose((sizes * batch["weights"])[rows].mean(), sizes.mean(), rtol=0.02)


def test_the_order_of_a_slots_parts_does_not_count():
    network = SlotNetwork(2 * 7, ((8, "relu"),), 3, 2, [1, 3, 3], gain=1.0, parted=[1, 2])
    rows = torch.from_numpy(np.random.default_rng(0).random((5, 14), np.float32))
    both, one = list(range(14)), list(range(14))
    both[2:4], both[8:10], one[2:4] = (3, 2), (9, 8), (3, 2)
    assert torch.allclose(network(rows[:, both]), network(rows), atol=1e-5)
    assert not torch.allclose(network(rows[:, one]), network(rows), atol=1e-5)
