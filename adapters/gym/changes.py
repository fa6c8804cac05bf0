"""How gym has changed between releases. The stand-in asks `release.had(CHANGE)`.

Releases that PyPI does not offer, such as 0.10.6, count as the one before them.
"""

from ..hook.changes import Change

CHANGES: list[Change] = []
_BOX2D = ("LunarLander*", "BipedalWalker*")
_MUJOCO = "Ant HalfCheetah Hopper Humanoid Inverted Pusher Reacher Swimmer Walker2d"
MUJOCO_V4 = tuple(f"{task}*-v4" for task in _MUJOCO.split())
_CLASSIC = ("CartPole*", "MountainCar*", "Pendulum*", "Acrobot*", "*.classic_control*")


def _change(release: str, summary: str, *met_by: str, since: str | None = None) -> Change:
    CHANGES.append(Change("gym", release, summary, since=since, met_by=met_by))
    return CHANGES[-1]


# Spaces
SHARED_STREAM = _change(
    "0.11.0", "Each space has a generator of its own. All shared one, which began at seed 0."
)
PLAIN_SPACE_SEED = _change("0.12.4", "`space.seed(n)` hashes the seed. It gave `RandomState(n)`.")
SAME_SEED_FOR_PARTS = _change(
    "0.20.0", "`Tuple` and `Dict` derive a seed for each part. All parts got the same one."
)
WIDE_SEEDS_FOR_PARTS = _change(
    "0.25.2", "`Tuple` and `Dict` draw 31 bits for each part's seed, not 63.", since="0.20.0"
)
BOX_FLOAT64 = _change("0.9.6", "A `Box` without a dtype is float32. It was float64.")
BOX_GUESSES_BYTES = _change(
    "0.12.1", "A `Box` up to 255 without a dtype is float32. It was uint8.", since="0.9.6"
)
BOX_TOP_WRAPS = _change(
    "0.11.0", "An integer `Box` can draw up to its dtype's limit. That wrapped.", since="0.9.6"
)
BOX_CUTS_TO_ZERO = _change("0.15.4", "An integer `Box` rounds its draws down, not towards zero.")
BOX_CAP_NEGATED = _change(
    "0.15.6", "A `Box` with only an upper bound draws below it, not below minus it.", since="0.13.1"
)
DISCRETE_SHAPE = _change("0.9.6", "A `Discrete` has the shape `()`, not `(n,)`.", since="0.9.5")
PAIRS = _change(
    "0.9.6", "`MultiDiscrete` takes counts and draws arrays. It took pairs and drew lists."
)
PAIRS_ROUNDED = _change("0.7.3", "`MultiDiscrete` draws evenly. Its two ends were half as likely.")
COUNTS_INT8 = _change("0.10.11", "`MultiDiscrete` is no longer int8.", since="0.9.6")
COUNTS_UINT32 = _change("0.12.1", "`MultiDiscrete` is int64. It was uint32.", since="0.10.11")
BITS_FROM_INTEGERS = _change("0.12.1", "`MultiBinary` draws bytes. It drew an integer for a bit.")
BITS_INT64 = _change("0.9.6", "`MultiBinary` is int8. It was int64.")
DICT_ALWAYS_SORTED = _change("0.10.8", "`Dict` keeps the order of an `OrderedDict`. It sorted it.")
FLAT_FLOAT32 = _change("0.18.0", "`flatten` keeps a space's dtype. It gave float32.")
FLAT_COUNTS = _change("0.20.0", "`flatten` makes a `MultiDiscrete` one-hot. It kept the numbers.")

# make and the wrappers
NO_TIME_LIMIT = _change("0.7.4", "`make` adds the time limit. Only a monitor enforced it.")
UNMARKED_LIMIT = _change("0.12.4", "A time limit sets `TimeLimit.truncated` in the info.")
UNMARKED_END = _change(
    "0.25.2", "A real end also sets `TimeLimit.truncated`, to False.", since="0.25.0"
)
BARE_ENV = _change("0.21.0", "`make` wraps an env that has no time limit. It gave the env itself.")
STATISTICS_FLOAT64 = _change(
    "0.19.0", "`RecordEpisodeStatistics` sums in float32.", "*RecordEpisodeStatistics"
)
FIRE_AT_RESET = _change(
    "0.15.4", "`AtariPreprocessing` no longer presses FIRE at a reset.", "*AtariPreprocessing"
)
SCREENS_SWAPPED = _change(
    "0.17.2", "`AtariPreprocessing` keeps its two screens the other way round.", "*AtariPrep*"
)

# Envs
FLOAT64_OBSERVATIONS = _change(
    "0.20.0",
    "Classic control and BipedalWalker observe in float32, and Acrobot and MountainCarContinuous "
    "round their state to it. They used float64.",
    *_CLASSIC,
    "BipedalWalker*",
)
RESET_WHEN_BUILT = _change(
    "0.21.0",
    "Box2D's envs, Blackjack and the mountain cars wait for `reset()`. They reset when built.",
    *_BOX2D,
    "Blackjack*",
    "MountainCar*",
)
CARS_START_ANYWHERE = _change(
    "0.25.1", "The mountain cars start below -0.4 again, not 0.4.", "MountainCar*", since="0.25.0"
)
CARTPOLE_PRODUCTS = _change(
    "0.17.2", "CartPole squares before it multiplies, which changes the last bit.", "CartPole*"
)
PENDULUM_CLIPS_LATE = _change(
    "0.21.0", "Pendulum clips its speed before the angle moves, not after.", "Pendulum*"
)
TAXI_STARTS_SHIFTED = _change("0.7.2", "Taxi's first states are no longer off by one.", "Taxi*")
TAXI_KEEPS_PASSENGER = _change(
    "0.10.11", "Taxi's passenger leaves the taxi at the last drop-off.", "Taxi*"
)
TAXI_LACKS_WALL = _change("0.15.3", "Taxi's map has one more wall.", "Taxi*")
TAXI_WITHOUT_MASK = _change("0.25.0", "Taxi's info has an `action_mask`.", "Taxi*")
BLACKJACK_INTEGERS = _change("0.17.2", "A hit at Blackjack pays a float, not an int.", "Blackjack*")
LANDER_HEIGHT = _change(
    "0.10.8",
    "LunarLander scales its height by the screen's height and works in float32. It used the width "
    "and float64.",
    "LunarLander*",
)
FIRST_LIDAR_HIT = _change(
    "0.15.6", "BipedalWalker's lidar takes the nearest hit, not the first.", "BipedalWalker*"
)
UNBOUNDED_BOX2D = _change("0.24.0", "LunarLander and BipedalWalker have bounded spaces.", *_BOX2D)
REACHER_CORNERS = _change(
    "0.12.1", "Reacher's goal lies within reach. It could lie in a corner.", "Reacher*"
)
HUMANOID_HIP = _change("0.12.1", "Humanoid's left hip bends 110 degrees, not 120.", "Humanoid-*")
MUJOCO_SPACE_FLOAT32 = _change(
    "0.12.6", "MuJoCo's observation spaces are float64. They were float32.", since="0.9.6"
)
CHANGES.append(
    Change(
        "gym",
        "0.23.0",
        "CarRacing draws with pygame, and its pictures differ from pyglet's. Its old ids are "
        "refused, and a subclass gets the new pictures.",
        measured=False,
        has_remedy=False,
        met_by=("*CarRacing*", "*.car_racing*"),
    )
)
CHANGES.append(
    Change(
        "gym",
        "0.27",
        "Gymnasium runs the -v4 MuJoCo tasks on MuJoCo 3, not 2.2. Long episodes drift apart, and "
        "the humanoids pay for the part of an action that lies beyond its bounds.",
        since="0.24.0",
        measured=False,
        has_remedy=False,
        met_by=MUJOCO_V4,
    )
)

# Atari. ale-py 0.7 succeeded atari-py, whose last release is 0.2.9.
HASHED_ATARI_SEED = _change(
    "0.24.0", "Atari's envs split a seed with `SeedSequence`, from ale-py 0.7.5. They hashed it."
)
ONE_ATARI_STREAM = Change(
    "atari-py",
    "0.7",
    "The console's memory and timer start from a fixed seed. They shared the seeded stream of the "
    "sticky actions.",
)
