import logging
import threading

from reticent.runtime import locks


def test_a_thread_waits_for_its_own_process_without_a_word(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(locks, "_SILENT_SECONDS", 0)
    caplog.set_level(logging.INFO)
    order = []

    def follow():
        with locks.locked(tmp_path / "lock", "other work"):
            order.append("second")

    with locks.locked(tmp_path / "lock", "other work"):
        (thread := threading.Thread(target=follow)).start()
        thread.join(0.1)
        order.append("first")
    thread.join()
    assert (order, caplog.messages) == (["first", "second"], [])
