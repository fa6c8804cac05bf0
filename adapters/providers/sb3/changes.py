"""How Stable-Baselines3 has changed. Nothing is undone that the installed release still does."""

from collections.abc import Callable
from typing import Any

from ...hook.changes import Change
from ...hook.patches import Patches
from ...hook.stack import release_key


def _change(release: str, summary: str, remedy: str | None, *met_by: str) -> Change:
    """`remedy` names a function of `restoring`."""
    undo = _calling(remedy, release) if remedy else None
    return Change("stable-baselines3", release, summary, undo, has_remedy=bool(undo), met_by=met_by)


def _calling(name: str, release: str) -> Callable[[Patches], None]:
    def undo(patches: Patches) -> None:
        def restore(sb3: Any) -> None:
            if release_key(sb3.__version__) >= release_key(release):
                from . import restoring

                getattr(restoring, name)(patches)

        patches.after_import("stable_baselines3", restore)

    return undo


_ON_POLICY, _OFF_POLICY = ("*A2C", "*PPO"), ("*DDPG", "*DQN", "*SAC", "*TD3")
CHANGES = (
    _change(
        "0.11",
        "TD3 counts its `policy_delay` on through all rounds of training. Each round began anew.",
        "delay_from_each_round",
        "*TD3",
    ),
    _change(
        "1.1",
        "A replay buffer bootstraps at a time limit, which it took for a real end.",
        "limit_ends_in_buffers",
        *_OFF_POLICY,
    ),
    _change(
        "1.1",
        "PPO checks `target_kl` at each minibatch with another estimate, and not after each epoch.",
        None,
        "target_kl",
    ),
    _change(
        "1.2",
        "`VecNormalize.reset` counts the observation. It counted a return of zero.",
        "reset_counts_a_return",
        "*VecNormalize",
    ),
    _change(
        "1.4",
        "A2C and PPO bootstrap at a time limit, and no longer draw an action for the last value.",
        "limit_ends_in_rollouts",
        *_ON_POLICY,
    ),
    _change(
        "1.6",
        "The actor and the critic of SAC, TD3 and DDPG have a feature extractor each. They shared.",
        "shared_extractors",
        *_OFF_POLICY,
    ),
    _change(
        "1.8",
        "The numbers in a `net_arch` list make two networks. They made shared layers.",
        "shared_layers",
    ),
    _change(
        "2.0",
        "`make_vec_env` without a seed draws one from `np.random`.",
        "no_seed_unasked",
        "*make_vec_env",
        "*make_atari_env",
    ),
    _change(
        "2.3",
        "DQN starts to learn after 100 steps, not 50,000. TD3 and DDPG learn at each step from 256 "
        "samples, not after each episode from 100.",
        "old_defaults",
        *_OFF_POLICY,
    ),
    _change(
        "2.4",
        "PPO with `use_sde` no longer draws new noise for each minibatch.",
        "noise_for_each_batch",
        "use_sde",
    ),
)
