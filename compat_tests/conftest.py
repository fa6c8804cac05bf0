import importlib.util
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from compat_tests import isolated
from compat_tests.skips import Outcomes
from compat_tests.support import required_frameworks
from gymport.adapters.hook.loans import Hold
from gymport.adapters.imports import restore_imports

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"
# Or a stray call would start a Ray with its defaults, which ask the clouds' metadata services.
os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"
os.environ.pop("RAY_ADDRESS", None)
os.environ.update(WANDB_MODE="offline", WANDB_ERROR_REPORTING="false")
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


def pytest_configure(config):
    config.pluginmanager.register(Outcomes())


def pytest_sessionstart(session):
    if os.environ.get("TOX_ENV_NAME") == "hosted":
        clone = os.environ.get("GYMPORT_RLLAB_CLONE")
        if not (clone and os.path.isdir(os.path.join(clone, "rllab", "algos"))):
            raise pytest.UsageError(
                "Set GYMPORT_RLLAB_CLONE to a clone of rll/rllab for this cell."
            )
    missing = [name for name in required_frameworks() if importlib.util.find_spec(name) is None]
    if missing:
        raise pytest.UsageError(f"This cell is there for {', '.join(missing)}: not installed.")


@pytest.fixture(autouse=True, scope="module")
def old_names_stay_in_their_test_file():
    """A test may call `legacy_imports`, or leave a console of named code open."""
    yield
    Hold.debt = None
    restore_imports()


@pytest.fixture(scope="session")
def may_start_ray(pytestconfig):
    """Ray reads the command line of every process that it can see."""
    named = any("ray" in word and ".py" in word for word in pytestconfig.args)
    if isolated.VARIABLE not in os.environ and not named:
        pytest.skip("Ray's tests need private namespaces, or their file named on the command line")
