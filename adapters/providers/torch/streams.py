"""The ways in which earlier releases turned the generator's numbers into samples, on the CPU."""

import functools
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.distributions import Categorical
from torch.nn import functional
from torch.utils.data import RandomSampler

from ...hook import stack
from ...hook.patches import Patches
from .interception import Old, intercept

# MKL's generator MCG31m1.
_MODULUS, _MULTIPLIER = 2**31 - 1, 1132489760


def _uniforms(shape: Any, generator: Any = None) -> Tensor:
    return torch.rand(shape, dtype=torch.float64, generator=generator)


def _next_word(generator: Any) -> int:
    """The generator's next 32 bits. No call gives them all, so two remainders are put together."""
    generator = generator or torch.default_generator
    state, cell = generator.get_state(), torch.empty((), dtype=torch.int32)
    low = int(cell.random_(generator=generator))
    generator.set_state(state)
    return low if int(cell.random_(3, generator=generator)) == low % 3 else low + 2**31


@functools.cache
def _powers(doublings: int) -> np.ndarray:
    if not doublings:
        return np.ones(1, np.int64)
    half = _powers(doublings - 1)
    return np.concatenate([half, half * pow(_MULTIPLIER, len(half), _MODULUS) % _MODULUS])


def _mkl_uniforms(like: Tensor, generator: Any) -> Tensor:
    count, seed = like.numel(), _next_word(generator) % _MODULUS or 1
    states = _powers(count.bit_length())[:count] * seed % _MODULUS
    return torch.from_numpy(states / _MODULUS).view(like.shape)


def _filled(target: Tensor, values: Tensor) -> Tensor:
    with torch.no_grad():
        return target.copy_(values)


def _is_intel() -> bool:
    description = Path("/proc/cpuinfo")
    return not description.exists() or "GenuineIntel" in description.read_text()


def bernoulli_from_mkl(patches: Patches) -> None:
    if stack.current().before("torch", "2.0") and not _is_intel():
        return  # These releases used MKL on Intel's processors only.

    def bernoulli(today: Old, self: Tensor, p: Any = 0.5, *, generator: Any = None) -> Tensor:
        if isinstance(p, Tensor) or not self.is_cpu or not 0 <= p <= 1:
            return today(self, p, generator=generator)
        return _filled(self, _mkl_uniforms(self, generator) <= p)

    def dropout(
        kept_axes: int | None,
        today: Old,
        input: Tensor,
        p: float = 0.5,
        training: bool = True,
        inplace: bool = False,
    ) -> Tensor:
        if not (training and 0 < p < 1 and input.is_cpu and input.numel()):
            return today(input, p, training, inplace)
        shape = input.shape[:kept_axes]
        noise = input.new_empty(*shape, *[1] * (input.ndim - len(shape)), dtype=input.dtype)
        noise.bernoulli_(1 - p).div_(1 - p)
        return input.mul_(noise) if inplace else input * noise

    intercept(patches, "bernoulli_", bernoulli, [Tensor], everywhere=True)
    for names, axes in ("dropout", None), ("dropout2d dropout3d", 2):
        intercept(patches, names, functools.partial(dropout, axes), [functional], everywhere=True)


def _draw_exponentials(patches: Patches, logs_for: Callable[[Tensor, Any], Tensor]) -> None:
    """`logs_for` gives the logarithm of a uniform number for each element of a tensor."""

    def exponential(today: Old, self: Tensor, lambd: float = 1, *, generator: Any = None) -> Tensor:
        if not self.is_cpu or lambd <= 0:
            return today(self, lambd, generator=generator)
        return _filled(self, logs_for(self, generator) / -lambd)

    intercept(patches, "exponential_", exponential, [Tensor], everywhere=True)


def exponential_from_mkl(patches: Patches) -> None:
    def logs_for(like: Tensor, generator: Any) -> Tensor:
        if like.dtype == torch.float64:
            _next_word(generator)  # It drew 64 bits, of which MKL kept the later half.
        return _mkl_uniforms(like, generator).log_()

    _draw_exponentials(patches, logs_for)
    _draw_categories(
        patches, lambda *given: _race(*given) if given[1] == 1 or not given[2] else None
    )


def exponential_from_uniforms(patches: Patches) -> None:
    _draw_exponentials(patches, lambda like, source: torch.log1p(-_uniforms(like.shape, source)))


def _draw_categories(patches: Patches, draw: Any) -> None:
    """`draw` gets rows of sound weights. Where it gives None, the next rule draws."""

    def multinomial(
        today: Old,
        input: Tensor,
        num_samples: int = 1,
        replacement: bool = False,
        *,
        generator: Any = None,
        **options: Any,
    ) -> Tensor:
        drawn = None
        if input.is_cpu and not options and _can_be_drawn(input, num_samples, replacement):
            rows = input.detach().reshape(-1, input.shape[-1])
            drawn = draw(rows, num_samples, replacement, generator)
        if drawn is None:
            return today(input, num_samples, replacement, generator=generator, **options)
        return drawn[0] if input.ndim == 1 else drawn

    intercept(patches, "multinomial", multinomial, everywhere=True)


def _can_be_drawn(weights: Tensor, count: int, replacement: bool) -> bool:
    """What cannot is left to PyTorch, for its error."""
    if weights.dtype not in (torch.float32, torch.float64) or weights.ndim not in (1, 2):
        return False
    values = weights.detach().numpy()
    if count < 1 or not values.size or not 0 <= values.min() <= values.max() < math.inf:
        return False
    return bool((np.count_nonzero(values, -1) >= (1 if replacement else count)).all())


def _search(rows: Tensor, count: int, replacement: bool, generator: Any) -> Tensor:
    """Looks each uniform number up in the running total of the weights."""
    totals = np.cumsum(rows.numpy(), -1)
    totals /= totals[:, -1:]
    uniforms, drawn = _uniforms((len(rows), count), generator).numpy(), []
    for column in uniforms.T:
        totals[:, -1] = 1
        drawn.append((totals < column[:, None]).sum(-1))
        if not replacement and len(drawn) < count:
            share = np.take_along_axis(np.diff(totals, prepend=0), drawn[-1][:, None], -1)
            totals -= share * (np.arange(totals.shape[1]) >= drawn[-1][:, None])
            totals /= 1 - share
    return torch.from_numpy(np.stack(drawn, -1).astype(np.int64))


def _race(rows: Tensor, count: int, replacement: bool, generator: Any) -> Tensor:
    times = torch.empty_like(rows).exponential_(generator=generator)
    return (rows / times).topk(count)[1]


def _keys(rows: Tensor, count: int, replacement: bool, generator: Any) -> Tensor:
    return (torch.empty_like(rows).uniform_(generator=generator).log_() / rows).topk(count)[1]


def one_draw_by_search(patches: Patches) -> None:
    _draw_categories(patches, lambda *given: _search(*given) if given[1:3] == (1, True) else None)


def distinct_draws(method: str, patches: Patches) -> None:
    draw = {"search": _search, "keys": _keys, "race": _race}[method]
    _draw_categories(patches, lambda *given: None if given[2] else draw(*given))


def categorical_sample_by_sample(patches: Patches) -> None:
    def sample(self: Any, sample_shape: Any = ()) -> Tensor:
        shape = (*sample_shape, *self.batch_shape)
        rows = self.probs.expand(*shape, self.probs.shape[-1]).reshape(-1, self.probs.shape[-1])
        return torch.multinomial(rows, 1, True).reshape(shape)

    patches.replace(Categorical, "sample", sample)


def shuffling_from_the_global_stream(patches: Patches) -> None:
    has_own_generator = not stack.current().before("torch", "1.7")

    def indices(self: Any) -> Iterator[int]:
        count, generator = len(self.data_source), self.generator
        if has_own_generator and generator is None:
            # It seeded a generator, and then used that only for draws with replacement.
            seed = int(torch.empty((), dtype=torch.int64).random_())
            generator = torch.Generator().manual_seed(seed) if self.replacement else None
        if self.replacement:
            yield from torch.randint(count, (self.num_samples,), generator=generator).tolist()
        else:
            yield from torch.randperm(count, generator=generator).tolist()

    patches.replace(RandomSampler, "__iter__", indices)


def gumbel_from_uniforms(patches: Patches) -> None:
    def gumbel_softmax(
        logits: Tensor, tau: float = 1, hard: bool = False, eps: float = 1e-10
    ) -> Tensor:
        noise = -torch.log(eps - torch.log(torch.rand_like(logits) + eps))
        soft = torch.softmax((logits + noise) / tau, -1)
        if not hard:
            return soft
        return torch.zeros_like(soft).scatter_(-1, soft.argmax(-1, True), 1) - soft.detach() + soft

    patches.replace(functional, "gumbel_softmax", gumbel_softmax)


def geometric_of_failure(patches: Patches) -> None:
    def geometric(today: Old, self: Tensor, p: float, **options: Any) -> Tensor:
        uniforms = _uniforms(self.shape, **options)
        return _filled(self, (torch.log1p(-uniforms) / math.log(p)).floor() + 1)

    intercept(patches, "geometric_", geometric, [Tensor])


def truncated_normal_by_inversion(patches: Patches) -> None:
    def trunc_normal_(
        tensor: Tensor, mean: float = 0, std: float = 1, a: float = -2, b: float = 2, **options: Any
    ) -> Tensor:
        low, high = (math.erf((bound - mean) / std / math.sqrt(2)) for bound in (a, b))
        values = torch.empty_like(tensor).uniform_(low, high, **options).erfinv_()
        return _filled(tensor, (values * (std * math.sqrt(2)) + mean).clamp_(a, b))

    patches.replace(torch.nn.init, "trunc_normal_", trunc_normal_)
