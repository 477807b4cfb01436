import asyncio
import threading

import pytest

from asr.server.pool import CLIENT_GONE, Abandoned, Pool


@pytest.mark.parametrize("threads", [1, 3])
def test_nested_maps_keep_order_and_stay_in_the_pool(threads):
    pool, used = Pool(threads), set()

    def square(number):
        used.add(threading.current_thread().name)
        return number * number

    def total(count):
        return sum(pool.map(square, range(count)))

    async def requests():
        return await asyncio.gather(*(pool.run(list, pool.map(total, range(9))) for _ in range(5)))

    assert asyncio.run(requests()) == [[0, 0, 1, 5, 14, 30, 55, 91, 140]] * 5
    assert len(used) <= threads


def test_one_request_uses_every_thread():
    pool, together = Pool(3), threading.Barrier(3, timeout=60)
    places = asyncio.run(pool.run(list, pool.map(lambda _: together.wait(), range(3))))
    assert sorted(places) == [0, 1, 2]


def test_live_work_goes_first():
    pool, order, free = Pool(1), [], threading.Event()

    async def requests():
        waiting = asyncio.gather(
            pool.run(free.wait),
            pool.run(order.append, "upload"),
            pool.run(order.append, "live", urgent=True),
        )
        await asyncio.sleep(0)
        free.set()
        await waiting

    asyncio.run(requests())
    assert order == ["live", "upload"]


def test_work_stops_when_its_client_has_gone():
    pool, gone, done = Pool(1), threading.Event(), []

    def work(number):
        done.append(number)
        if number == 2:
            gone.set()

    async def request():
        CLIENT_GONE.set(gone)
        await pool.run(list, pool.map(work, range(100)))

    with pytest.raises(Abandoned):
        asyncio.run(request())
    assert done == [0, 1, 2]
