"""Policy-space response oracles: each side's population grows by responses to the other's mix."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gymport.envs.errors import UsageError
from gymport.envs.platoon.settings import platoon_settings
from gymport.envs.settings import whole_number

from .. import tables
from ..duel import MAX_EPISODES
from ..statistics import Estimate
from .folders import PLAN, Folder, damaged, read_json, study_folder
from .populations import MAX_ROUNDS, Populations, Weights, checked_method
from .settings import all_settings, given_settings
from .training import MAX_SEED

DEFAULT_STEPS = 500_000
DEFAULT_METHOD: dict[str, Any] = {"explore": 0.5, "alternate": True}
# Each response goes on from the last, and has to keep trying moves against each new mixture.
STEADY_ENTROPY = {"entropy_coef_decay": 1.0}


@dataclass(frozen=True)
class PsroResult:
    """`weights` has each seat's final mixture, and `value` the defender's return between the two.

    `gaps` has, for each round, what its two responses gained over the mixtures before it.
    """

    folder: Path
    weights: Weights
    value: float
    gaps: list[Estimate]

    def summary(self) -> dict[str, Any]:
        """What `gymport psro --json` prints."""
        gaps = [gap.as_record() for gap in self.gaps]
        return {"folder": str(self.folder), "value": self.value, **self.weights, "gaps": gaps}

    def __str__(self) -> str:
        rounds = [[str(n), label] for n, label in enumerate(tables.labels(self.gaps), 1)]
        members = [
            [role, name, f"{weight:.3f}"]
            for role, weights in self.weights.items()
            for name, weight in weights.items()
        ]
        gaps = tables.as_text("Gap by round, with 95% intervals", [["round", "gap"], *rounds])
        title = f"Mixtures in {self.folder}, between which the defender gets {self.value:.4g}"
        return f"{gaps}\n\n{tables.as_text(title, [['seat', 'policy', 'weight'], *members], 2)}"


def psro(
    id: str,
    out: Folder | None = None,
    *,
    rounds: int | None = None,
    steps: int | None = None,
    episodes: int = 1000,
    explore: float | None = None,
    alternate: bool | None = None,
    seed: int = 0,
    env_config: Mapping[str, Any] | None = None,
    config: Mapping[str, Any] | None = None,
    resume: bool = False,
    progress: bool = False,
) -> PsroResult:
    """Grow both populations for `rounds` rounds, as `gymport psro` does.

    Each response trains for `steps`, with the PPO settings in `config`. In the share `explore` of
    its episodes it meets any of the other side's responses so far. With `alternate`, the attacker
    responds to a mixture that may already hold the round's defender. With `resume`, a run that is
    already in `out` is continued, provided that it has these settings.
    """
    settings = platoon_settings(id, env_config)
    settings.require_attacker()
    seed = whole_number("seed", seed, 0, MAX_SEED)
    episodes = whole_number("episodes", episodes, 2, MAX_EPISODES)
    if rounds is not None:
        rounds = whole_number("rounds", rounds, 1, MAX_ROUNDS)
    # A response that draws its moves is harder to predict, and the next one goes on from it.
    ppo = {"steps": DEFAULT_STEPS, "sample_actions": True, **(config or {})}
    ppo = given_settings(settings, ppo, steps)
    plan = {"command": "psro", "game": settings.id, "env_config": settings.config, "seed": seed}
    plan |= {"episodes": episodes, "ppo": ppo}
    method = {"explore": explore, "alternate": alternate}
    asked = {name: given for name, given in method.items() if given is not None}
    method = checked_method(DEFAULT_METHOD | asked)
    plan |= {name: method[name] for name in asked}
    defaults = method | {"responses": all_settings(settings, STEADY_ENTROPY | ppo)}
    with study_folder(out, plan, defaults, resume) as study:
        populations = Populations(study, settings, progress)
        weights, value = populations.grow(rounds)
        return PsroResult(study.folder, weights, value, populations.gaps)


def resume_psro(folder: Folder, rounds: int | None = None, progress: bool = False) -> PsroResult:
    """Continue a run with its stored settings, to `rounds` rounds in all."""
    path = Path(folder, PLAN)
    plan = read_json(path) if path.is_file() else {}
    if plan.get("command") != "psro":
        raise UsageError(f"{folder} is not a folder of gymport psro.")
    try:
        stored = {name: plan[name] for name in ("episodes", "seed", "env_config")}
        id, config = plan["game"], dict(plan["ppo"])
    except (LookupError, TypeError, ValueError) as error:
        raise damaged(path, error) from error
    return psro(id, folder, rounds=rounds, config=config, resume=True, progress=progress, **stored)
