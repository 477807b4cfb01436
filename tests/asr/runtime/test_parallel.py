import gc
import os
import subprocess
import sys
from itertools import count, islice

import pytest

from asr.runtime.parallel import AHEAD, ordered_map


@pytest.fixture(params=[False, True])
def fork(request):
    return request.param


def test_results_come_in_order(fork):
    assert list(ordered_map(lambda n: n * n, range(50), 3, fork)) == [n * n for n in range(50)]


def test_only_a_few_items_are_read_ahead(fork):
    items = count()
    assert list(islice(ordered_map(abs, items, 2, fork), 5)) == [0, 1, 2, 3, 4]
    assert next(items) <= 5 + 2 * AHEAD


def test_a_workers_error_reaches_the_caller_after_the_earlier_results(fork):
    results = ordered_map(lambda n: 6 // n, [1, 2, 3, 0, 6], 2, fork)
    assert list(islice(results, 3)) == [6, 3, 2]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_one_worker_or_one_item_stays_in_this_process(fork):
    def where(_):
        return os.getpid()

    assert {*ordered_map(where, range(5), 1, fork), *ordered_map(where, [0], 4, fork)} == {
        os.getpid()
    }


def test_a_worker_process_leaves_its_parents_garbage_alone(fork, tmp_path):
    class Garbage:
        def __del__(self):
            (tmp_path / str(os.getpid())).touch()

    def work(item):
        if item:
            gc.collect()
        else:  # the first item runs in the parent
            cycle = Garbage()
            cycle.itself = cycle

    gc.disable()
    try:
        list(ordered_map(work, range(4), 2, fork))
    finally:
        gc.enable()
    gc.collect()
    assert [path.name for path in tmp_path.iterdir()] == [str(os.getpid())]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize(
    ("items", "threads", "forks"), [(8, 0, False), (40, 0, True), (40, 1, False)]
)
def test_left_to_choose_it_forks_only_for_a_long_job_in_a_program_without_threads(
    items, threads, forks
):
    program = f"""
import os, threading, time
from asr.runtime.parallel import ordered_map
for _ in range({threads}):
    threading.Thread(target=time.sleep, args=[60], daemon=True).start()
done = list(ordered_map(lambda item: (item, os.getpid()), range({items}), 2, None))
assert [item for item, _ in done] == list(range({items}))
print(done[-1][1] != os.getpid())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == f"{forks}\n"
