"""Advice for a program that was given the wrong release of gym."""

import traceback

from ...hook.settings import gym_api


def hint(error: BaseException) -> str | None:
    """Advice, if this error comes from expecting another release's results."""
    text = str(error)
    if not (isinstance(error, ValueError | TypeError) and "unpack" in text):
        return None
    lines = "".join(frame.line or "" for frame in traceback.extract_tb(error.__traceback__)[-1:])
    if gym_api() == "0.26":
        wanted = "0.21" if "too many values to unpack (expected 4" in text else None
    else:
        wanted = "0.26" if "expected 5, got 4" in text or ".reset(" in lines else None
    return wanted and (
        f"The stand-in answers as gym {gym_api()}. If this line was written for gym {wanted}, "
        f'run with --gym-api {wanted}, or call legacy_imports(gym_api="{wanted}").'
    )
