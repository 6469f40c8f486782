import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.cast", "tests.support.claude", "tests.support.services", "tests.support.installation"]

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "installation", "shared_installation"} & set(item.fixturenames) and not item.get_closest_marker(
            "one_database"
        ):
            item.add_marker("database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI: {report.longrepr}"
    return report
