import json
import math
import random
from pathlib import Path

import jsonschema
import pytest
import ray
import yaml
from ray.autoscaler._private.util import prepare_config, validate_config

from aligner.cli.main import build_parser
from aligner.cli.progress import progress_display
from aligner.cluster.allocation import Nodes, allocate
from aligner.cluster.batches import cut_batches
from aligner.core.document import Pair, Version
from aligner.core.errors import UsageError
from aligner.settings.sections import Workers
from tests.cluster.helpers import ROOT

GIB = 2**30
GPU_CLUSTER = [Nodes(1, 0, 0, 16 * GIB), Nodes(4, 16, 2, 64 * GIB)]


def allocation(nodes, device="auto", models=1, work=10**9, **workers):
    return allocate(nodes, Workers(**workers), device, models, work)


@pytest.mark.parametrize(
    ("settings", "actors", "gpus"),
    [
        ({}, 8, 1),
        ({"models": 3}, 8, 0.3333),
        ({"gpus_per_worker": 0.25}, 32, 0.25),
        ({"gpus_per_worker": 0.4, "models": 2}, 8, 0.4),
        ({"workers": 3}, 3, 1),
        ({"work": 100}, 1, 1),
        ({"device": "cpu"}, 64, 0),
    ],
)
def test_actors_follow_the_gpus(settings, actors, gpus):
    found = allocation(GPU_CLUSTER, **settings)
    assert (found.actors, found.actor_gpus) == (actors, gpus)


def test_little_memory_gives_fewer_actors_with_more_threads():
    found = allocation([Nodes(1, 16, 0, 8 * GIB)])
    assert (found.actors, found.actor_threads) == (4, 4)


@pytest.mark.parametrize("seed", range(30))
def test_actors_on_processors_fit_and_leave_room_for_tasks(seed):
    rng = random.Random(seed)
    cores, models = rng.randint(1, 64), rng.randint(1, 3)
    nodes = [Nodes(1, cores, 0, rng.choice([GIB, 32 * GIB, math.inf]))]
    workers = rng.choice([None, rng.randint(1, 20)])
    found = allocation(nodes, models=models, work=10 ** rng.randint(2, 9), workers=workers)
    assert models * found.actors * found.actor_cpus + found.tasks * found.task_cpus <= cores


def test_more_actors_than_fit_the_gpus_are_refused():
    with pytest.raises(UsageError, match="with 8 GPUs"):
        allocation(GPU_CLUSTER, workers=9)


def test_pairs_that_share_a_version_are_batched_together():
    versions = {name: Version(name, (name,)) for name in "abcxyz"}
    pairs = [Pair(a + b, "", versions[a], versions[b]) for a, b in ("ab", "xy", "bc", "xz", "ca")]
    batches = cut_batches(pairs, dict.fromkeys(versions.values(), 1000), 6000)
    assert [[pair.id for pair in batch.items] for batch in batches] == [
        ["ab", "bc", "ca"],
        ["xy", "xz"],
    ]


def test_a_log_gets_the_time_remaining(monkeypatch, capsys):
    clock = iter([0, 30, 31, 50])
    with monkeypatch.context() as patch, progress_display("Aligning") as progress:
        patch.setattr("time.monotonic", lambda: next(clock))
        for done in (0, 10, 11, 20):
            progress(done, 100)
    assert capsys.readouterr().err == "Aligning: 20%, 0:02:40 left\n"


def test_cluster_yaml():
    config = yaml.safe_load((ROOT / "cluster.yaml").read_text())
    schema = json.loads((Path(ray.__file__).parent / "autoscaler/ray-schema.json").read_text())
    jsonschema.validate(config, schema)
    validate_config(prepare_config(config))
    assert config["auth_mode"] == "token"
    assert config["available_node_types"]["gpu"]["min_workers"] == 0
    assert "--dashboard-host=127.0.0.1" in config["head_start_ray_commands"][-1]
    assert all(f":{ray.__version__}-" in config["docker"][f"{n}_image"] for n in ("head", "worker"))
    assert all(kind["node_config"]["ImageId"] for kind in config["available_node_types"].values())
    assert all((ROOT / source).exists() for source in config["file_mounts"].values())


def test_the_kubernetes_files_call_real_commands():
    cluster, cron = yaml.safe_load_all((ROOT / "deploy/kubernetes.yaml").read_text())
    assert cluster["spec"]["rayVersion"] == ray.__version__
    assert cron["spec"]["concurrencyPolicy"] == "Forbid"
    (container,) = cron["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"]
    job = yaml.safe_load((ROOT / "deploy/rayjob.yaml").read_text())
    timeout, _, *entrypoint = job["spec"]["entrypoint"].split()
    assert timeout == "timeout" and "activeDeadlineSeconds" not in job["spec"]
    for command in (container["command"], entrypoint):
        assert build_parser().parse_args(command[1:]).out.startswith("s3://")
