"""The settings of `rllab.config`. Launchers read and assign them; only LOG_DIR has an effect."""

import os
import runpy
from typing import Any

from .cloud_settings import blank_cloud_settings
from .project_copy import rllab_copy

_copy = rllab_copy()

PROJECT_PATH = str(_copy.parent) if _copy else os.getcwd()
LOG_DIR = os.path.join(PROJECT_PATH, "data")
USE_GPU = False
USE_TF = False
ENV: dict[str, str] = {}

# Launchers pass these on as cloud options even when they run locally.
globals().update(blank_cloud_settings())
AWS_ACCESS_KEY = AWS_ACCESS_SECRET = AWS_CODE_SYNC_S3_PATH = AWS_S3_PATH = None
AWS_IAM_INSTANCE_PROFILE_NAME = AWS_IMAGE_ID = AWS_INSTANCE_TYPE = AWS_KEY_NAME = None
AWS_REGION_NAME = AWS_SPOT = AWS_SPOT_PRICE = None
AWS_EXTRA_CONFIGS: dict[str, Any] = {}
AWS_NETWORK_INTERFACES: list[Any] = []
AWS_SECURITY_GROUPS: list[str] = []
AWS_SECURITY_GROUP_IDS: list[str] = []
CODE_SYNC_IGNORES: list[str] = []
EBS_OPTIMIZED = FAST_CODE_SYNC = True
DOCKERFILE_PATH = POD_DIR = ""
FAST_CODE_SYNC_IGNORES: list[str] = []
DOCKER_CODE_DIR = DOCKER_IMAGE = DOCKER_LOG_DIR = KUBE_PREFIX = LABEL = MUJOCO_KEY_PATH = ""
KUBE_DEFAULT_NODE_SELECTOR: dict[str, str] = {}
KUBE_DEFAULT_RESOURCES: dict[str, Any] = {}

if _copy and (_copy / "config_personal.py").is_file():
    _personal = runpy.run_path(str(_copy / "config_personal.py"))
    globals().update({name: value for name, value in _personal.items() if name.isupper()})
