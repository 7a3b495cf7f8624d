from types import SimpleNamespace

from reticent.runtime import progress


def test_the_time_left_ignores_a_slow_first_step(monkeypatch, capsys):
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=iter([0, 600, 610]).__next__))
    monkeypatch.setattr(progress, "_console", None)
    progress.show()
    with progress.progress("Asking", 8) as advance:
        advance(1)
        advance(1)
    assert capsys.readouterr().err.splitlines() == ["Asking: 1 of 8", "Asking: 2 of 8, 0:01:00 left"]
