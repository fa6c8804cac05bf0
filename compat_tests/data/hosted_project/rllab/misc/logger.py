import os

import joblib

folder = None


def get_snapshot_dir():
    return folder


def save(content):
    joblib.dump(content, os.path.join(folder, "params.pkl"), compress=3)
