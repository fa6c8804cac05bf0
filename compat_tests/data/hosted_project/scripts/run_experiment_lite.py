import argparse
import base64
import os
import pickle

from rllab.misc import logger

parser = argparse.ArgumentParser()
for option in "exp_name", "log_dir", "args_data", "resume_from", "n_parallel":
    parser.add_argument("--" + option)
options = parser.parse_args()
os.makedirs(options.log_dir, exist_ok=True)
logger.folder = options.log_dir
with open(os.path.join(options.log_dir, "progress.csv"), "w") as table:
    print(pickle.loads(base64.b64decode(options.args_data))(), file=table)
