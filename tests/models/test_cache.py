from concurrent.futures import ThreadPoolExecutor

from reticent.models import cache


def test_threads_that_open_a_new_cache_together_all_write_to_it():
    keys = [str(number) for number in range(4)]
    for kind in (f"together-{attempt}" for attempt in range(20)):
        with ThreadPoolExecutor(len(keys)) as pool:
            for key in keys:
                pool.submit(cache.put_many, kind, {key: b"x"})
        assert cache.get_many(kind, keys).keys() == set(keys)
