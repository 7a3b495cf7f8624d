"""The option `--quick`, which runs only the tests that need no model and no other process.

Such a test needs no mark: it is stopped and skipped as soon as it asks for one. A test that is slow for
another reason has the mark `slow`.
"""

import subprocess

import pytest

_asked: list[str] = []


class NotQuick(pytest.skip.Exception):
    """It is no `Exception`, so that the product does not take it for a failure and try again."""


def _refusing(what):
    def refuse(*arguments, **options):
        _asked.append(what)
        raise NotQuick(what)

    return refuse


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="skip the tests that need a model or are slow")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes seconds without a model, so --quick leaves it out")


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        quick = (item for item in items if not item.get_closest_marker("slow"))
        items[:] = [item for item in quick if "shared" not in item.fixturenames]


@pytest.fixture(scope="session", autouse=True)
def _nothing_heavy(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("quick"):
            patch.setattr("reticent.models.revisions.pin", _refusing("a model"))
            patch.setattr(subprocess.Popen, "_execute_child", _refusing("another process"))
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.excinfo and (_asked or call.excinfo.errisinstance(NotQuick)):
        report.outcome, report.longrepr = "skipped", ("--quick", 0, "It needs a model or another process.")
    if call.when == "teardown":
        _asked.clear()
    return report
