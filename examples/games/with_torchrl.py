"""TorchRL's PPO trains both sides at once, on the parallel form of the game."""

import torch
from tensordict.nn import TensorDictModule, TensorDictSequential
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss

from gymport.adapters.pettingzoo import platoon
from gymport.agents.duel import duel

GAME, SETTINGS = (
    "PlatoonDefense-v2",
    {"num_vehicles": 2, "severity_cost": 0.1, "steps_before_truncation": 16},
)
torch.manual_seed(0)
game = platoon.parallel_env(GAME, SETTINGS)
env = PettingZooWrapper(game, use_mask=True, categorical_actions=True, seed=0)

networks, actors, losses = {}, [], []
for side in game.possible_agents:
    seen, size = [(side, "observation")], game.observation_space(side).shape[0]
    networks[side] = MLP(size, int(game.action_space(side).n), num_cells=[64])
    actor = ProbabilisticActor(
        TensorDictModule(networks[side], seen, [(side, "logits")]),
        in_keys={"logits": (side, "logits"), "mask": (side, "action_mask")},
        out_keys=[(side, "action")],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = TensorDictModule(MLP(size, 1, num_cells=[64]), seen, [(side, "state_value")])
    loss = ClipPPOLoss(actor, critic)
    own = "action", "reward", "done", "terminated", "advantage", "value_target"
    loss.set_keys(value=(side, "state_value"), **{key: (side, key) for key in own})
    loss.make_value_estimator(gamma=0.8, lmbda=0.6)
    actors.append(actor)
    losses.append(loss)

optimizer = torch.optim.Adam(torch.nn.ModuleList(losses).parameters(), lr=0.005)
for _ in range(12):
    with torch.no_grad():
        batch = env.rollout(400, TensorDictSequential(*actors), break_when_any_done=False)
        for loss in losses:
            loss.value_estimator(batch)
    for _ in range(12):
        terms = [loss(batch) for loss in losses]
        optimizer.zero_grad()
        sum(x["loss_objective"] + x["loss_critic"] + x["loss_entropy"] for x in terms).backward()
        optimizer.step()


def learned(observation):
    return int(networks["defender"](torch.as_tensor(observation)).argmax())


defenders = {"learned": learned, "random": "random", "noop": "noop", "patrol": "patrol"}
table = duel(GAME, defenders, "uniform", episodes=90, env_config=SETTINGS)
print(table)
