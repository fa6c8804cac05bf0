"""Runs a cluster of two one-CPU nodes on loopback, until its standard input closes."""

import sys

import ray

from gymport.adapters.ray import start_ray

start_ray(cpus=1, nodes=2)
print(f"address {ray.get_runtime_context().gcs_address}", flush=True)
sys.stdin.read()
