"""On any installed release, a line gives what it gave on the pinned one."""

import pytest

from .old_lines import assert_as_recorded, pinned


@pytest.mark.parametrize(
    "library, release", [("numpy", "1.11.3"), ("numpy", "1.19.5"), ("scipy", "1.0.1")]
)
def test_lines_give_what_they_gave(library, release):
    assert_as_recorded(library, release)


def test_choice_with_a_float_as_its_size_draws_once():
    """The items are those of the real NumPy 1.10.4."""
    with pinned(numpy="1.10.4") as outcome:
        drawn = outcome("np.random.RandomState(0).choice(200, 20.0, replace=False)[:3].tolist()")
        assert drawn == outcome("[18, 170, 107]")
