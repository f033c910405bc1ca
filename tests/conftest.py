import os

import pytest
from hypothesis import settings

from tests.shared import DATA

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("needs the real data in ../shared")
    return DATA


def _fail_if_skipped(report):
    if report.skipped and os.environ.get("DEADHEAT_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, but DEADHEAT_NO_SKIPS is set: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))
