"""Trains one response to a fixed opponent, into a weight file."""

import math
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from gymport.common.policy import Policy
from gymport.envs.platoon.views import AGENTS

from ..games.opening import Game
from ..ppo import PPOConfig
from ..progress import progress_bar

# Training's episodes have seeds below this, and those that measure have seeds from it on.
_FIRST_TRIAL_SEED = 2**32
MAX_SEED = 2**31


def trial_seed(seed: int, stage: int) -> int:
    """The first of a million episodes that no training and no other stage of a study plays."""
    return _FIRST_TRIAL_SEED * (1 + seed) + 2**20 * stage


def train_response(
    path: Path,
    settings: Game,
    role: str,
    opponent: Policy,
    config: PPOConfig,
    seeds: tuple[int, ...],
    start: Path | None = None,
    progress: bool = False,
) -> None:
    """Write the response to `path`, unless it is there. `start` is an earlier one to go on from.

    Without `sample_actions`, it still draws its moves if that earns more than the likeliest ones.
    """
    import torch

    from ..ppo.learner import Learner
    from ..ppo.policy import TrainedPolicy
    from ..ppo.rollouts import Collector, first_episodes
    from ..ppo.weights import read_weights, save_policies, stored_policy
    from ..training.teams import side_batch

    if path.exists():
        return
    streams = np.random.SeedSequence([*seeds, AGENTS.index(role)]).generate_state(2) // 2
    count, updates = config.num_trajectories, math.ceil(config.steps / config.batch_size)
    with ExitStack() as stack:
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(config.num_threads)
        envs = stack.enter_context(closing(side_batch(settings, role, count, config.memory)))
        envs.face(opponent)
        learner = Learner(envs.observation_space, envs.action_space, config, int(streams[0]))
        if start is not None:
            earlier = read_weights(start)
            learner.actor.load_state_dict(stored_policy(earlier, start, role).actor.state_dict())
            learner.load_state_dict(earlier["learner"])
        collector = Collector(envs, learner, int(streams[1]))
        for update in progress_bar(progress, "update", range(updates)):
            learner.learn(collector.collect()[0], remaining=1 - update / updates)

        def earns(sample: bool) -> float:
            length = envs.most_steps
            return sum(first_episodes(envs, learner.actor, int(streams[0]), sample, length).returns)

        # A move that costs little to put off may never be the likeliest, and so never be made.
        policy = TrainedPolicy(learner.actor, config.sample_actions or earns(True) > earns(False))
    save_policies(path, {role: policy}, learner=learner.state_dict())
