"""Playing one episode and recording it as an rllab path."""

import math
import time
from typing import Any

from gymport.common.errors import UsageError

from .tensor_utils import stack_tensor_dict_list, stack_tensor_list

_SECONDS_PER_FRAME = 0.05


def rollout(
    env: Any,
    agent: Any,
    max_path_length: float = math.inf,
    animated: bool = False,
    speedup: float = 1,
    always_return_paths: bool = False,
) -> dict[str, Any] | None:
    """Play until `done` or `max_path_length`; `env.horizon` plays no part.

    The path holds flat `observations` and `actions`, `rewards`, `agent_infos` and `env_infos`.
    An animated rollout returns it only with `always_return_paths`.
    """
    observation = env.reset()
    agent.reset()
    observation_space, action_space = env.observation_space, env.action_space
    if not hasattr(observation_space, "flatten"):
        raise UsageError("rollout needs an rllab env. Wrap a gym or Gymnasium env in GymEnv.")
    observations, actions, agent_infos, env_infos = [], [], [], []
    rewards: list[Any] = []
    if animated:
        env.render()
    while len(rewards) < max_path_length:
        action, agent_info = agent.get_action(observation)
        following, reward, done, env_info = env.step(action)
        # Flattened after the step, as in rllab: this shows if the env edits its array in place.
        observations.append(observation_space.flatten(observation))
        actions.append(action_space.flatten(action))
        rewards.append(reward)
        agent_infos.append(agent_info)
        env_infos.append(env_info)
        if done:
            break
        observation = following
        if animated:
            env.render()
            time.sleep(_SECONDS_PER_FRAME / speedup)
    if animated and not always_return_paths:
        return None
    return {
        "observations": stack_tensor_list(observations),
        "actions": stack_tensor_list(actions),
        "rewards": stack_tensor_list(rewards),
        "agent_infos": stack_tensor_dict_list(agent_infos),
        "env_infos": stack_tensor_dict_list(env_infos),
    }
