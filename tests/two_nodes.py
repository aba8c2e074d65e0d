"""Runs a Ray cluster on loopback until standard input closes. Prints its address and the second node's process id."""

import sys

from ray.cluster_utils import Cluster

if __name__ == "__main__":
    # Where Ray finds a TPU by itself, it asks a metadata server about it.
    node = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "num_gpus": 0, "resources": {"TPU": 0}}
    cluster = Cluster()
    cluster.add_node(wait=False, include_dashboard=False, no_monitor=True, **node)
    second = cluster.add_node(wait=False, **node)
    cluster.wait_for_nodes(timeout=300)
    print("ready", cluster.address, second.all_processes["raylet"][0].process.pid, flush=True)
    sys.stdin.read()
