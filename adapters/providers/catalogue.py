"""Every provider. Where two answer for one name, the first that serves it wins."""

from ..runs.provider import PROVIDER as RUNS
from .atari.provider import PROVIDER as ATARI
from .gym.provider import PROVIDER as GYM
from .gymnasium0.provider import PROVIDER as GYMNASIUM0
from .keras.provider import PROVIDER as KERAS
from .lasagne.provider import PROVIDER as LASAGNE
from .mujoco.provider import PROVIDER as MUJOCO
from .numpy.provider import PROVIDER as NUMPY
from .python2.provider import PROVIDER as PYTHON2
from .removed.provider import PROVIDER as REMOVED
from .retro.provider import PROVIDER as RETRO
from .rllab_builtin.provider import PROVIDER as RLLAB_BUILTIN
from .rllab_hosted.provider import PROVIDER as RLLAB_HOSTED
from .sb3.provider import PROVIDER as SB3
from .tensorflow.provider import PROVIDER as TENSORFLOW
from .theano.provider import PROVIDER as THEANO
from .torch.provider import PROVIDER as TORCH

PROVIDERS = (
    # The others' patches count on the names that this one restores.
    REMOVED,
    # `rllab.mujoco_py` is ours under either rllab.
    MUJOCO,
    RLLAB_HOSTED,
    # A real TensorFlow goes before the few names that the built-in rllab has for it.
    TENSORFLOW,
    # Its `theano` and `lasagne` go before the full ones, whose graphs it cannot take.
    RLLAB_BUILTIN,
    # From here on, the order does not matter.
    ATARI,
    GYM,
    GYMNASIUM0,
    SB3,
    THEANO,
    LASAGNE,
    NUMPY,
    KERAS,
    PYTHON2,
    TORCH,
    RETRO,
    # It reads the program once the others have decided how.
    RUNS,
)
