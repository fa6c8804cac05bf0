"""Under a pin, PyTorch gives what that real release gave on an Intel processor."""

import json
import pickle
import runpy

import numpy as np
import pytest

from compat_tests.support import DATA, framework
from gymport.adapters.imports import legacy_imports, restore_imports

torch = framework("torch")
RECORDED = json.loads((DATA / "torch" / "recorded.json").read_text())
# The changes without a remedy, each with the release that made it.
KNOWN = {"sort ties": "1.7.1", "gradient of std": "1.7.1", "topk ties": "1.2.0"}
place = RECORDED["releases"].index


@pytest.fixture
def pin(monkeypatch):
    from gymport.adapters.providers.torch import streams

    monkeypatch.setattr(streams, "_is_intel", lambda: True)
    yield lambda release: legacy_imports(pins={"torch": release})
    restore_imports()


def same(ours, old):
    if isinstance(old, list):
        return isinstance(ours, list) and len(ours) == len(old) and all(map(same, ours, old))
    if isinstance(old, dict):
        alike = isinstance(ours, dict) and all(ours[x] == old[x] for x in ("dtype", "shape"))
        return alike and np.allclose(ours["values"], old["values"], 2e-5, 2e-6, equal_nan=True)
    return ours == (pytest.approx(old) if isinstance(old, float) else old)


@pytest.mark.parametrize("release", RECORDED["releases"])
def test_every_probe_gives_what_the_real_release_gave(pin, release):
    pin(release)
    ours = runpy.run_path(DATA / "torch" / "probes.py")["probe_all"]()
    wrong = {}
    for name, history in RECORDED["from each release on"].items():
        old = [value for first, value in history.items() if place(first) <= place(release)][-1]
        has_remedy = name not in KNOWN or place(release) >= place(KNOWN[name])
        if old is not None and has_remedy and not same(ours[name], old):
            wrong[name] = ours[name], old
    assert not wrong, sorted(wrong)


def test_nothing_stays_behind(pin):
    before = dict(vars(torch.Tensor)), torch.max, torch.nn.functional.dropout
    pin("0.1.12")
    restore_imports()
    assert (dict(vars(torch.Tensor)), torch.max, torch.nn.functional.dropout) == before


def test_a_changed_function_can_be_pickled_and_scripted(pin):
    pin("1.0.1")

    def best(values):
        return torch.max(values, 0)[0]

    assert pickle.loads(pickle.dumps(torch.max)) is torch.max
    assert torch.jit.script(best)(torch.arange(3.0)) == 2


def test_a_shared_optimizer_may_count_its_steps_in_integers(pin):
    pin("1.4.0")
    for kind, names in (
        (torch.optim.Adam, "exp_avg exp_avg_sq"),
        (torch.optim.RMSprop, "square_avg"),
    ):
        weight = torch.nn.Parameter(torch.ones(1))
        optimizer = kind([weight], lr=0.01)
        optimizer.state[weight].update({x: torch.zeros(1) for x in names.split()}, step=0)
        weight.sum().backward()
        optimizer.step()
        assert weight.item() == pytest.approx(0.99 if kind is torch.optim.Adam else 0.9)


# No release before 1.0 can be installed. What follows is what their documentation said.
def test_volatile_cuts_the_graph_until_it_is_switched_off(pin):
    pin("0.3.1")
    from torch.autograd import Variable

    net = torch.nn.Linear(1, 1, bias=False)
    net.weight.data.fill_(2.0)
    target = net(Variable(torch.FloatTensor([[3.0]]), volatile=True))
    assert target.volatile and not (target * net.weight).requires_grad
    target.volatile = False
    (net(Variable(torch.ones(1, 1))) - target).pow(2).sum().backward()
    assert net.weight.grad.tolist() == [[-8]]


def test_elements_and_sums_are_numbers_or_have_one_axis(pin):
    pin("0.3.1")
    from torch.autograd import Variable

    action = Variable(torch.FloatTensor([[0.1, 0.9]]), volatile=True).max(1)[1].data[0]
    assert isinstance(action, int) and action == 1
    assert 100.0 * torch.LongTensor([1, 1]).sum() / 8 == 25
    assert torch.sqrt(torch.ones(4).sum()).tolist() == [2]
    assert (torch.ones(2) - torch.ones(2).mean()).tolist() == [0, 0]
    assert torch.LongTensor([[3]])[0].data[0] == torch.LongTensor([3])[0].data[0] == 3
    weights = Variable(torch.ones(2), requires_grad=True)
    assert torch.cat([weights.sum(), weights[0]]).data.numpy().tolist() == [2, 1]
    column, row = torch.FloatTensor([[1], [2]]), torch.FloatTensor([1, 2])
    assert torch.nn.functional.smooth_l1_loss(column, row).data[0] == 0


def test_the_first_releases_keep_axes_pair_elements_and_reinforce(pin):
    pin("0.1.12")
    assert torch.ones(2, 3).max(1)[0].shape == torch.ones(2, 3).sum(1).shape == (2, 1)
    assert (torch.ones(2, 1) + torch.ones(2)).shape == (2, 1)
    chances = torch.tensor([[0.25, 0.75]], requires_grad=True)
    action = chances.multinomial()
    action.reinforce(3.0)
    torch.autograd.backward([action], [None])
    chosen = action[0, 0]
    assert chances.grad[0, chosen] == pytest.approx(-3 / chances.data[0, chosen], rel=1e-4)
    assert chances.grad[0, 1 - chosen] == 0
