"""Corpora, and real Ray clusters and S3 servers that stay on loopback."""

import json
import os
import random
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import polars as pl
import psutil

from aligner.api.results import read_results
from aligner.tables.kinds import KINDS_OF_CHANGE

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
BIN = Path(sys.executable).parent
USER_CACHES = os.environ.get("XDG_CACHE_HOME", os.path.expanduser("~/.cache"))

PEOPLE = [
    ("Der Bäcker", "The baker"),
    ("Die Ärztin", "The doctor"),
    ("Ein Kind", "A child"),
    ("Der König", "The king"),
    ("Meine Schwester", "My sister"),
]
DEEDS = [
    ("kauft {} rote Äpfel auf dem Markt", "buys {} red apples at the market"),
    ("schreibt {} lange Briefe an die Stadt", "writes {} long letters to the town"),
    ("zählt {} Schafe hinter der Mühle", "counts {} sheep behind the mill"),
    ("verliert {} Münzen im tiefen Fluss", "loses {} coins in the deep river"),
    ("pflanzt {} Bäume vor dem Winter", "plants {} trees before the winter"),
]


def write_corpus(folder, pairs, first=0):
    """Pairs of five sentences a side, all different."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = ["id,source,target"]
    for number in range(first, first + pairs):
        people = random.Random(number).sample(PEOPLE, 5)
        for side, language in enumerate(("de", "en")):
            lines = (
                f"{person[side]} {deed[side].format(10 * number + i + 2)}.\n"
                for i, (person, deed) in enumerate(zip(people, DEEDS, strict=True))
            )
            (folder / f"{number}.{language}.txt").write_text("".join(lines))
        rows.append(f"p{number},{number}.de.txt,{number}.en.txt")
    (folder / "corpus.csv").write_text("\n".join(rows) + "\n")
    return folder / "corpus.csv"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def assert_same_tables(one, other):
    """Low precision varies a little with batching, so scores and the comparison of words may."""
    one, other = read_results(one), read_results(other)
    for name, order in (("pairs", []), ("sentences", ["side", "sentence"]), ("links", ["link"])):
        left, right = (side.scan(name).sort("pair", *order).collect() for side in (one, other))
        exact = pl.exclude("score", "change", "source_only", "target_only", *KINDS_OF_CHANGE)
        assert left.select(exact).equals(right.select(exact))
    assert (left["score"] - right["score"]).abs().max() <= 0.02


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def descendants(process):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(process.pid).children(recursive=True)
    return []


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def kill_tree(process):
    if process.poll() is None:
        children = descendants(process)
        process.kill()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
    process.wait()


def start(*command, env=None, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"} | (env or {})
    return subprocess.Popen(list(map(str, command)), env=environment, **pipes | options)


def finish(process):
    try:
        stdout, stderr = process.communicate(timeout=300)
    finally:
        kill_tree(process)
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


class Cluster:
    """`ray start` on loopback, with a private home folder so that it asks no metadata address."""

    def __init__(self):
        # Short, because it holds sockets.
        self.home = Path(tempfile.mkdtemp())
        (self.home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        self.nodes = []
        port, self.dashboard_port = free_port(), free_port()
        self.address = f"127.0.0.1:{port}"
        self.dashboard = f"http://127.0.0.1:{self.dashboard_port}"
        self.env = {
            "HOME": str(self.home),
            "XDG_CACHE_HOME": USER_CACHES,
            "PYTHONPATH": f"{ROOT}:{HERE}",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "RAY_worker_niceness": "0",
            "RAY_health_check_initial_delay_ms": "1000",
            "RAY_health_check_period_ms": "500",
            "RAY_health_check_failure_threshold": "4",
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for node in reversed(self.nodes):
            kill_tree(node)
        shutil.rmtree(self.home, ignore_errors=True)

    def start_head(self, *options):
        self._start(
            *(BIN / "ray", "start", "--block", "--head", "--num-cpus=0", f"--temp-dir={self.home}"),
            *(
                f"--port={self.address.partition(':')[2]}",
                f"--dashboard-port={self.dashboard_port}",
            ),
            *("--min-worker-port=0", "--max-worker-port=0", "--object-store-memory=200000000"),
            *(f"--dashboard-agent-listen-port={free_port()}", *options),
        )

    def add_worker(self):
        self._start(
            sys.executable, HERE / "worker_node.py", self.address, self.home / f"{len(self.nodes)}"
        )

    def _start(self, *command):
        log = self.home / f"node{len(self.nodes)}.log"
        with log.open("w") as file:
            # As under systemd or cron, the PATH does not lead to this Python.
            env = self.env | {"PYTHONUNBUFFERED": "1", "PATH": os.defpath}
            node = start(*command, env=env, stdout=file, stderr=file)
        self.nodes.append(node)
        wait_until(lambda: "Ray runtime started" in log.read_text() or node.poll() is not None)
        assert node.poll() is None, log.read_text()

    def driver_env(self, **spy):
        """The workers first run declared_gpus.py, or with `spy` spy.py with these variables."""
        hook = {
            "worker_process_setup_hook": "spy.install" if spy else "declared_gpus.install",
            "env_vars": {name: str(value) for name, value in spy.items()},
        }
        job = json.dumps({"runtime_env": hook, "metadata": {}})
        return self.env | {"RAY_ADDRESS": self.address, "RAY_JOB_CONFIG_JSON_ENV_VAR": job}

    def start_run(self, corpus, out, *options, env=None, **spy):
        command = (BIN / "aligner", "run", corpus, "--out", out, *options)
        return start(*command, env=self.driver_env(**spy) | (env or {}))

    def run(self, *arguments, **keywords):
        return finish(self.start_run(*arguments, **keywords))

    def actors(self):
        found = []
        for process in (child for node in self.nodes for child in descendants(node)):
            with suppress(psutil.NoSuchProcess):
                if re.match(r"ray::\w*ModelActor", "".join(process.cmdline())):
                    found.append(process)
        return found


@contextmanager
def s3_server(folder):
    """SeaweedFS on loopback. Yields the environment that leads to it."""
    ports = {name: free_port() for name in ("master", "volume", "filer", "s3")}
    identity = {"accessKey": "test", "secretKey": "test-secret"}
    user = {"name": "test", "credentials": [identity], "actions": ["Admin", "Read", "Write"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [user]}))
    server = start(
        *("weed", "server", "-s3", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
        *("-master.telemetry=false", "-s3.port.iceberg=0", f"-s3.config={folder}/s3.json"),
        *("-master.raftHashicorp", "-master.volumeSizeLimitMB=16", "-volume.max=100"),
        *(f"-{name}.localSocket={folder}/{name}" for name in ("filer", "s3")),
        *(f"-{name}.port={port}" for name, port in ports.items()),
        *(f"-{name}.port.grpc={free_port()}" for name in ports),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        wait_until(lambda: listens(ports["s3"]) or server.poll() is not None)
        assert server.poll() is None
        yield {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3']}",
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ACCESS_KEY_ID": identity["accessKey"],
            "AWS_SECRET_ACCESS_KEY": identity["secretKey"],
        }
    finally:
        kill_tree(server)
