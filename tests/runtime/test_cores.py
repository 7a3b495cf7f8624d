import multiprocessing
import sys

import pytest

from reticent.runtime.cores import core_count, cores


def work():
    sys.exit(cores("forked").submit(int, "7").result(timeout=20))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_a_forked_process_gets_threads_of_its_own():
    list(cores("forked").map(int, "1" * 50 * core_count()))
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join()
    assert child.exitcode == 7
