"""The nodes there are, and those that an autoscaler may add."""

import logging
import math

import ray
from ray.autoscaler.v2.utils import is_autoscaler_v2

from aligner.cluster.allocation import Nodes
from aligner.core.errors import UsageError
from aligner.settings.sections import Workers

log = logging.getLogger(__name__)

# Bytes of text that repay the minutes it takes to start another node.
_WORK_A_GPU, _WORK_A_CORE = 32 << 20, 2 << 20
_MOST_NODES = 64
_SECONDS_FOR_LATECOMERS = 20


def possible_nodes(workers: Workers, wants_gpu: bool, work: int, private: bool) -> list[Nodes]:
    """Ray does not say what its autoscaler can start, so one worker is asked for and looked at.

    Actors beyond the autoscaler's limit never start, and get no work.
    """
    grows = not private and is_autoscaler_v2(fetch_from_server=True)
    has = ray.cluster_resources()
    if lacking := [name for name in ("CPU", "GPU")[: 1 + wants_gpu] if not has.get(name)]:
        seconds = 60 * workers.wait_minutes if grows else 0 if private else _SECONDS_FOR_LATECOMERS
        _wait_for(lacking, seconds)
    offers = (node["Resources"] for node in ray.nodes() if node["Alive"])
    nodes = [Nodes(1, has.get("CPU", 0), has.get("GPU", 0), has["memory"]) for has in offers]
    if grows:
        best = max(nodes, key=lambda node: (node.gpus, node.cpus))
        wanted = workers.workers or work / (_WORK_A_GPU if best.gpus else _WORK_A_CORE)
        number = min(math.ceil(wanted / (best.gpus or best.cpus)), _MOST_NODES)
        present = sum((node.gpus, node.cpus) == (best.gpus, best.cpus) for node in nodes)
        nodes.append(best._replace(number=max(0, number - present)))
    return nodes


def _wait_for(resources: list[str], seconds: float) -> None:
    wanted = " and a ".join(resources)
    if seconds:
        log.warning("Waiting up to %.0f s for a node with a %s.", seconds, wanted)
        request = ray.util.placement_group([{name: 1} for name in resources])
        try:
            if request.wait(seconds):
                return
        finally:
            ray.util.remove_placement_group(request)
    remedy = "Use --device cpu, or add one" if "GPU" in resources else "Start a worker node"
    raise UsageError(f"No node has a {wanted}. {remedy}; `ray status` shows a cluster's nodes.")
