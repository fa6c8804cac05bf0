from typing import Any

from theano import config

cuda_available = cuda_enabled = False


def use(device: str, *args: Any, **kwargs: Any) -> None:
    config.device = device
