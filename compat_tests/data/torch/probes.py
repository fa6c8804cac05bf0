"""Small uses of PyTorch. `python probes.py` prints what each gives; recorded.json has that for real releases."""
import json
import warnings

import numpy as np
import torch
import torch.nn.functional as F
from torch import distributions as D
from torch import nn, optim
from torch.optim import lr_scheduler as S

T = torch.tensor
P = [0.1, 0.2, 0.3, 0.15, 0.25]
TIES = [[1.0, 3.0, 3.0, 0.0, 0.0, 3.0, 2.0], [0.0] * 7]


def ramp(*shape):
    count = int(np.prod(shape))
    return torch.from_numpy(np.sin(np.arange(count) * 1.7).astype("float32").reshape(shape))


def drawn(draw, times=6):
    """The draws, and the next number of the stream, which shows how much of it they took."""
    return [draw() for _ in range(times)], torch.rand(1)


def weights(module):
    return [x.detach().reshape(-1)[:4] for x in module.parameters()], torch.rand(1)


def initialised(function, *shape, **options):
    return function(torch.empty(*(shape or (3, 4))), **options).reshape(-1)[:6], torch.rand(1)


def gradient(function, values):
    x = T(values, requires_grad=True)
    function(x).sum().backward()
    return x.grad


def trained(kind, **options):
    w = nn.Parameter(T([1.0, -2.0, 0.5]))
    optimizer = kind([w], **options)
    for step in range(5):
        optimizer.zero_grad()
        ((w * w) * T([0.01, 0.001 * step, 1.0])).sum().backward()
        optimizer.step()
    return w


def unused_weight():
    a, b = nn.Parameter(T([1.0])), nn.Parameter(T([1.0]))
    optimizer = optim.Adam([a, b], lr=0.1)
    for step in range(3):
        optimizer.zero_grad()
        (a * b if step == 0 else a * a).sum().backward()
        optimizer.step()
    return a, b


def after_a_step():
    critic, action = nn.Linear(1, 1), torch.ones(1, 1, requires_grad=True)
    value = critic(action).sum()
    critic(torch.ones(1, 1)).sum().backward()
    optim.Adam(critic.parameters(), 0.1).step()
    value.backward()
    return action.grad


def rates(kind, *arguments, **options):
    given, reset = options.pop("epochs", None), options.pop("reset", False)
    optimizer = optim.SGD([nn.Parameter(T([1.0]))], lr=1.0)
    scheduler = kind(optimizer, *arguments, **options)
    seen = [optimizer.param_groups[0]["lr"]]
    for epoch in range(7):
        if reset:
            optimizer.param_groups[0]["lr"] = 0.7
        scheduler.step(*([given[epoch]] if given else []))
        seen += [optimizer.param_groups[0]["lr"], scheduler.get_lr()[0]]
    return seen


def clipped(limit):
    w = nn.Parameter(ramp(4))
    w.grad = ramp(4) * 3
    return nn.utils.clip_grad_norm_([w], limit), w.grad


def in_place(tensor, method, *arguments):
    getattr(tensor, method)(*arguments)
    return tensor


def assigned(tensor, index, value):
    tensor[index] = value
    return tensor


def shuffled():
    from torch.utils.data import DataLoader

    loader = DataLoader(list(range(8)), batch_size=4, shuffle=True)
    return [list(loader), list(loader)], torch.rand(1)


def sampled(name, *arguments, **options):
    from torch.utils.data import sampler

    made = getattr(sampler, name)(*arguments, **options)
    return [[int(x) for x in made] for _ in range(2)], torch.rand(1)


PROBES = {
    "rand": lambda: drawn(lambda: torch.rand(2)),
    "rand double": lambda: drawn(lambda: torch.rand(2, dtype=torch.float64)),
    "randn": lambda: drawn(lambda: torch.randn(3)),
    "randn many": lambda: (torch.randn(37)[::6], torch.rand(1)),
    "randn double": lambda: (torch.randn(37, dtype=torch.float64)[::6], torch.randn(3, dtype=torch.float64), torch.rand(1)),
    "randint": lambda: drawn(lambda: torch.randint(0, 7, (2,))),
    "randperm": lambda: drawn(lambda: torch.randperm(5), 2),
    "random_": lambda: drawn(lambda: torch.LongTensor(2).random_(9), 2),
    "random_ whole": lambda: drawn(lambda: torch.LongTensor(1).random_() % 1000, 2),
    "uniform_": lambda: drawn(lambda: torch.empty(2).uniform_(-2, 3)),
    "normal": lambda: drawn(lambda: torch.normal(ramp(3), ramp(3).abs() + 1)),
    "bernoulli": lambda: drawn(lambda: torch.bernoulli(T(P))),
    "bernoulli_": lambda: drawn(lambda: torch.empty(5).bernoulli_(0.4)),
    "exponential_": lambda: drawn(lambda: torch.empty(3).exponential_(2.0)),
    "exponential_ double": lambda: drawn(lambda: torch.empty(3).double().exponential_()),
    "log_normal_": lambda: drawn(lambda: torch.empty(3).log_normal_(), 2),
    "cauchy_": lambda: drawn(lambda: torch.empty(3).cauchy_(), 2),
    "geometric_": lambda: drawn(lambda: torch.empty(3).geometric_(0.3), 2),
    "poisson": lambda: drawn(lambda: torch.poisson(T([2.0, 30.0])), 3),
    "dropout": lambda: drawn(lambda: F.dropout(torch.ones(6), 0.4, True), 2),
    "gumbel_softmax": lambda: drawn(lambda: F.gumbel_softmax(ramp(2, 3)), 2),
    "multinomial one": lambda: drawn(lambda: T(P).multinomial(1), 12),
    "multinomial rows": lambda: drawn(lambda: torch.multinomial(T([P, P[::-1], P]) * 3, 1)),
    "multinomial several": lambda: drawn(lambda: T([P, P]).multinomial(3)),
    "multinomial replacing": lambda: drawn(lambda: T([P, P]).multinomial(3, True)),
    "multinomial one replacing": lambda: drawn(lambda: T(P).multinomial(1, replacement=True), 12),
    "multinomial double": lambda: drawn(lambda: T(P).double().multinomial(1), 12),
    "Categorical": lambda: drawn(D.Categorical(T(P)).sample, 12),
    "Categorical batch": lambda: drawn(D.Categorical(logits=ramp(2, 2, 4)).sample),
    "Categorical shape": lambda: drawn(lambda: D.Categorical(logits=ramp(2, 4)).sample((3,)), 2),
    "Categorical entropy": lambda: D.Categorical(T([0.0, 0.4, 0.6])).entropy(),
    "Categorical log_prob": lambda: D.Categorical(T([0.0, 0.4, 0.6])).log_prob(T([0, 1])),
    "Categorical unchecked": lambda: D.Categorical(ramp(1, 3).abs()).log_prob(T([1.0])),
    "OneHotCategorical": lambda: drawn(D.OneHotCategorical(T(P)).sample),
    "Multinomial": lambda: drawn(D.Multinomial(4, T(P)).sample, 3),
    "Normal": lambda: drawn(D.Normal(ramp(3), 2.0).sample, 2) + drawn(D.Normal(ramp(3), 2.0).rsample, 2),
    "Normal unchecked": lambda: D.Normal(ramp(2), torch.zeros(2)).sample(),
    "MultivariateNormal": lambda: drawn(D.MultivariateNormal(ramp(2, 2), T([[2.0, 0.5], [0.5, 1.0]])).sample, 3),
    "Bernoulli": lambda: drawn(D.Bernoulli(T(P)).sample),
    "Uniform": lambda: drawn(D.Uniform(T([0.0, 1.0]), T([2.0, 5.0])).sample, 2),
    "Beta": lambda: drawn(D.Beta(T([2.0, 0.5]), T([3.0, 1.5])).sample, 3),
    "Gamma": lambda: drawn(D.Gamma(T([2.0, 0.5]), T([3.0, 1.5])).sample, 3),
    "Exponential": lambda: drawn(D.Exponential(T([2.0, 0.5])).sample, 2),
    "DataLoader": shuffled,
    "RandomSampler": lambda: sampled("RandomSampler", range(6)),
    "RandomSampler replacing": lambda: sampled("RandomSampler", range(6), replacement=True, num_samples=4),
    "SubsetRandomSampler": lambda: sampled("SubsetRandomSampler", range(6)),
    "WeightedRandomSampler": lambda: sampled("WeightedRandomSampler", P, 4),
    "WeightedRandomSampler distinct": lambda: sampled("WeightedRandomSampler", P, 4, False),
    "Linear": lambda: weights(nn.Linear(3, 4)),
    "Conv2d": lambda: weights(nn.Conv2d(2, 3, 2)),
    "ConvTranspose2d": lambda: weights(nn.ConvTranspose2d(2, 3, 2)),
    "LSTM": lambda: weights(nn.LSTM(2, 3)) + weights(nn.GRUCell(2, 3)),
    "Embedding": lambda: weights(nn.Embedding(7, 3)),
    "BatchNorm": lambda: weights(nn.BatchNorm1d(3)) + weights(nn.BatchNorm2d(2, affine=False)),
    "InstanceNorm": lambda: weights(nn.InstanceNorm2d(3, affine=True)),
    "LayerNorm": lambda: weights(nn.LayerNorm(3)) + weights(nn.GroupNorm(1, 3)),
    "xavier": lambda: initialised(nn.init.xavier_uniform_) + initialised(nn.init.xavier_normal_),
    "kaiming": lambda: initialised(nn.init.kaiming_uniform_) + initialised(nn.init.kaiming_normal_),
    "orthogonal wide": lambda: initialised(nn.init.orthogonal_, 4, 64, gain=2),
    "orthogonal tall": lambda: initialised(nn.init.orthogonal_, 64, 4),
    "orthogonal square": lambda: initialised(nn.init.orthogonal_, 8, 8),
    "trunc_normal": lambda: initialised(nn.init.trunc_normal_),
    "SGD": lambda: trained(optim.SGD, lr=0.1, momentum=0.9, dampening=0.2, weight_decay=0.01),
    "Adam": lambda: trained(optim.Adam, lr=0.1, eps=1e-3, weight_decay=0.01),
    "Adam amsgrad": lambda: trained(optim.Adam, lr=0.1, eps=1e-3, amsgrad=True),
    "Adam whole betas": lambda: trained(optim.Adam, lr=0.1, betas=(0, 0.9)),
    "AdamW": lambda: trained(optim.AdamW, lr=0.1, eps=1e-3),
    "Adamax": lambda: trained(optim.Adamax, lr=0.1, eps=1e-3),
    "Adagrad": lambda: trained(optim.Adagrad, lr=0.1),
    "Adadelta": lambda: trained(optim.Adadelta),
    "RMSprop": lambda: trained(optim.RMSprop, eps=1e-3, momentum=0.5, centered=True),
    "ASGD": lambda: trained(optim.ASGD),
    "zero_grad": unused_weight,
    "backward after a step": after_a_step,
    "clip_grad_norm": lambda: clipped(0.5),
    "StepLR": lambda: rates(S.StepLR, 2, 0.5),
    "StepLR with epochs": lambda: rates(S.StepLR, 2, 0.5, epochs=[0, 1, 4, 4, 5, 8, 9]),
    "StepLR reset": lambda: rates(S.StepLR, 2, 0.5, reset=True),
    "MultiStepLR": lambda: rates(S.MultiStepLR, [2, 5], 0.5),
    "ExponentialLR": lambda: rates(S.ExponentialLR, 0.5),
    "ExponentialLR reset": lambda: rates(S.ExponentialLR, 0.5, reset=True),
    "CosineAnnealingLR": lambda: rates(S.CosineAnnealingLR, 5),
    "LambdaLR": lambda: rates(S.LambdaLR, lambda epoch: 1 - epoch / 10),
    "max ties": lambda: [T(TIES).max(1)[1], torch.max(T(TIES), 0)[1], T(TIES).t().max(dim=0, keepdim=True)[1]],
    "min ties": lambda: [T(TIES).min(1)[1], torch.min(T(TIES), -1)[1]],
    "argmax ties": lambda: [T(TIES).argmax(1), torch.argmax(T(TIES), dim=0), T(TIES).argmin(1)],
    "argmax transposed ties": lambda: [T(TIES).t().argmax(0), T(TIES).t().argmax(1), T(TIES).t().max(1)[1]],
    "argmax flat ties": lambda: [T(TIES).argmax(), T(TIES[0]).argmax(), torch.argmin(T(TIES))],
    "argmax long ties": lambda: [torch.zeros(2, n).argmax(1) for n in (2, 3, 4, 5, 18, 70)],
    "integer ties": lambda: [T(TIES).long().max(1)[1], T(TIES).long().argmax(1)],
    "topk ties": lambda: [T(TIES).topk(2)[1], T(TIES).topk(1, largest=False)[1]],
    "sort ties": lambda: [T(TIES).sort()[1], T(TIES * 4).reshape(-1).sort(descending=True)[1]],
    "gradient of max": lambda: [gradient(torch.max, TIES), gradient(lambda x: x.min(), TIES)],
    "gradient of max along": lambda: gradient(lambda x: x.max(1)[0], TIES),
    "gradient of max of two": lambda: [gradient(lambda x: f(x, 2 * x - 1), [1.0, 0.0, 2.0]) for f in (torch.max, torch.min, torch.Tensor.min)],
    "gradient of maximum": lambda: [gradient(lambda x: f(x, 2 * x - 1), [1.0, 0.0, 2.0]) for f in (torch.maximum, torch.minimum)],
    "gradient of clamp": lambda: [gradient(lambda x: x.clamp(0, 1), [0.0, 1.0, 2.0]), gradient(lambda x: x.clamp(min=0), [0.0, 1.0]), gradient(lambda x: x.clamp(max=0), [0.0, 1.0])],
    "gradient at zero": lambda: [gradient(f, [0.0, 0.0]) for f in (F.relu, torch.abs, torch.norm, F.leaky_relu, F.elu, F.hardtanh, F.relu6, lambda x: x.pow(0))],
    "gradient of std": lambda: gradient(torch.std, [1.0, 1.0]),
    "comparison": lambda: [ramp(3) > 0, ramp(3).eq(0), torch.ge(ramp(3), ramp(3)), ramp(3) != 0, torch.isnan(ramp(3)), (ramp(3) > 0).any()],
    "masks add up": lambda: [(ramp(4) > 0) + (ramp(4) > -0.5), 1 - (ramp(4) > 0), (ramp(4) > 0) * 2, (ramp(4) > 0).sum()],
    "masks subtract": lambda: (ramp(4) > -0.5) - (ramp(4) > 0),
    "mask as numpy": lambda: str((ramp(3) > 0).numpy().dtype),
    "not of bytes": lambda: [~torch.ByteTensor([0, 1]), ramp(2)[~torch.ByteTensor([0, 1])]],
    "not of a comparison": lambda: [~(ramp(3) > 0), ramp(3)[~(ramp(3) > 0)], ramp(3)[(ramp(3) > 0) & (ramp(3) < 1)]],
    "bytes as a mask": lambda: [ramp(2).masked_fill(torch.ByteTensor([0, 1]), 5), ramp(2).masked_select(torch.ByteTensor([0, 1])), assigned(ramp(2), torch.ByteTensor([0, 1]), 5), torch.where(torch.ByteTensor([0, 1]), ramp(2), -ramp(2))],
    "bools in a list": lambda: T([True, False]),
    "bools from numpy": lambda: T(np.array([True, False])),
    "any of bytes": lambda: torch.ByteTensor([0, 1]).any(),
    "integer division": lambda: [T([7, -7]) / 2, T([7, -7]) / T([2, -2]), torch.div(T([7, -7]), 2), T([7, -7]).div(2)],
    "integer division in place": lambda: [in_place(T([7, -7]), "div_", 2), in_place(T([7, -7]), "__itruediv__", 2)],
    "number by integers": lambda: 7 / T([2, -2]),
    "bytes by 255": lambda: [torch.ByteTensor([200, 255]) / 255, torch.ByteTensor([200, 255]) / 255.0],
    "floor division": lambda: [T([7, -7]) // 2, T([7.0, -7.0]) // 2],
    "floor division of tensors": lambda: [T([7.0, -7.0]) // T([2.0, 2.0]), T([7, -7]) // T([2, 2])],
    "floor_divide": lambda: torch.floor_divide(T([7, -7]), 2),
    "remainder": lambda: [T([7, -7]) % 3, T([7.0, -7.0]) % -3],
    "integers and a float": lambda: [T([3, -3]) * 0.5, 1.5 * T([3, -3]), T([3, -3]) + 0.5, 2.5 - T([3, -3]), T([3, -3]) - 1.5, T([3, -3]) / 2.5, T([3, -3]).mul(2.5)],
    "integers and a float in place": lambda: [in_place(T([3, -3]), "mul_", 2.5), in_place(T([3, -3]), "__iadd__", 1.5)],
    "integers and a float tensor": lambda: [T([3, -3]) * T(2.5), T(2.5) * T([3, -3])],
    "two scalars": lambda: [T(3) * T(2.5), T(2.5) * T(3), T(3) * 2.5, T(2.5) * T(2.0).double()],
    "masks and a float": lambda: [(ramp(3) > 0) * 0.99, 1.0 - (ramp(3) > 0), (ramp(3) > 0).sum() / 3.0],
    "integers compared with a float": lambda: [(T([0, 1, 2]) > 0.5).long(), (T([0, 1, 2]) >= 0.5).long(), (T([0, 1, 2]) == 1.5).long()],
    "integers to a power": lambda: T([4, 9]) ** 0.5,
    "integers clamped": lambda: T([0, 5]).clamp(0.5, 3.5),
    "full": lambda: [torch.full((2,), 3), torch.full((2,), True), torch.full((2,), 3, dtype=torch.int32)],
    "arange": lambda: [torch.arange(3), torch.arange(0, 1, 0.5), torch.linspace(0, 1, 3)],
    "linspace": lambda: torch.linspace(0, 1).shape[0],
    "round": lambda: T([0.5, 1.5, 2.5, -0.5]).round(),
    "mixed list": lambda: [T([1, 2.5]), T([np.float64(1), 2.0]), T([np.float32(1), 2.0]), T(np.float64(1))],
    "floats as integers": lambda: [torch.LongTensor([1.7, -1.7]), torch.LongTensor(np.array([1, 2]))],
    "tensor of doubles": lambda: [torch.Tensor(np.ones(2)), torch.FloatTensor(np.ones(2, "int64")), torch.FloatTensor([np.ones(2)]), torch.FloatTensor([np.bool_(True)])],
    "list as an index": lambda: [ramp(2, 2)[[[0, 1], [1, 0]]], ramp(2, 2)[[range(2), T([1, 0])]]],
    "gather of a part": lambda: ramp(2, 3).gather(1, T([[0], [2]])),
    "std of one": lambda: [T([1.0]).std(), torch.empty(0).mean(), torch.empty(0).sum()],
    "mean of integers": lambda: T([1, 2]).mean(),
    "mse broadcast": lambda: [F.mse_loss(ramp(3, 1), ramp(3)), F.mse_loss(ramp(3, 1), ramp(3).requires_grad_())],
    "mse of other types": lambda: F.mse_loss(ramp(3), ramp(3).double() + 1),
    "smooth_l1": lambda: [F.smooth_l1_loss(ramp(3, 1), ramp(3) * 3), F.smooth_l1_loss(ramp(3), ramp(3).requires_grad_() * 3)],
    "old reductions": lambda: [F.mse_loss(ramp(3), -ramp(3), size_average=False), F.mse_loss(ramp(3), -ramp(3), reduce=False), F.mse_loss(ramp(3), -ramp(3), reduction="elementwise_mean")],
    "kl_div": lambda: F.kl_div(ramp(2, 3), ramp(2, 3).abs()),
    "kl_div of negatives": lambda: F.kl_div(ramp(2, 3), ramp(2, 3), reduction="sum"),
    "binary_cross_entropy": lambda: F.binary_cross_entropy(T([0.0, 1.0, 0.3]), T([1.0, 0.0, 1.0]), reduction="none"),
    "binary_cross_entropy of a column": lambda: F.binary_cross_entropy(T([[0.2], [0.3]]), T([1.0, 0.0])),
    "cosine_similarity": lambda: F.cosine_similarity(ramp(2, 3) * 1e-5, ramp(2, 3).flip(0) * 1e-5),
    "softmax": lambda: [F.softmax(ramp(2, 3)), F.softmax(ramp(2, 1, 2))],
    "grid_sample": lambda: F.grid_sample(ramp(1, 1, 3, 3), ramp(1, 2, 2, 2)),
    "affine_grid": lambda: F.affine_grid(ramp(1, 2, 3), torch.Size([1, 1, 2, 2])),
    "interpolate": lambda: [F.interpolate(ramp(1, 1, 3, 3), scale_factor=1.5, mode="bilinear"), F.upsample(ramp(1, 1, 2, 2), scale_factor=2, mode="bilinear")],
    "old arguments": lambda: [in_place(ramp(2), "add_", 2, ramp(2)), in_place(ramp(2), "addcmul_", 2, ramp(2), ramp(2)), in_place(ramp(2), "addcdiv_", 2, ramp(2), ramp(2) + 2)],
    "view of a convolution": lambda: F.conv2d(ramp(2, 4, 4, 3).permute(0, 3, 1, 2), ramp(2, 3, 2, 2)).view(2, -1)[:, :3],
    "view of a sum": lambda: (ramp(2, 3).t() + 1).view(-1),
    "view of a copy": lambda: [ramp(2, 3).t().clone().view(-1), ramp(2, 3).t().double().view(-1)],
    "view of a unary": lambda: ramp(2, 3).t().exp().view(-1),
    "view of zeros_like": lambda: torch.zeros_like(ramp(2, 3).t()).view(-1),
}


def plain(value):
    if isinstance(value, torch.Tensor):
        return {"dtype": str(value.dtype)[6:], "shape": list(value.shape), "values": [
            float("%.7g" % x) for x in value.detach().double().reshape(-1).tolist()]}
    if isinstance(value, (list, tuple)):
        return [plain(x) for x in value]
    return value


def probe(name):
    torch.manual_seed(1)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return plain(PROBES[name]())


def probe_all():
    results = {}
    for name in PROBES:
        try:
            results[name] = probe(name)
        except Exception:
            results[name] = None
    return results


if __name__ == "__main__":
    print(json.dumps(probe_all()))
