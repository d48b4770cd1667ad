import os
import shutil
import tempfile
from pathlib import Path

import pytest
from tenacity import Retrying, stop_after_delay, wait_fixed

ROOT = Path(__file__).parent.parent

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for fixture, marker in (("browser", "browser"), ("s3_endpoint", "network")):
            if fixture in item.fixturenames:
                item.add_marker(marker)


@pytest.fixture(scope="session")
def shared():
    """Reference data that keeps its owners' licences, and so is not in this repository."""
    folder = Path(os.environ.get("ALIGNER_SHARED", ROOT.parent / "shared"))
    if not (folder / "gold").is_dir():
        pytest.skip(f"no reference data in {folder}; set ALIGNER_SHARED")
    return folder


@pytest.fixture(scope="session", autouse=True)
def session_cache(tmp_path_factory):
    """Tests share one cache, and leave the user's alone."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALIGNER_CACHE", str(folder))
        yield folder


@pytest.fixture
def s3_endpoint(monkeypatch):
    """The address of a real S3 server on loopback, which has the bucket `edition`."""
    from pyarrow import fs

    from aligner.core import files
    from tests.cluster.helpers import s3_server

    if not shutil.which("weed"):
        pytest.skip("needs SeaweedFS (`weed`) on the PATH")
    with tempfile.TemporaryDirectory() as folder, s3_server(Path(folder)) as environment:
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        address = environment["AWS_ENDPOINT_URL"]
        server = fs.S3FileSystem(
            endpoint_override=address, region="us-east-1", allow_bucket_creation=True
        )
        # A server that has only just opened its port has been seen to refuse this.
        for attempt in Retrying(stop=stop_after_delay(30), wait=wait_fixed(0.5), reraise=True):
            with attempt:
                server.create_dir("edition")
        yield address
    # Or the next test's `s3://edition` would lead to this server.
    files._filesystem.cache_clear()
