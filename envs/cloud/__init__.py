"""CloudArena: cut a cloud account's bill and its security risk, through fog and outages."""

from .. import registry


def register() -> None:
    # The envs check call order and keep time themselves. With no wrapper around them,
    # `env.phase = 3` and `env.action_masks()` reach the env on every version of Gymnasium.
    registry.register(
        "CloudArena-v0",
        "Cut a cloud account's cost and risk; the original rules, quirks included",
        f"{__name__}.env:OriginalCloudArenaEnv",
        order_enforce=False,
        disable_env_checker=True,
        nondeterministic=True,  # Its steps draw from a running counter, not from the seed.
    )
    registry.register(
        "CloudArena-v1",
        "Cut a cloud account's cost and risk; six phases, five bosses, exact action masks",
        f"{__name__}.env:CloudArenaEnv",
        f"{__name__}.vector:CloudArenaVectorEnv",
        order_enforce=False,
        disable_env_checker=True,
    )
