import pytest

from compat_tests.adapters.gym.helpers import standing_in


@pytest.fixture
def gym():
    """The stand-in, also in the cells that have a real gym."""
    with standing_in() as module:
        yield module


@pytest.fixture
def gym26():
    with standing_in("0.26") as module:
        yield module
