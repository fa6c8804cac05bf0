"""The learners of a run, each with its envs: alone, on a curriculum, in a seat, or in self-play."""

from typing import Any

import numpy as np

from gymport.common.sides import ROLES, other_role
from gymport.envs.cloud.phases import LAST_PHASE

from ..games.opening import Game
from ..ppo import PPOConfig
from ..ppo.batches import EnvBatch
from ..ppo.learner import Learner
from ..ppo.policy import TrainedPolicy
from ..ppo.rollouts import Collector, Episodes, first_episodes
from ..ppo.weights import SOLO, build_actor
from ..run_folder.defaults import curriculum_settings, has_curriculum, seat_config
from ..run_folder.plan import Plan, game_of
from .environments import training_batch, validation_batch
from .seats import Pool, SeatBatch
from .teams import TeamBatch, side_batch

# The win rate that earns a promotion is taken over at least this many episodes.
PROMOTION_EPISODES = 200
_WEIGHTS, _ACTIONS, _TRAINING, _VALIDATION = range(4)


def _seed(plan: Plan, *purpose: int) -> int:
    """Env i is seeded `seed + i`, so runs 0 and 1 would otherwise share nearly all episodes."""
    return int(np.random.SeedSequence(plan.seed, spawn_key=purpose).generate_state(1)[0] // 2)


def _means(prefix: str, episodes: Episodes) -> dict[str, Any]:
    columns: dict[str, Any] = {"return": episodes.returns, "length": episodes.lengths}
    if episodes.wins:
        columns["win_rate"] = episodes.wins
    return {f"{prefix}_{name}": float(np.mean(x)) if x else None for name, x in columns.items()}


class Side:
    """One learner, the envs that it trains in and those that it is validated in."""

    def __init__(
        self,
        plan: Plan,
        config: PPOConfig,
        envs: EnvBatch,
        validation: tuple[EnvBatch | None, int],
        device: Any,
        number: int = 0,
    ) -> None:
        self.plan, self.envs, self._number = plan, envs, number
        self.validation_envs, self._validation_steps = validation
        seed = _seed(plan, _WEIGHTS, number)
        self.learner = Learner(envs.observation_space, envs.action_space, config, seed, device)
        self.policy = TrainedPolicy(self.learner.actor, config.sample_actions)
        self._episode_count, self._recent = 0, Episodes()
        self._losses: dict[str, float] = {}

    def start(self) -> None:
        """Begin new episodes, on random streams that this run has not used before."""
        moment = self._number, self.learner.updates
        self.learner.rng = np.random.default_rng(_seed(self.plan, _ACTIONS, *moment))
        self._collector = Collector(self.envs, self.learner, _seed(self.plan, _TRAINING, *moment))

    def advance(self, remaining: float) -> Episodes:
        rollout, episodes = self._collector.collect()
        self._losses = self.learner.learn(rollout, remaining)
        self._recent.extend(episodes)
        return episodes

    def report(self) -> dict[str, Any]:
        """Training since the last report, then the same validation episodes as every time."""
        recent, self._recent = self._recent, Episodes()
        self._episode_count += len(recent.returns)
        row = {"episodes": self._episode_count} | _means("train", recent)
        if self.validation_envs is not None:
            seed, actor, sample = (
                _seed(self.plan, _VALIDATION),
                self.policy.actor,
                self.policy.sample,
            )
            played = first_episodes(
                self.validation_envs, actor, seed, sample, self._validation_steps
            )
            row |= _means("validation", played)
        return row | self._losses

    def state_dict(self) -> dict[str, Any]:
        return {"learner": self.learner.state_dict(), "episodes": self._episode_count}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.learner.load_state_dict(state["learner"])
        self._episode_count = state["episodes"]

    def close(self) -> None:
        self.envs.close()
        if self.validation_envs is not None:
            self.validation_envs.close()


class CurriculumSide(Side):
    """Starts at phase 0, and moves up whenever it wins often enough."""

    def __init__(self, plan: Plan, device: Any) -> None:
        self.phase = 0
        self._wins: list[bool] = []
        super().__init__(plan, plan.ppo, self._envs(plan), validation_batch(plan), device)

    def advance(self, remaining: float) -> Episodes:
        episodes = super().advance(remaining)
        self._wins += episodes.wins
        # Wins come sooner than losses, so a few early episodes would flatter the policy.
        if len(self._wins) >= max(PROMOTION_EPISODES, 2 * self.envs.num_envs):
            rate, self._wins = np.mean(self._wins), []
            if rate >= self.plan.ppo.promotion_win_rate and self.phase < LAST_PHASE:
                self._enter(self.phase + 1)
                self.start()
        return episodes

    def report(self) -> dict[str, Any]:
        return {"phase": self.phase} | super().report()

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"phase": self.phase}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        super().load_state_dict(state)
        self._enter(state["phase"])

    def _enter(self, phase: int) -> None:
        self.envs.close()
        self.phase = phase
        self.envs = self._envs(self.plan)

    def _envs(self, plan: Plan) -> EnvBatch:
        return training_batch(plan, curriculum_settings(plan.core_id, plan.env, self.phase))


class SelfPlaySide(Side):
    """Trains against the other side's pool, and is validated against its present policy."""

    def __init__(self, plan: Plan, game: Game, role: str, device: Any) -> None:
        config = seat_config(plan.ppo, game, role)
        self._seat = _seat(plan, game, role, config.num_trajectories)
        count = config.num_episodes_validate if role == "defender" else 0
        self._trial = _seat(plan, game, role, count) if count else None
        validation = self._trial, self._seat.most_steps
        super().__init__(plan, config, self._seat, validation, device, ROLES.index(role))

    def face(self, rival: "SelfPlaySide") -> None:
        self.pool = Pool(rival.learner.actor, self._seat.num_envs)
        self._seat.face(self.pool)
        if self._trial is not None:
            self._trial.face(rival.policy)

    def advance(self, remaining: float) -> Episodes:
        if self.learner.updates % self.plan.ppo.snapshot_every == 0 or not self.pool.past:
            self.pool.add_snapshot()
        self.pool.draw()
        return super().advance(remaining)

    def report(self) -> dict[str, Any]:
        return super().report() | {"pool_size": len(self.pool.past)}

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"pool": [actor.state_dict() for actor in self.pool.past]}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        super().load_state_dict(state)
        blueprint, device = self.pool.present.blueprint, self.learner.device
        self.pool.past = [
            build_actor(blueprint, one, "the pool").to(device) for one in state["pool"]
        ]


def _seat(plan: Plan, game: Game, role: str, count: int) -> SeatBatch | TeamBatch:
    from ..lookup import find_policy
    from ..mixtures import as_policy

    limit = {name: x for name, x in plan.env.items() if name == "max_episode_steps"}
    envs = side_batch(game, role, count, plan.ppo.memory, **limit)
    if plan.opponent not in (None, "uniform"):
        envs.face(as_policy(plan.opponent, lambda name: find_policy(name, game, other_role(role))))
    return envs


def make_sides(plan: Plan, device: Any) -> dict[str, Side]:
    """By role. The first is the one whose validation ranks the checkpoints."""
    config = plan.ppo
    if plan.self_play:
        game = game_of(plan.target, plan.env)
        defender, attacker = (SelfPlaySide(plan, game, role, device) for role in ROLES)
        defender.face(attacker)
        attacker.face(defender)
        return {"defender": defender, "attacker": attacker}
    if plan.role is not None:
        game, count = game_of(plan.target, plan.env), config.num_episodes_validate
        envs = _seat(plan, game, plan.role, config.num_trajectories)
        trial = _seat(plan, game, plan.role, count) if count else None
        return {plan.role: Side(plan, config, envs, (trial, envs.most_steps), device)}
    if has_curriculum(plan.core_id, plan.env):
        return {SOLO: CurriculumSide(plan, device)}
    return {
        SOLO: Side(plan, config, training_batch(plan, plan.env), validation_batch(plan), device)
    }
