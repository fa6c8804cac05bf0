"""Old PyTorch: the removed functions, and what any release before 2 allows."""

import pickle

import numpy as np
import pytest

from compat_tests.support import framework, run_gymport
from gymport.adapters.imports import legacy_imports, restore_imports

torch = framework("torch")
close = torch.testing.assert_close


@pytest.fixture(autouse=True)
def old_imports():
    torch.manual_seed(0)
    legacy_imports()
    yield
    restore_imports()


def positive_definite():
    root = torch.randn(3, 3, dtype=torch.float64)
    return root @ root.T + torch.eye(3)


@pytest.mark.parametrize("name", ["lstsq", "gels"])
def test_least_squares_takes_the_targets_first_and_appends_the_residuals(name):
    A, B = torch.randn(6, 3).double(), torch.randn(6, 2).double()
    solution, factors = getattr(torch, name)(B, A)
    expected, residuals, *_ = np.linalg.lstsq(A.numpy(), B.numpy(), rcond=None)
    np.testing.assert_allclose(solution[:3], expected)
    np.testing.assert_allclose(solution[3:].square().sum(0), residuals)
    assert factors.shape == A.shape


def test_least_squares_of_a_wide_matrix_is_the_shortest_solution():
    A, b = torch.randn(2, 4).double(), torch.randn(2).double()
    close(b.lstsq(A).solution, torch.linalg.pinv(A) @ b[:, None])


def test_a_singular_system_raises_what_programs_catch():
    for function in torch.lstsq, torch.gesv:
        with pytest.raises(RuntimeError):
            function(torch.ones(3, 1), torch.zeros(3, 3))


def test_the_solvers_take_the_right_hand_side_first():
    A, b = positive_definite(), torch.randn(3, 2).double()
    upper = torch.potrf(A)
    close(upper.T @ upper, A)
    close(A @ torch.gesv(b, A)[0], b)
    close(A @ torch.solve(b, A).solution, b)
    close(A @ torch.potrs(b, upper), b)
    close(torch.potri(upper), A.inverse())
    close(upper.T @ torch.trtrs(b, upper, transpose=True)[0], b)
    close(A @ b[None, :, 0].btrisolve(*A[None].btrifact())[0], b[:, 0])


def test_symeig_reads_the_upper_triangle():
    A = positive_definite()
    values, vectors = torch.symeig(A.triu(), eigenvectors=True)
    close(vectors @ values.diag() @ vectors.T, A)
    assert A.symeig().eigenvectors.numel() == 0


def test_eig_gives_real_pairs():
    A = torch.tensor([[1.0, -2.0], [2.0, 1.0]])
    values, vectors = torch.eig(A, True)
    close(values, torch.tensor([[1.0, 2.0], [1.0, -2.0]]))
    vector = torch.complex(*vectors.T)
    close(A.cfloat() @ vector, (1 + 2j) * vector)


def test_out_is_filled():
    out = torch.empty(0).double(), torch.empty(0).double()
    A = positive_definite()
    torch.symeig(A, True, out=out)
    close(out[0], torch.linalg.eigvalsh(A))


def shared_gradients_after_two_steps():
    """As in A3C: the shared model takes the worker's gradient tensor once."""
    worker, shared = torch.nn.Linear(1, 1, bias=False), torch.nn.Linear(1, 1, bias=False)
    optimizer = torch.optim.SGD(shared.parameters(), 0.1)
    for _ in range(2):
        optimizer.zero_grad()
        worker(torch.ones(1)).backward()
        if shared.weight.grad is None:
            shared.weight._grad = worker.weight.grad
    return shared.weight.grad.item()


def test_torch1_keeps_the_gradient_tensors_and_is_undone():
    assert shared_gradients_after_two_steps() == 2
    legacy_imports(torch1=True)
    assert shared_gradients_after_two_steps() == 1
    restore_imports()
    assert shared_gradients_after_two_steps() == 2
    assert not hasattr(torch, "gesv")


def test_torch1_backpropagates_after_a_step():
    legacy_imports(torch1=True)
    critic, action = torch.nn.Linear(1, 1), torch.ones(1, 1, requires_grad=True)
    value = critic(action).sum()
    critic(torch.ones(1, 1)).sum().backward()
    torch.optim.Adam(critic.parameters(), 0.1).step()
    value.backward()
    close(action.grad, critic.weight.detach())


def test_torch1_takes_the_spellings_of_version_0_3():
    legacy_imports(torch1=True)
    x = torch.tensor([1.0, 2.0], requires_grad=True)
    assert x[1 - (x > 1)].tolist() == [1.0]
    assert x.masked_fill(torch.ByteTensor([1, 0]), 0).tolist() == [0.0, 2.0]
    assert torch.tensor([[0.0, 1.0]]).multinomial().tolist() == [[1]]
    assert torch.distributions.Normal(0.0, 0.0).sample() == 0


def test_load_stays_safe(tmp_path):
    legacy_imports(torch1=True)
    torch.save(torch.nn.Linear(1, 1), tmp_path / "whole.pt")
    with pytest.raises(pickle.UnpicklingError):
        torch.load(tmp_path / "whole.pt")


def test_six_is_back():
    from torch._six import inf

    assert inf == float("inf")


def test_a_pin_in_the_project_is_enough(tmp_path):
    restore_imports()
    (tmp_path / "train.py").write_text("import torch\nprint(torch.zeros(1, 4).max(1)[1].item())\n")
    (tmp_path / "requirements.txt").write_text("torch==1.0.1\n")
    assert run_gymport("run", "train.py", cwd=tmp_path).stdout == "3\n"


def test_the_first_item_of_a_loss_is_its_number(tmp_path):
    (tmp_path / "train.py").write_text("import torch\nprint(torch.ones(3).sum().data[0])\n")
    assert run_gymport("run", "train.py", cwd=tmp_path).stdout == "3.0\n"
