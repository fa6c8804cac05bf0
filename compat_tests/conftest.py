import importlib.util
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from compat_tests.support import required_frameworks
from gymport.adapters.imports import restore_imports

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"
# A shell's background job ignores Ctrl-C, and so would the processes that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    missing = [name for name in required_frameworks() if importlib.util.find_spec(name) is None]
    if missing:
        raise pytest.UsageError(f"This cell is there for {', '.join(missing)}: not installed.")


@pytest.fixture(autouse=True, scope="module")
def old_names_stay_in_their_test_file():
    """Loading a user's file turns the old module names on for the process and its children."""
    yield
    restore_imports()
