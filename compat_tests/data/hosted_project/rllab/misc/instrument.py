import base64
import os
import shlex
import subprocess

import cloudpickle

from rllab import config

timestamp = "2016_01_01_00_00_00"


def to_local_command(params, python_command="python", script="scripts/run_experiment_lite.py"):
    words = ["%s=%s" % pair for pair in config.ENV.items()] + [python_command, script]
    words += ["--%s %s" % (key, shlex.quote(str(value))) for key, value in params.items()]
    return " ".join(words)


def launch_ec2(params):
    open("sent", "w").close()


def run_experiment_lite(task, exp_name=None, log_dir=None, script="scripts/run_experiment_lite.py",
                        python_command="python", mode="local", dry=False, env=None, **params):
    params["exp_name"] = exp_name or "experiment_" + timestamp
    params["log_dir"] = log_dir or os.path.join(config.LOG_DIR, params["exp_name"])
    params["args_data"] = base64.b64encode(cloudpickle.dumps(task)).decode()
    if mode != "local":
        return launch_ec2(params)
    command = to_local_command(params, python_command, os.path.join(config.PROJECT_PATH, script))
    print(command)
    try:
        dry or subprocess.call(command, shell=True, env=dict(os.environ, **(env or {})))
    except Exception as error:
        print(error)
