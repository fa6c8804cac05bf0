import collections

EnvSpec = collections.namedtuple("EnvSpec", "observation_space action_space")
