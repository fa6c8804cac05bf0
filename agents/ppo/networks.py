"""The actor and the critic."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor, nn

from gymport.common.errors import UsageError

from .config import Layers, PPOConfig
from .heads import make_head
from .memory import Memory, NoMemory
from .spaces import describe, rebuild

MAX_WEIGHTS = 200_000_000
# Finite, so that a masked action adds exactly zero to the entropy rather than NaN.
MASKED_LOGIT = -1e9
PART_WIDTH = 12
_ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh, "sigmoid": nn.Sigmoid}

Blueprint = dict[str, Any]


class RunningMoments(nn.Module):
    """The mean and spread of every row seen so far."""

    count: Tensor
    mean: Tensor
    variance: Tensor

    def __init__(self, *shape: int) -> None:
        super().__init__()
        self.register_buffer("count", torch.zeros((), dtype=torch.int64))
        self.register_buffer("mean", torch.zeros(shape))
        self.register_buffer("variance", torch.ones(shape))

    @property
    def spread(self) -> Tensor:
        return (self.variance + 1e-8).sqrt()

    def include(self, rows: Tensor) -> None:
        self.count += len(rows)
        share = len(rows) / int(self.count)
        mean = rows.mean(0)
        variance = (rows - mean).square_().mean(0)
        shift = mean - self.mean
        self.mean += share * shift
        self.variance.lerp_(variance + (1 - share) * shift.square(), share)

    def forward(self, rows: Tensor) -> Tensor:
        return (rows - self.mean).div_(self.spread)


def _linear(inputs: int, outputs: int, gain: float = math.sqrt(2)) -> nn.Linear:
    if inputs * outputs > MAX_WEIGHTS:
        raise UsageError(
            f"A layer from {inputs:,} to {outputs:,} values has more than {MAX_WEIGHTS:,} weights. "
            "Use a smaller observation or a narrower network."
        )
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


def perceptron(inputs: int, layers: Layers, outputs: int, layout: str, gain: float) -> nn.Module:
    widths = [inputs, *(width for width, _ in layers)]
    activations = [activation for _, activation in layers]
    if layout == "original":
        activations = ["linear", *activations[:-1]]
    modules: list[nn.Module] = []
    for (before, after), activation in zip(pairwise(widths), activations, strict=True):
        modules.append(_linear(before, after))
        if activation != "linear":
            modules.append(_ACTIVATIONS[activation]())
    return nn.Sequential(*modules, _linear(widths[-1], outputs, gain))


class PartSum(nn.Module):
    """The same weights for each like part of a slot, such as a vehicle's vulnerabilities. What
    they give is added up, so the order of the parts does not count."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        first, second = _linear(inputs, PART_WIDTH), _linear(PART_WIDTH, PART_WIDTH, gain=0.7)
        self.layers: Any = nn.ModuleList([first, second])
        # With so few inputs, units that all bend at zero would be much alike.
        nn.init.normal_(first.bias, std=0.7)

    def forward(self, blocks: list[Tensor]) -> Tensor:
        """From blocks of (slots, rows, parts) to (slots, rows, PART_WIDTH)."""
        # Narrow layers are quickest with their units along the first axis.
        stacked = torch.stack([block.permute(2, 0, 1) for block in blocks])
        hidden = stacked.flatten(1)
        for layer in self.layers:
            hidden = torch.addmm(layer.bias[:, None], layer.weight, hidden).relu_()
        return hidden.view(PART_WIDTH, *stacked.shape[1:]).sum(1).permute(1, 2, 0)


class SlotNetwork(nn.Module):
    """The same weights for each of several like things, such as the vehicles of a platoon.

    The input starts with blocks that hold `blocks[k]` values for each slot in turn. Every slot also
    sees the rest of the input, and the mean over slots of the layer before. The output ends with as
    many runs of one value for each slot as fit; any values before them come from that mean. The
    blocks whose numbers are in `parted` hold a value for each like part of a slot.
    """

    parted: Sequence[int] = ()  # For networks that version 0.1 pickled.

    def __init__(
        self,
        inputs: int,
        layers: Layers,
        outputs: int,
        slots: int,
        blocks: Any,
        gain: float,
        parted: Sequence[int] = (),
    ) -> None:
        super().__init__()
        self.slots, self.blocks, self.parted = slots, list(blocks), list(parted)
        self.shared = inputs - slots * sum(blocks)
        if self.shared < 0:
            raise UsageError(
                f"{slots} slots of {sum(blocks)} values do not fit an observation of {inputs}. "
                "Correct num_slots or slot_blocks."
            )
        own = sum(width for number, width in enumerate(blocks) if number not in parted)
        if parted:
            self.part_sum, own = PartSum(len(parted)), own + PART_WIDTH
        widths = [own + self.shared, *(width for width, _ in layers)]
        self.summary_size = widths[-1] + self.shared
        self.own = nn.ModuleList(_linear(*pair) for pair in pairwise(widths))
        self.pooled = nn.ModuleList(_linear(*pair, gain=0.5) for pair in pairwise(widths[1:]))
        self.activations = nn.ModuleList(
            _ACTIVATIONS.get(name, nn.Identity)() for _, name in layers
        )
        runs, rest = divmod(outputs, slots)
        self.for_each = _linear(widths[-1], runs, gain) if runs else None
        self.for_all = _linear(widths[-1], rest, gain) if rest else None

    def forward(self, rows: Tensor) -> Tensor:
        return self.with_summary(rows)[0]

    def with_summary(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """The outputs, and the last layer's mean over slots beside the rest of the input."""
        *blocks, shared = rows.split([self.slots * w for w in self.blocks] + [self.shared], 1)
        # Slots run down the first axis, so that their mean adds whole contiguous planes.
        parts = [block.unflatten(1, (self.slots, -1)).transpose(0, 1) for block in blocks]
        if self.parted:
            summed = self.part_sum([parts[number] for number in self.parted])
            parts = [one for number, one in enumerate(parts) if number not in self.parted]
            parts.append(summed)
        hidden = torch.cat([*parts, shared.expand(self.slots, -1, -1)], 2)
        for depth, (own, activation) in enumerate(zip(self.own, self.activations, strict=True)):
            total = own(hidden)
            if depth:
                total = total + self.pooled[depth - 1](hidden.sum(0) / self.slots)
            hidden = activation(total)
        outputs, mean = [], hidden.sum(0) / self.slots
        if self.for_all is not None:
            outputs.append(self.for_all(mean))
        if self.for_each is not None:
            outputs.append(self.for_each(hidden).permute(1, 2, 0).flatten(1))
        return torch.cat(outputs, 1), torch.cat([mean, shared], 1)


def _body(actor: "Actor", layers: Layers, outputs: int, gain: float) -> Any:
    blueprint = actor.blueprint
    if slots := blueprint["num_slots"]:
        own, parts = blueprint["slot_blocks"], blueprint.get("slot_parts")
        first = len(actor.blocks) - len(own)
        parted = [number for number, width in enumerate(own, first) if width == parts]
        return SlotNetwork(actor.width, layers, outputs, slots, actor.blocks, gain, parted)
    return perceptron(actor.width, layers, outputs, blueprint["layout"], gain)


def actor_blueprint(
    observation_space: spaces.Space, action_space: spaces.Space, config: PPOConfig
) -> Blueprint:
    """All that it takes to build the actor again, as plain data."""
    optional = {"memory": config.memory, "slot_parts": config.num_slots and config.slot_parts}
    return {
        "observation_space": describe(observation_space),
        "action_space": describe(action_space, bounds=True),
        "layers": config.nn_architecture_actor,
        "layout": config.network_layout,
        "num_slots": config.num_slots,
        "slot_blocks": config.slot_blocks,
        "normalize_observations": config.normalize_observations,
    } | {name: value for name, value in optional.items() if value}


class Actor(nn.Module):
    """Calling it on flat observations gives logits, or the means of continuous actions."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.blueprint = blueprint
        self.observation_space = rebuild(blueprint["observation_space"])
        self.action_space = rebuild(blueprint["action_space"])
        self.inputs = spaces.flatdim(self.observation_space)
        self.head = make_head(self.action_space)
        memory = self.new_memory(0)
        # The values that the networks read, and how they fall to the slots.
        self.width = self.inputs + memory.size
        self.blocks = [*memory.blocks, *blueprint["slot_blocks"]]
        # Small last weights start the policy close to uniform.
        self.model = _body(self, blueprint["layers"], self.head.size, gain=0.01)
        self.moments = RunningMoments(self.width) if blueprint["normalize_observations"] else None

    def new_memory(self, count: int) -> NoMemory:
        """What turns the observations of `count` envs into this actor's inputs."""
        if not self.blueprint.get("memory"):
            return NoMemory()
        slots, blocks = self.blueprint["num_slots"], self.blueprint["slot_blocks"]
        return Memory(count, self.inputs, slots or self.inputs, blocks or [1])

    def features(self, observations: Tensor) -> Tensor:
        return observations if self.moments is None else self.moments(observations).clamp_(-10, 10)

    def outputs(self, features: Tensor, masks: Tensor | None = None) -> Tensor:
        return self.masked(self.model(features), masks)

    def masked(self, outputs: Tensor, masks: Tensor | None) -> Tensor:
        outputs = outputs.float()
        if masks is not None and masks.shape[-1] != outputs.shape[-1]:
            raise UsageError(
                f"The env's action mask has {masks.shape[-1]} entries. "
                f"It needs {outputs.shape[-1]}, one for each action."
            )
        return outputs if masks is None else torch.where(masks, outputs, MASKED_LOGIT)

    def forward(self, observations: Tensor, masks: Tensor | None = None) -> Tensor:
        return self.outputs(self.features(observations), masks)

    @torch.no_grad()
    def choose(
        self, observations: np.ndarray, masks: np.ndarray | None, rng: np.random.Generator | None
    ) -> np.ndarray:
        """A choice for each row: drawn with `rng`, or without it the most likely."""
        device = next(self.parameters()).device
        allowed = None if masks is None else torch.as_tensor(masks, device=device)
        outputs = self(torch.as_tensor(observations, device=device), allowed)
        return self.head.choose(outputs, rng).cpu().numpy()


class Critic(nn.Module):
    """Values the actor's features, or with `shared` the summary that the actor's slot network makes
    of them. It learns returns in standard units, whatever their scale."""

    def __init__(self, actor: Actor, layers: Layers, shared: bool = False) -> None:
        super().__init__()
        if shared:
            self.model = perceptron(actor.model.summary_size, layers, 1, "standard", gain=1.0)
        else:
            self.model = _body(actor, layers, 1, gain=1.0)
        self.moments = RunningMoments()

    def standard_values(self, features: Tensor) -> Tensor:
        return self.model(features).float().squeeze(-1)

    def restored(self, standard_values: Tensor) -> Tensor:
        return standard_values * self.moments.spread + self.moments.mean

    def forward(self, features: Tensor) -> Tensor:
        return self.restored(self.standard_values(features))
