"""The optimisers that the setting `optimizer` names."""

from collections.abc import Iterable

import torch

from gymport.common.errors import require

# SOAP's work on a side of a weight matrix grows with the cube of its length. It skips longer ones.
_LONGEST_ROTATED_SIDE = 512


def make_optimizer(name: str, networks: Iterable[torch.nn.Module]) -> torch.optim.Optimizer:
    """One group of parameters for each network, so that each can have its own learning rate."""
    groups = [{"params": list(network.parameters())} for network in networks]
    if name == "adam":
        return torch.optim.Adam(groups, eps=1e-5, fused=True)
    return require("pytorch_optimizer", "torch").SOAP(
        groups,
        betas=(0.9, 0.99),
        weight_decay=0,
        precondition_frequency=20,
        max_precondition_dim=_LONGEST_ROTATED_SIDE,
    )
