"""Runs that join a cluster or are submitted to it."""

import json
import secrets
import sys

import pytest
from ray.autoscaler._private.fake_multi_node import node_provider
from ray.autoscaler._private.util import prepare_config, validate_config

import aligner
from aligner.api.results import read_results
from aligner.store.output import read_run
from tests.cluster.helpers import (
    BIN,
    ROOT,
    Cluster,
    edit,
    finish,
    start,
    wait_until,
    write_corpus,
)
from tests.cluster.spy import events
from tests.scorers.responses_server import fault, serving

pytestmark = pytest.mark.ray


def nightly(cluster, corpus, out, *options):
    command = BIN / "aligner", "nightly", corpus, "--out", out, "--address", cluster.dashboard
    return start(*command, "--device=cpu", *options, env=cluster.env)


def test_ray_job_submit(cluster, tmp_path):
    def submit(out):
        command = BIN / "ray", "job", "submit", "--address", cluster.dashboard, "--working-dir", "."
        entry = sys.executable, "-m", "jobs.run_corpus", "data/corpus.csv", "--out", out
        return finish(start(*command, "--", *entry, "--device=cpu", env=cluster.env, cwd=ROOT))

    result = submit(tmp_path / "out")
    assert result.returncode == 0, result.stdout
    assert read_run(tmp_path / "out").added == ["clocks", "maps"]
    refused = submit("out")
    assert refused.returncode == 1 and "out is relative" in refused.stdout


def test_nightly_exit_codes(cluster, tmp_path):
    corpus, out = write_corpus(tmp_path, 2), tmp_path / "out"
    (tmp_path / "0.gold").write_text("".join(f"[{i}]:[{i}]\n" for i in range(5)))
    corpus.write_text("id,source,target,gold\np0,0.de.txt,0.en.txt,0.gold\np1,1.de.txt,1.en.txt,\n")
    (tmp_path / "settings.toml").write_text('abbreviations = ["Xy.", "Z."]\nworkers = 1\n')
    options = "--config", tmp_path / "settings.toml"
    good = finish(nightly(cluster, corpus, out, *options))
    assert good.returncode == 0 and "2 added" in good.stderr, good.stderr
    assert read_run(out).recipe["reading"]["abbreviations"] == ["Xy.", "Z."]

    edit(tmp_path / "0.gold", "[0]:[0]\n[1]:[1]", "[0]:[1]\n[1]:[0]")
    (tmp_path / "1.de.txt").write_text("")
    bad = finish(nightly(cluster, corpus, out, *options))
    assert bad.returncode == 1
    assert "p1 failed" in bad.stderr and "fell from 1.000 to 0.600" in bad.stderr
    assert finish(nightly(cluster, corpus, "relative")).returncode == 2


def test_nightly_fails_for_a_stopped_job(cluster, tmp_path):
    waiting = nightly(cluster, write_corpus(tmp_path, 1000), tmp_path / "out")
    wait_until((tmp_path / "out").exists)
    stop = (
        "import sys; from ray.job_submission import JobSubmissionClient as Client;"
        "client = Client(sys.argv[1]);"
        "[client.stop_job(job.submission_id) for job in client.list_jobs() if job.submission_id]"
    )
    assert (
        finish(start(sys.executable, "-c", stop, cluster.dashboard, env=cluster.env)).returncode
        == 0
    )
    result = finish(waiting)
    assert result.returncode == 1 and "STOPPED" in result.stderr
    wait_until(lambda: not cluster.actors())


def test_a_terminated_nightly_stops_its_job(cluster, tmp_path):
    waiting = nightly(cluster, write_corpus(tmp_path, 1000), tmp_path / "out")
    wait_until(cluster.actors)
    waiting.terminate()
    result = finish(waiting)
    assert result.returncode == 143 and "Traceback" not in result.stderr
    wait_until(lambda: not cluster.actors(), 20)
    assert not (tmp_path / "out/current").exists()


def test_an_actor_whose_gpu_does_not_work_stops_the_run(cluster, tmp_path):
    import torch

    if torch.cuda.is_available():
        pytest.skip("needs a machine without CUDA")
    plain = {"RAY_JOB_CONFIG_JSON_ENV_VAR": json.dumps({"runtime_env": {}, "metadata": {}})}
    result = cluster.run(write_corpus(tmp_path, 1), tmp_path / "out", env=plain)
    assert result.returncode == 2 and "cannot use the device cuda" in result.stderr
    assert "Traceback" not in result.stderr and not (tmp_path / "out/current").exists()


def test_requests_that_cannot_be_met_end_with_a_message(cluster, tmp_path):
    corpus = write_corpus(tmp_path, 1)
    result = cluster.run(corpus, tmp_path / "out", "--workers=3")
    assert result.returncode == 2 and "2 GPUs" in result.stderr

    hold = (
        "import ray, signal; ray.init(); group = ray.util.placement_group([{'GPU': 1}] * 2);"
        "ray.get(group.ready()); print('held', flush=True); signal.pause()"
    )
    holder = start(sys.executable, "-c", hold, env=cluster.driver_env())
    try:
        assert holder.stdout.readline() == "held\n"
        result = cluster.run(corpus, tmp_path / "out", "--wait-minutes=0.05")
    finally:
        holder.terminate()
        finish(holder)
    assert result.returncode == 1 and "No node has had room" in result.stderr


def test_each_version_is_read_and_encoded_once(cluster, tmp_path):
    """Four versions, all with all, each pair in a batch of its own; two actors a GPU."""
    write_corpus(tmp_path / "texts", 4 * 40)
    work = tmp_path / "corpus/work"
    work.mkdir(parents=True)
    for version in range(4):
        numbers = range(40 * version, 40 * version + 40)
        texts = ((tmp_path / f"texts/{number}.en.txt").read_text() for number in numbers)
        (work / f"{version}.txt").write_text("".join(texts))
    options = "--pairing=all", "--gpus-per-worker=0.5", "--workers=3", "--cache", tmp_path / "cache"
    result = cluster.run(work.parent, tmp_path / "out", *options, SPY_LOG=tmp_path / "log")
    assert result.returncode == 0, result.stderr
    run = read_run(tmp_path / "out")
    assert run.pairs == len(run.tables["links"]) == 6
    assert len(events(tmp_path / "log", "read")) == 4 and run.usage["encoded"] == 800
    assert "cached" not in run.usage
    assert read_results(tmp_path / "out").synopsis.collect()["version"].n_unique() == 4


@pytest.mark.parametrize(
    "settings", [pytest.param({"scorer": "reranker"}, marks=pytest.mark.long), {"max_span": 2}]
)
def test_decoders_reach_the_actors(cluster, tmp_path, settings):
    """For scores of pairs, and for joined sentences that nobody encoded ahead."""
    corpus, settings = write_corpus(tmp_path, 1), {"preset": "paper", **settings}
    flags = (f"--{name.replace('_', '-')}={value}" for name, value in settings.items())
    result = cluster.run(corpus, tmp_path / "out", "--workers=2", "--cache", tmp_path / "c", *flags)
    assert result.returncode == 0, result.stderr
    texts = tmp_path / "0.de.txt", tmp_path / "0.en.txt"
    alone = aligner.align(*texts, cache=tmp_path / "c", **settings)
    assert read_results(tmp_path / "out").alignment("p0").links == alone.links


def test_the_llm_has_one_actor_whose_key_reaches_no_file(cluster, tmp_path):
    key = secrets.token_hex(16)
    with serving() as server:
        options = "--scorer=llm", "--preset=paper", f"--llm-base-url={server.url}"
        corpus, environment = write_corpus(tmp_path, 2), {"ALIGNER_LLM_KEY": key}
        arguments = corpus, tmp_path / "out", *options, "--cache", tmp_path / "cache"
        result = cluster.run(*arguments, env=environment, SPY_LOG=tmp_path / "log")
        assert result.returncode == 0, result.stderr
        assert [request["key"] for request in server.requests] == [f"Bearer {key}"] * 10
        assert read_run(tmp_path / "out").usage["llm_input_tokens"] == 1000
        assert len(events(tmp_path / "log", "load")) == 1

        write_corpus(tmp_path, 200)
        server.script, server.requests = [fault(401)] * 1000, []
        refused = cluster.run(*arguments, env=environment)
    assert refused.returncode == 1 and "Traceback" not in refused.stderr
    assert len(server.requests) < 50 and read_run(tmp_path / "out").pairs == 2
    written = (
        path for top in (cluster.home, tmp_path) for path in top.rglob("*") if path.is_file()
    )
    assert not any(key.encode() in path.read_bytes() for path in written)


@pytest.mark.long
def test_workers_start_from_zero(tmp_path):
    """With Ray's autoscaler, whose test provider starts two of the three asked for."""
    head = node_provider.FAKE_HEAD_NODE_ID
    gpu = {"CPU": 1, "GPU": 1, "object_store_memory": 200_000_000}
    with Cluster() as cluster:
        config = {
            "cluster_name": "test",
            "max_workers": 2,
            "provider": {
                "type": "external",
                "module": f"{node_provider.__name__}.FakeMultiNodeProvider",
                "head_node_id": head,
                "gcs_address": cluster.address,
                "use_node_id_as_ip": True,
                "disable_node_updaters": True,
                "disable_launch_config_check": True,
                "launch_multiple": True,
            },
            "head_node_type": "ray.head.default",
            "available_node_types": {
                "ray.head.default": {"resources": {"CPU": 0}, "node_config": {}, "max_workers": 0},
                "gpu": {"resources": gpu, "node_config": {}, "min_workers": 0, "max_workers": 2},
            },
            "auth": {},
            "file_mounts": {},
            "cluster_synced_files": [],
        }
        for step in ("setup", "head_setup", "worker_setup", "head_start_ray", "worker_start_ray"):
            config[f"{step}_commands"] = []
        validate_config(prepare_config(config))
        (tmp_path / "config.yaml").write_text(json.dumps(config))
        cluster.env |= {"RAY_enable_autoscaler_v2": "1"}
        cluster.env |= {"RAY_FAKE_CLUSTER": "1", "AUTOSCALER_UPDATE_INTERVAL_S": "1"}
        cluster.env |= {"RAY_CLOUD_INSTANCE_ID": head, "RAY_OVERRIDE_NODE_ID_FOR_TESTING": head}
        cluster.start_head(f"--autoscaling-config={tmp_path}/config.yaml", "--include-dashboard=0")
        arguments = write_corpus(tmp_path, 1), tmp_path / "out", "--workers=3", "--wait-minutes=2"
        result = cluster.run(*arguments, SPY_LOG=tmp_path / "log")
    assert result.returncode == 0, result.stderr
    assert {event["gpus"] for event in events(tmp_path / "log", "encode")} == {"0"}
