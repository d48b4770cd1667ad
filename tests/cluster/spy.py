"""Runs in Ray's workers before anything else, to watch them and to make them fail."""

import json
import os
import time

import ray

from aligner.cluster import tasks
from aligner.scorers import registry
from aligner.scorers.local import LocalScorers
from tests.cluster import declared_gpus


def install():
    declared_gpus.install()

    def note(event, **fields):
        if path := os.environ.get("SPY_LOG"):
            with open(path, "a") as file:
                file.write(json.dumps({"event": event, "pid": os.getpid(), **fields}) + "\n")

    def records(self, model, texts):
        node = ray.get_runtime_context().get_node_id()
        note("encode", node=node, gpus=os.environ.get("CUDA_VISIBLE_DEVICES"), texts=len(texts))
        if any("CRASH-ACTOR" in text for text in texts):
            os._exit(1)
        return real_records(self, model, texts)

    def load(model, runtime):
        note("load")
        return real_load(model, runtime)

    def read_document(bundle, reading):
        note("read", name=bundle.name)
        return real_read(bundle, reading)

    def align_documents(source, target, *rest):
        note("align")
        if (gate := os.environ.get("SPY_GATE")) and "WAIT" in source.text:
            while not os.path.exists(gate):
                time.sleep(0.05)
        if "CRASH-DECODER" in source.text:
            os._exit(1)
        if "RAISE" in source.text:
            raise ZeroDivisionError("a bug")
        return real_align(source, target, *rest)

    real_records, LocalScorers.records = LocalScorers.records, records
    real_load, registry.load = registry.load, load
    real_read, tasks.read_document = tasks.read_document, read_document
    real_align, tasks.align_documents = tasks.align_documents, align_documents


def events(log, kind):
    lines = log.read_text().splitlines() if log.exists() else []
    return [event for event in map(json.loads, lines) if event["event"] == kind]
