"""Runs a cluster of two one-CPU nodes on loopback, until its standard input closes."""

import sys

from ray.cluster_utils import Cluster

from gymport.adapters.ray.cluster import on_loopback

with on_loopback():
    cluster = Cluster()
    try:
        for _ in range(2):
            cluster.add_node(num_cpus=1, resources={"TPU": 0}, include_dashboard=False)
        print(f"address {cluster.address}", flush=True)
        sys.stdin.read()
    finally:
        cluster.shutdown()
