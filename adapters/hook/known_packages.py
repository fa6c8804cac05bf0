"""Which package on PyPI supplies a module."""

# A name that is not known, here or to the project, is never put into a pip command: it may be a
# module that the project has lost, and a stranger's package may have taken the name.
_SAME_NAME = """
    alembic autograd awscli bleach bokeh boto3 botocore box2d click cliff cloudpickle cma cmaes
    colorama colorlog cvxopt cvxpy cython deap dill dm_control docopt dominate dotmap easydict
    einops envpool filelock fire flask flax future glfw glob2 graphviz gtimer gymnasium h5py
    hyperopt imageio ipdb ipython ipywidgets jax jinja2 joblib jsonpickle keras loguru lxml lz4 mako
    matplotlib minigrid mlflow mock moviepy msgpack mujoco munch networkx nltk nose nose2 numba
    numpy omegaconf openpyxl optax optuna pandas path pettingzoo plotly prettytable procgen
    progressbar psutil ptan pybullet pydot pymunk pyprind pytest pytz pyvirtualdisplay ray redis
    requests rich sacred scipy seaborn setproctitle setuptools shapely six sqlalchemy statsmodels
    supersuit sympy tabulate tensorboard tensorboard_logger tensorboardx tensorflow_probability
    termcolor toml torch torch_ac torchaudio torchsummary torchvision tqdm trimesh typing_extensions
    tyro visdom wandb xmltodict
"""
_OTHER_NAME = {
    "absl": "absl-py",
    "ale_py": "ale-py",
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "chainer": "chainer",
    "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil",
    "gin": "gin-config",
    "git": "gitpython",
    "google.protobuf": "protobuf",
    "hydra": "hydra-core",
    "mpi4py": "mpi4py mpich",  # It needs an MPI library too.
    "mpl_toolkits": "matplotlib",
    "opengl": "pyopengl",
    "ignite": "pytorch-ignite",
    "pil": "pillow",
    "pybullet_data": "pybullet",
    "pybullet_envs": "pybullet",
    "pybullet_utils": "pybullet",
    "pygame": "gymnasium[classic-control]",  # There are two builds, and they must not mix.
    "pyglet": "pyglet<2",  # Version 2 dropped the OpenGL calls of old viewers.
    "pylab": "matplotlib",
    "sb3_contrib": "sb3-contrib",
    "skopt": "scikit-optimize",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "stable_baselines": "stable-baselines",
    "stable_baselines3": "stable-baselines3",
    "stable_retro": "stable-retro",
    "tensorflow": "tensorflow-cpu",
    "torch.utils.tensorboard": "tensorboard",
    "tree": "dm-tree",
    "yaml": "pyyaml",
    "zmq": "pyzmq",
}


def known_packages(module: str) -> list[str]:
    name = module.lower()
    return _OTHER_NAME.get(name, name if name in _SAME_NAME.split() else "").split()
