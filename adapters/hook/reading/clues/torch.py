"""The clues to PyTorch."""

import ast
from collections.abc import Iterator

from ..source import Source
from .reader import Reader, under

_OLD_ARGUMENTS = "the old arguments of addcmul_ or addcdiv_"
_INITIALISERS = "constant normal orthogonal uniform xavier_normal xavier_uniform kaiming_normal"


def _signs_in(node: ast.AST, source: Source) -> Iterator[str]:
    if not any(name.partition(".")[0] == "torch" for name in source.aliases.values()):
        return
    match node:
        case ast.Attribute(_, "_grad", ast.Store()):
            yield "._grad"
        case ast.keyword("volatile" | "weights_only" | "keepdim" as name):
            yield f"{name}="
        case ast.Call(ast.Attribute(_, "addcmul_" | "addcdiv_"), [_, _, _]):
            yield _OLD_ARGUMENTS
        case ast.Call(ast.Attribute(_, "item"), []):
            yield ".item()"
        case ast.Call(ast.Attribute(_, "reinforce"), [_]):
            yield ".reinforce()"
        case ast.Call(ast.Attribute(_, "multinomial"), [], []):
            yield ".multinomial()"


TORCH = Reader(
    "torch",
    firm={
        ">=2": under("torch", "compile func set_default_device"),
        ">=1.9": under("torch", "inference_mode"),
        ">=0.4": under("torch", "no_grad tensor device set_grad_enabled"),
    },
    hints={
        ">=2.4": ["weights_only=", "torch.amp.GradScaler"],
        ">=1.12": under("torch", "backends.mps set_float32_matmul_precision"),
        ">=1.8": under("torch", "linalg use_deterministic_algorithms"),
        ">=1.7": under("torch", "clip maximum minimum nn.SiLU"),
        ">=1.2": under("torch", "bool BoolTensor optim.AdamW nn.Flatten"),
        ">=1.1": under("torch", "utils.tensorboard nn.Identity nn.functional.one_hot"),
        ">=0.4": [".item()", "torch.nn.utils.clip_grad_norm_"],
        ">=0.3": ["torch.distributions"],
        ">=0.2": ["keepdim="],
        "<0.3": [".reinforce()"],
        "<0.4": ["volatile=", ".multinomial()"],
        "<1.2": under("torch", "btrifact btrisolve gesv potrf potri potrs trtrs"),
        "<1.13": under("torch", "eig gels lstsq matrix_rank solve"),
        "<2": [
            *under("torch", "symeig _six autograd.Variable nn.utils.clip_grad_norm"),
            *under("torch.nn.init", _INITIALISERS),
            "._grad",
            _OLD_ARGUMENTS,
        ],
    },
    kinds=(ast.Attribute, ast.keyword, ast.Call),
    signs_in=_signs_in,
)
