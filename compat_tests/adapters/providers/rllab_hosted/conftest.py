import pytest

from compat_tests.adapters.providers.rllab_hosted.project import copy_project


@pytest.fixture
def project(tmp_path):
    """The space in its path would break the command that rllab makes."""
    return copy_project(tmp_path / "my project")
