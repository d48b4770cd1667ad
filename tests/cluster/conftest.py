import pytest

from tests.cluster.helpers import Cluster


@pytest.fixture(scope="module")
def cluster():
    """A head without CPUs, and two workers that each declare a GPU."""
    with Cluster() as started:
        started.start_head()
        started.add_worker()
        started.add_worker()
        yield started
