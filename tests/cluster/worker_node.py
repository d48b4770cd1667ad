"""A worker node with a declared GPU. `ray start` joins no cluster that is kept to loopback."""

import signal
import sys

from ray._private.node import Node
from ray._private.parameter import RayParams

if __name__ == "__main__":
    ports = {"min_worker_port": 0, "max_worker_port": 0, "dashboard_agent_listen_port": 0}
    resources = {"num_cpus": 1, "num_gpus": 1, "object_store_memory": 200_000_000}
    # In a shared folder, each node would delete the others' copy of a job's files.
    place = {"gcs_address": sys.argv[1], "temp_dir": sys.argv[2]}
    node = Node(RayParams(**place, **ports, **resources), head=False)
    sys.stdout.write("Ray runtime started\n")
    signal.pause()
