import threading

import pytest

from aligner.core import threads
from aligner.core.threads import blocks, in_threads


def workers(**options):
    return set(in_threads(lambda _: threading.get_ident(), range(20), **options))


def test_one_cpu_and_little_work_start_no_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert workers() == {threading.get_ident()}
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    assert workers(worthwhile=False) == {threading.get_ident()}


def test_results_keep_their_order_and_nested_calls_add_no_threads(monkeypatch):
    monkeypatch.setattr(threads, "_allowance", lambda: 2)
    both_began = threading.Barrier(2, timeout=30)

    def work(block):
        both_began.wait()
        assert workers() == {threading.get_ident()}
        return list(range(9)[block])

    assert in_threads(work, blocks(9, 5)) == [[0, 1, 2, 3, 4], [5, 6, 7, 8]]


def test_an_error_reaches_the_caller_and_frees_the_threads(monkeypatch):
    monkeypatch.setattr(threads, "_allowance", lambda: 2)
    with pytest.raises(ZeroDivisionError):
        in_threads(lambda number: 1 / number, range(3))
    assert threading.get_ident() not in workers()
