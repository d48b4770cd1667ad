from tests.store.conftest import redone  # noqa: F401
