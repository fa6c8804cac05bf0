import os.path
import shutil
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
PROJECT_PATH = os.path.dirname(HERE)
LOG_DIR = os.path.join(PROJECT_PATH, "data")
ENV = {}

personal = os.path.join(HERE, "config_personal.py")
if not os.path.exists(personal):
    shutil.copy(os.path.join(HERE, "config_personal_template.py"), personal)
    sys.exit(0)

from rllab.config_personal import *
